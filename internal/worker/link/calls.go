package link

import (
	"math"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
)

// Signal encodes a frame that has no body.
func Signal(kind Kind, call uint64) Message { return begin(kind, call, 0).end(nil) }

// EncodeRequest keeps r.Arguments, and copies the rest of r.
func EncodeRequest(call uint64, r *backend.Request) Message {
	const numbers = 48
	room := numbers + len(r.Name) + len(r.ID) + len(r.Revision) +
		len(r.Meta) + len(r.Client) + len(r.Capabilities) + len(r.Headers) + len(r.Context)
	return begin(Request, call, room).
		number(uint64(r.Method)).number(uint64(r.Features)).number(uint64(r.LogLevel)).flag(r.WantsProgress).number(uint64(r.Timeout)).
		text(r.Name).text(r.ID).text(r.Revision).
		bytes(r.Meta).bytes(r.Context).bytes(r.Client).bytes(r.Capabilities).bytes(r.Headers).caller(r.Caller).
		number(uint64(len(r.Arguments))).end(r.Arguments)
}

// Request decodes a Request frame.
func (f Frame) Request() backend.Request {
	d := decoder(f.body)
	return backend.Request{
		Method: backend.Method(d.number()), Features: backend.Features(d.number()),
		LogLevel: backend.Level(d.number()), WantsProgress: d.number() != 0, Timeout: time.Duration(d.number()),
		Name: d.text(), ID: d.text(), Revision: d.text(),
		Meta: d.bytes(), Context: d.bytes(), Client: d.bytes(), Capabilities: d.bytes(),
		Sender: backend.Sender{Headers: d.bytes(), Caller: d.caller()}, Arguments: d.bytes(),
	}
}

func (e encoder) caller(c *backend.Caller) encoder {
	if e = e.flag(c != nil); c == nil {
		return e
	}
	return e.text(c.ID).text(c.Issuer).bytes(c.Claims).texts(c.Scopes)
}

func (d *decoder) caller() *backend.Caller {
	if d.number() == 0 {
		return nil
	}
	return &backend.Caller{ID: d.text(), Issuer: d.text(), Claims: d.bytes(), Scopes: d.texts()}
}

func (e encoder) texts(list []string) encoder {
	e = e.number(uint64(len(list)))
	for _, text := range list {
		e = e.text(text)
	}
	return e
}

func (d *decoder) texts() (list []string) {
	for range d.count() {
		list = append(list, d.text())
	}
	return list
}

// EncodeOutcome keeps o.Result.
func EncodeOutcome(call uint64, o backend.Outcome) Message {
	e := begin(Done, call, 5).flag(o.Failure != nil)
	if f := o.Failure; f != nil {
		return e.number(uint64(f.Kind)).text(f.Message).text(f.Question).texts(f.Scopes).end(nil)
	}
	return e.bytes(o.Meta).number(uint64(o.Cache.TTL)).flag(o.Cache.Public).end(o.Result)
}

// Outcome decodes a Done frame.
func (f Frame) Outcome() backend.Outcome {
	d := decoder(f.body)
	if failed := d.number() != 0; failed {
		return backend.Outcome{Failure: &backend.Failure{Kind: backend.FailureKind(d.number()), Message: d.text(), Question: d.text(), Scopes: d.texts()}}
	}
	meta, cache := d.bytes(), backend.Cache{TTL: time.Duration(d.number()), Public: d.number() != 0}
	return backend.Outcome{Meta: meta, Cache: cache, Result: d[:len(d):len(d)]}
}

// EncodeProgress encodes a Progress frame.
func EncodeProgress(call uint64, p backend.Progress) Message {
	return begin(Progress, call, 24+len(p.Message)).
		number(math.Float64bits(p.Done)).number(math.Float64bits(p.Total)).text(p.Message).end(nil)
}

// Progress decodes a Progress frame.
func (f Frame) Progress() backend.Progress {
	d := decoder(f.body)
	return backend.Progress{Done: math.Float64frombits(d.number()), Total: math.Float64frombits(d.number()), Message: d.text()}
}

// EncodeLog encodes a Log frame.
func EncodeLog(call uint64, level backend.Level, message string) Message {
	return begin(Log, call, 4+len(message)).number(uint64(level)).text(message).end(nil)
}

// Log decodes a Log frame.
func (f Frame) Log() (backend.Level, string) {
	d := decoder(f.body)
	return backend.Level(d.number()), d.text()
}

// EncodeChanged encodes a Changed frame.
func EncodeChanged(what string) Message { return begin(Changed, 0, 0).end([]byte(what)) }

// Changed decodes a Changed frame.
func (f Frame) Changed() string { return string(f.body) }

// EncodeQuestions encodes a Questions frame.
func EncodeQuestions(call uint64, questions []backend.Question) Message {
	e := begin(Questions, call, 0).number(uint64(len(questions)))
	for _, q := range questions {
		e = e.text(q.Key).text(q.Method).bytes(q.Params)
	}
	return e.end(nil)
}

// Questions decodes a Questions frame.
func (f Frame) Questions() []backend.Question {
	d := decoder(f.body)
	questions := make([]backend.Question, d.count())
	for i := range questions {
		questions[i] = backend.Question{Key: d.text(), Method: d.text(), Params: d.bytes()}
	}
	return questions
}

// EncodeAnswers encodes an Answers frame.
func EncodeAnswers(call uint64, answers []backend.Answer) Message {
	e := begin(Answers, call, 0).number(uint64(len(answers)))
	for _, a := range answers {
		e = e.bytes(a.Result).text(a.Error)
	}
	return e.end(nil)
}

// Answers decodes an Answers frame.
func (f Frame) Answers() []backend.Answer {
	d := decoder(f.body)
	answers := make([]backend.Answer, d.count())
	for i := range answers {
		answers[i] = backend.Answer{Result: d.bytes(), Error: d.text()}
	}
	return answers
}
