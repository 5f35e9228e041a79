package engine

import (
	"context"
	"errors"

	"github.com/mcpscript/mcpscript/internal/backend"
)

type (
	// Config says what to load. Only Paths is required.
	Config = backend.Config
	// Grants lists what a script may reach.
	Grants = backend.Grants
	// A Snapshot is the source of one load.
	Snapshot = backend.Snapshot
	// A LoadError is every problem of one load.
	LoadError = backend.LoadError
	// A Catalog is everything that the scripts declared.
	Catalog = backend.Catalog
	// A Request runs one function of a script.
	Request = backend.Request
	// An Outcome is how a Request ended.
	Outcome = backend.Outcome
	// A Client hears from a running request, and answers its questions.
	Client = backend.Client
	// Progress is one report of mcp.progress.
	Progress = backend.Progress
	// Level is the severity of a log message.
	Level = backend.Level
	// A Question is a request to the client.
	Question = backend.Question
	// An Answer is the client's result for a Question.
	Answer = backend.Answer
	// A Failure is why a Request has no result.
	Failure = backend.Failure
	// A Problem is one error of a LoadError.
	Problem = backend.Problem
	// A Tool is one tool of a Catalog.
	Tool = backend.Tool
	// A Resource is one resource of a Catalog.
	Resource = backend.Resource
	// A Prompt is one prompt of a Catalog.
	Prompt = backend.Prompt
)

// The values of Request.Method.
const (
	CallTool         = backend.CallTool
	ReadResource     = backend.ReadResource
	GetPrompt        = backend.GetPrompt
	CompletePrompt   = backend.CompletePrompt
	CompleteResource = backend.CompleteResource
)

// The bits of Request.Features, which say what a result may hold.
const (
	Audio      = backend.Audio
	Links      = backend.Links
	Structured = backend.Structured
)

// The values of Level, least severe first.
const (
	LevelOff       = backend.LevelOff
	LevelDebug     = backend.LevelDebug
	LevelInfo      = backend.LevelInfo
	LevelNotice    = backend.LevelNotice
	LevelWarning   = backend.LevelWarning
	LevelError     = backend.LevelError
	LevelCritical  = backend.LevelCritical
	LevelAlert     = backend.LevelAlert
	LevelEmergency = backend.LevelEmergency
)

// The values of Question.Method.
const (
	Elicit    = backend.Elicit
	Sample    = backend.Sample
	ListRoots = backend.ListRoots
)

// The values of Outcome.Failure.Kind.
const (
	Failed       = backend.Failed
	BadArguments = backend.BadArguments
	NotFound     = backend.NotFound
	Refused      = backend.Refused
	Panicked     = backend.Panicked
)

// NoClient is a Client that hears nothing and answers nothing. Embed it in your
// own, which then needs only the methods that it has a use for.
type NoClient struct{}

// Progress does nothing.
func (NoClient) Progress(Progress) {}

// Log does nothing.
func (NoClient) Log(Level, string) {}

// Changed does nothing.
func (NoClient) Changed(string) {}

// Ask fails.
func (NoClient) Ask(context.Context, []Question) ([]Answer, error) {
	return nil, errors.New("there is no client to ask")
}
