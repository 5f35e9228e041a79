package pytext

import (
	"strings"
	"sync"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/regex"
)

// An operation is both a function of re and a method of a pattern.
type operation struct {
	name, params string
	run          func(job) starlark.Value
}

func operations() []operation {
	first := func(anchor regex.Anchor) func(job) starlark.Value {
		return func(j job) (found starlark.Value) {
			j.each(0, anchor, 1, func(m *match) { found = m.clone() })
			return found
		}
	}
	return []operation{
		{"search", "string", first(regex.Anywhere)},
		{"match", "string", first(regex.AtStart)},
		{"fullmatch", "string", first(regex.Whole)},
		{"findall", "string", job.findAll},
		{"finditer", "string", job.findLazily},
		{"split", "string, maxsplit=", job.split},
		{"sub", "repl, string, count=", func(j job) starlark.Value { return j.replace()[0] }},
		{"subn", "repl, string, count=", func(j job) starlark.Value { return j.replace() }},
	}
}

// A job is one call of an operation.
type job struct {
	pyval.Args
	pattern *pattern
	first   int  // the place of the operation's first parameter
	ranged  bool // pos and endpos follow the text
}

// subject returns the operation's argument i, which is the text, and where to start in it.
func (j job) subject(i int) (text string, from int) {
	if j.pattern.source.ofBytes {
		text = string(pyval.As[starlark.Bytes](j.Args, j.first+i, "bytes"))
	} else {
		text = j.Str(j.first + i)
	}
	if j.ranged {
		from, text = max(0, min(j.IntOr(1, 0), len(text))), text[:max(0, min(j.IntOr(2, len(text)), len(text)))]
	}
	return text, from
}

// A searcher is the memory that a search needs, which is kept for the next.
type searcher struct {
	regex.Search
	match   match
	thread  *starlark.Thread
	stopped func() error
}

var searchers sync.Pool

func (j job) start(subject int, anchor regex.Anchor) *searcher {
	text, from := j.subject(subject)
	s, ok := searchers.Get().(*searcher)
	if !ok {
		s = new(searcher)
		s.stopped = func() error { return pyval.Stopped(s.thread) }
	}
	s.match = match{pattern: j.pattern, text: text}
	s.Reset(j.pattern.Pattern, text, from, anchor, s.stopped)
	return s
}

// next returns a match that lasts until the next call, or nil.
func (s *searcher) next(t *starlark.Thread) *match {
	s.thread = t
	if s.match.spans = pyval.Must(s.Next()); s.match.spans == nil {
		return nil
	}
	return &s.match
}

// each visits the first matches, or all if most is 0.
func (j job) each(subject int, anchor regex.Anchor, most int, visit func(*match)) {
	s := j.start(subject, anchor)
	for n := 0; (n < most || most == 0) && s.next(j.T) != nil; n++ {
		if n == limits.TextPieces {
			j.Raise(pyerr.OverflowError, "more than the limit of %d matches\nloop over finditer instead", limits.TextPieces)
		}
		visit(&s.match)
	}
	s.match = match{}
	s.Reset(j.pattern.Pattern, "", 0, anchor, nil) // so that the pool holds no text
	searchers.Put(s)
}

func (j job) findAll() starlark.Value {
	var found []starlark.Value
	groups := len(j.pattern.Names) - 1
	j.each(0, regex.Anywhere, 0, func(m *match) {
		if groups <= 1 {
			found = append(found, j.pattern.piece(m.textOf(groups)))
		} else {
			found = append(found, m.groups(j.pattern.piece("")))
		}
	})
	return starlark.NewList(found)
}

func (j job) findLazily() starlark.Value {
	s := j.start(0, regex.Anywhere)
	return j.Generate(func(t *starlark.Thread) starlark.Value {
		if m := s.next(t); m != nil {
			return m.clone()
		}
		return nil
	})
}

func (j job) split() starlark.Value {
	text, done := j.subject(0)
	var pieces []starlark.Value
	j.each(0, regex.Anywhere, j.IntOr(j.first+1, 0), func(m *match) {
		pieces, done = append(append(pieces, j.pattern.piece(text[done:m.spans[0]])), m.groups(starlark.None)...), m.spans[1]
	})
	return starlark.NewList(append(pieces, j.pattern.piece(text[done:])))
}

// replace returns the new text, and how many matches there were.
func (j job) replace() starlark.Tuple {
	text, done := j.subject(1)
	fn, isFunction := j.Get(j.first).(starlark.Callable)
	var parts template
	if !isFunction {
		parts = j.pattern.parseTemplate(j.Data(j.first))
	}
	var out strings.Builder
	count := 0
	j.each(1, regex.Anywhere, j.IntOr(j.first+2, 0), func(m *match) {
		if count++; count == 1 {
			out.Grow(len(text))
		}
		out.WriteString(text[done:m.spans[0]])
		if done = m.spans[1]; !isFunction {
			parts.write(&out, m)
			return
		}
		switch piece := j.Call(fn, m.clone()).(type) {
		case starlark.String:
			out.WriteString(string(piece))
		case starlark.Bytes:
			out.WriteString(string(piece))
		case starlark.NoneType:
		default:
			j.Raise(pyerr.TypeError, "the function must return a string, not %s", piece.Type())
		}
		pyval.CheckSize(out.Len())
	})
	if count > 0 {
		out.WriteString(text[done:])
		text = out.String()
	}
	return starlark.Tuple{j.pattern.piece(text), starlark.MakeInt(count)}
}
