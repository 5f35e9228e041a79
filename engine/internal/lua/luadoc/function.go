package luadoc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

// A header is the start of a function in the source.
type header struct {
	name        string
	first, last int // the lines of the word function and of the "(" after it
	docLine     int // the line that its doc comment stands above
}

func (s *Source) headers() []header {
	if s.functions != nil {
		return s.functions
	}
	var calls []int // the token before each bracket that is open
	for i, t := range s.tokens {
		switch t.text {
		case "(", "{":
			calls = append(calls, i-1)
		case ")", "}":
			calls = calls[:max(0, len(calls)-1)]
		case "function":
			s.functions = append(s.functions, s.header(i, calls))
		}
	}
	return s.functions
}

func (s *Source) header(i int, calls []int) header {
	h := header{first: s.tokens[i].line, docLine: s.tokens[i].line}
	open := i + 1
	for s.isWord(open) || s.at(open) == "." || s.at(open) == ":" {
		open++
	}
	h.last = s.tokens[min(open, len(s.tokens)-1)].line
	start := i
	switch before := s.at(i - 1); {
	case open > i+1: // function M.f()
		h.name = s.at(open - 1)
	case before == "=" && s.isWord(i-2): // f = function()
		start = i - 2
		if s.at(i-3) != "," || len(calls) > 0 && s.at(calls[len(calls)-1]+1) == "{" {
			h.name = s.at(i - 2)
		}
	case (before == "(" || before == ",") && len(calls) > 0: // mcp.tool(function()
		start = max(0, calls[len(calls)-1])
	}
	if s.docAbove(h.docLine) == nil {
		h.docLine = s.tokens[start].line
	}
	return h
}

// A Function is what the compiler knows about a function.
type Function struct {
	First, Last int // its lines
	Nth         int // how many functions start before it on its first line
	Params      []string
}

// Signature returns what the source says about f.
func (s *Source) Signature(f Function) builtin.Signature {
	sig := builtin.Signature{Source: backend.Span{File: s.name, First: f.First, Last: f.Last}}
	for _, name := range f.Params {
		sig.Params = append(sig.Params, builtin.ScriptParam{Name: name})
	}
	headers := s.headers()
	first := slices.IndexFunc(headers, func(h header) bool { return h.first <= f.First && f.First <= h.last })
	if first < 0 || first+f.Nth >= len(headers) {
		return sig
	}
	h := headers[first+f.Nth]
	sig.Name, sig.Source.First = h.name, h.docLine
	if doc := s.docAbove(h.docLine); doc != nil && f.Nth == 0 {
		sig.Source.First = doc[0].line
		s.describe(&sig, linesOf(doc))
	}
	if len(sig.Params) > 0 && sig.Params[0].Name == "self" {
		sig.Params[0].Err = &builtin.Error{
			Message: "a method needs self, which no client can send\ndefine the function with a dot, or wrap it in one that calls the method",
			At:      backend.Position{File: s.name, Line: h.first},
		}
	}
	return sig
}

// describe fills in sig from its doc comment.
func (s *Source) describe(sig *builtin.Signature, lines []commentLine) {
	var doc []string
	var strays []builtin.ScriptParam
	for len(lines) > 0 {
		tag, rest := lines[0].tag()
		if tag == "" {
			doc, lines = append(doc, lines[0].text), lines[1:]
			continue
		}
		more := continuation(lines[1:])
		lines = lines[1+len(more):]
		if tag != "param" || strings.HasPrefix(rest.text, "...") {
			continue
		}
		p := s.param(rest, more)
		if i := slices.IndexFunc(sig.Params, func(q builtin.ScriptParam) bool { return q.Name == p.Name }); i >= 0 {
			sig.Params[i] = p
		} else {
			p.Err = s.errorAt(rest, noSuchParam(p.Name, sig.Params))
			strays = append(strays, p)
		}
	}
	sig.Doc = prose(doc)
	// Only a parameter can carry an error, so a function that has none gains one.
	if len(strays) > 0 && len(sig.Params) == 0 {
		sig.Params = strays[:1]
	} else if len(strays) > 0 {
		sig.Params[0].Err = strays[0].Err
	}
}

// continuation returns the lines that carry on a tag: those up to the next tag
// or empty line.
func continuation(lines []commentLine) []commentLine {
	for i, line := range lines {
		if tag, rest := line.tag(); tag != "" || rest.text == "" {
			return lines[:i]
		}
	}
	return lines
}

func noSuchParam(name string, params []builtin.ScriptParam) string {
	var names []string
	for _, p := range params {
		names = append(names, p.Name)
	}
	cause := fmt.Sprintf("@param %q names no parameter of the function", name)
	if len(names) == 0 {
		return cause + "\nadd it to the function, which has none, or remove the line"
	}
	return cause + suggest.Hint(name, names) + "\nits parameters are " + strings.Join(names, ", ")
}

// param reads what follows @param.
func (s *Source) param(l commentLine, more []commentLine) builtin.ScriptParam {
	p := builtin.ScriptParam{Name: l.text[:wordLength(l.text)]}
	r := typeReader{source: s, rest: l.skip(len(p.Name))}
	p.Optional = r.take("?")
	r.take(":")
	var t luaType
	if r.rest.text != "" && !r.atDoc() {
		t = r.union()
	}
	doc := []string{r.doc()}
	for _, line := range more {
		if line = line.skip(0); strings.HasPrefix(line.text, "|") {
			t = r.choiceLine(t, line)
		} else {
			doc = append(doc, line.text)
		}
	}
	p.Doc = strings.TrimSpace(strings.Join(doc, " "))
	if p.Optional = p.Optional || t.optional; r.err != nil {
		p.Err = r.err
	} else {
		p.Type, p.TakesAny = t.annotation, t.any
	}
	return p
}

func (s *Source) errorAt(l commentLine, message string) *builtin.Error {
	return &builtin.Error{Message: message, At: backend.Position{File: s.name, Line: l.line, Col: s.column(l.offset)}}
}
