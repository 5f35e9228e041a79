package backend

import (
	"math"
	"slices"
	"time"
)

// Method is what a Request asks for.
type Method uint8

// The methods, with what Request.Name holds for each.
const (
	CallTool         Method = iota // the tool's name
	ReadResource                   // a URI, which may match a template
	GetPrompt                      // the prompt's name
	CompletePrompt                 // the prompt's name
	CompleteResource               // the template
	RunTimer                       // the Timer's name
	ListResources                  // a template; the Result is a Listing
	Evaluate                       // nothing; see Input
	CompleteName                   // likewise
)

// Noun goes before a Request's Name in a message.
func Noun(m Method) string {
	switch m {
	case CallTool:
		return "tool"
	case GetPrompt, CompletePrompt:
		return "prompt"
	case RunTimer:
		return "timer"
	case ListResources:
		return "list of"
	}
	return "resource"
}

// A Request runs one function of a script. Its byte slices are checked JSON
// objects, or empty when the client sent none.
type Request struct {
	Method Method
	Name   string
	// Arguments is the client's "arguments"; for a completion, its "argument".
	Arguments []byte
	Meta      []byte
	Context   []byte // in a completion, the arguments that are filled in
	// ID is the JSON-RPC id as sent. It only labels the call's lines on stderr.
	ID string

	Sender
	Revision     string
	Features     Features
	Client       []byte
	Capabilities []byte

	WantsProgress bool
	LogLevel      Level // the least that the client wants; LevelOff for none

	// Timeout, unless 0, replaces the tool's and the server's.
	Timeout time.Duration
}

// NoTimeout lets a Request run until it ends or is cancelled.
const NoTimeout time.Duration = math.MaxInt64

// Features is the set of things that a client's revision has in its results.
// The script side sees revisions only through it.
type Features uint8

// The features.
const (
	Audio         Features = 1 << iota // audio content
	Links                              // resource_link content
	Structured                         // structuredContent and outputSchema, for an object
	AnyStructured                      // the same for any other value
	Metadata                           // _meta in declarations and content, and lastModified
	Icons
)

// Has reports whether the revision has f.
func (set Features) Has(f Features) bool { return set&f != 0 }

// Takes reports whether the revision has structured results that are objects, or that are not.
func (set Features) Takes(object bool) bool {
	return set.Has(AnyStructured) || object && set.Has(Structured)
}

// Level is the severity of a log message.
type Level uint8

// The levels of the protocol, least severe first.
const (
	LevelOff Level = iota
	LevelDebug
	LevelInfo
	LevelNotice
	LevelWarning
	LevelError
	LevelCritical
	LevelAlert
	LevelEmergency
)

var levelNames = [...]string{"off", "debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}

func (l Level) String() string { return levelNames[l] }

// ParseLevel returns the Level that the protocol calls name.
func ParseLevel(name string) (Level, bool) {
	i := slices.Index(levelNames[:], name)
	return Level(max(i, 0)), i > 0
}

// An Outcome is how a Request ended: with a Result or with a Failure.
type Outcome struct {
	// Result is the method's result as one compact JSON object with at least one
	// member, already fit for Request.Features. It has no "_meta".
	Result []byte
	// Meta is the script's own "_meta" object for the result, if any.
	Meta    []byte
	Cache   Cache // of a resource that was read
	Failure *Failure
}

// A Listing is the resources behind a template. The protocol side joins and pages them.
type Listing struct {
	Resources []Resource
}

// A Failure is a Request that has no result.
type Failure struct {
	Kind    FailureKind
	Message string
	// Question is the key of the refused question, for Refused.
	Question string
	// Scopes are all that the request needs, for Forbidden.
	Scopes []string
}

// FailureKind is why a Request failed. The protocol side picks the error code.
type FailureKind uint8

// The kinds of failure.
const (
	Failed       FailureKind = iota // the function failed, passed a limit, or was lost with its worker
	BadArguments                    // the function did not run
	NotFound                        // no such tool, prompt or resource
	Refused                         // the script did not catch an Answer's Error
	Panicked                        // a fault in mcpscript itself
	Forbidden                       // the caller lacks a scope, so the function did not run
)

// Progress is one report of mcp.progress.
type Progress struct {
	Done    float64
	Total   float64 // 0 when unknown
	Message string
}

// The methods of the questions that a script can put to a client.
const (
	Elicit    = "elicitation/create"
	Sample    = "sampling/createMessage"
	ListRoots = "roots/list"
)

// A Question is a request to the client.
type Question struct {
	Key    string // unique within a call, and the same when the call is run again
	Method string // such as Elicit
	Params []byte // a JSON object
}

// An Answer is the client's result for a Question, or why there is none.
type Answer struct {
	Result []byte // a JSON object
	Error  string // the script can catch it
}
