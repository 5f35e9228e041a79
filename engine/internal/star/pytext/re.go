// Package pytext holds Python's modules for text and its encodings: re, json,
// string, textwrap, urllib.parse, base64, hashlib and uuid.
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

// unicodeFlag is re.U, which a pattern of text has anyway.
const unicodeFlag = 32

// Re returns the module re.
func Re() *pyval.Module {
	values := starlark.StringDict{"error": pyerr.PatternError, "NOFLAG": starlark.MakeInt(0)}
	for names, flag := range map[string]int{
		"I IGNORECASE": regex.IgnoreCase, "M MULTILINE": regex.Multiline, "S DOTALL": regex.DotAll,
		"X VERBOSE": regex.Verbose, "A ASCII": regex.ASCII, "U UNICODE": unicodeFlag,
	} {
		for name := range strings.FieldsSeq(names) {
			values[name] = starlark.MakeInt(flag)
		}
	}
	defs := pyval.Defs{"compile(pattern, flags=)": func(a pyval.Args) starlark.Value { return patternOf(a, 1) }, "escape(pattern)": escape}
	for _, op := range operations() {
		flags := strings.Count(op.params, ",") + 2
		defs[op.name+"(pattern, "+op.params+", flags=)"] = func(a pyval.Args) starlark.Value { return op.run(job{a, patternOf(a, flags), 1, false}) }
	}
	notMade := func(a pyval.Args) starlark.Value {
		a.Raise(pyerr.TypeError, "write re.compile or re.search to get one")
		return nil
	}
	return pyval.NewModule("re", values, defs).With(pyval.NewClass[*pattern]("Pattern()", notMade), pyval.NewClass[*match]("Match()", notMade))
}

type patternSource struct {
	text    string
	flags   int
	ofBytes bool
}

// A pattern is what re.compile returns.
type pattern struct {
	pyval.Immutable
	*regex.Pattern
	source patternSource
}

var patterns struct {
	sync.RWMutex
	compiled map[patternSource]*pattern
}

func patternOf(a pyval.Args, flagsAt int) *pattern {
	if p, ok := a.Get(0).(*pattern); ok {
		if a.IntOr(flagsAt, 0) != 0 {
			a.Raise(pyerr.ValueError, "give the flags to re.compile")
		}
		return p
	}
	source := patternSource{text: a.Data(0), flags: a.IntOr(flagsAt, 0) &^ unicodeFlag}
	if _, source.ofBytes = a.Get(0).(starlark.Bytes); source.ofBytes {
		source.flags |= regex.ASCII
	}
	patterns.RLock()
	p := patterns.compiled[source]
	patterns.RUnlock()
	if p != nil {
		return p
	}
	source.text = strings.Clone(source.text) // it may be a slice of a huge string
	compiled, err := regex.Compile(source.text, source.flags)
	if err != nil {
		a.Raise(pyerr.PatternError, "%v", err)
	}
	patterns.Lock()
	defer patterns.Unlock()
	if patterns.compiled == nil || len(patterns.compiled) >= limits.PatternCache {
		patterns.compiled = map[patternSource]*pattern{}
	}
	patterns.compiled[source] = &pattern{Pattern: compiled, source: source}
	return patterns.compiled[source]
}

// piece makes a string, or bytes for a pattern of bytes.
func (p *pattern) piece(text string) starlark.Value {
	if p.source.ofBytes {
		return starlark.Bytes(text)
	}
	return starlark.String(text)
}

var patternMembers pyval.Lazy[pyval.Table]

func (p *pattern) String() string        { return "re.compile(" + p.piece(p.source.text).String() + ")" }
func (p *pattern) Type() string          { return "re.Pattern" }
func (p *pattern) Hash() (uint32, error) { return starlark.String(p.source.text).Hash() }
func (p *pattern) Methods() pyval.Table  { return patternMembers.Get(patternMethods) }

func (p *pattern) Attr(name string) (starlark.Value, error) {
	return p.Methods().Attr(p, name)
}
func (p *pattern) AttrNames() []string { return p.Methods().Names() }

func patternMethods() pyval.Table {
	self := func(a pyval.Args) *pattern { return a.Self.(*pattern) }
	defs := pyval.Defs{
		"pattern": func(a pyval.Args) starlark.Value { return self(a).piece(self(a).source.text) },
		"groups":  func(a pyval.Args) starlark.Value { return starlark.MakeInt(len(self(a).Names) - 1) },
		"groupindex": func(a pyval.Args) starlark.Value {
			return self(a).byName(func(group int) starlark.Value { return starlark.MakeInt(group) })
		},
	}
	for _, op := range operations() {
		params, ranged := op.params, op.params == "string"
		if ranged {
			params += ", pos=, endpos="
		}
		defs[op.name+"("+params+")"] = func(a pyval.Args) starlark.Value { return op.run(job{a, self(a), 0, ranged}) }
	}
	return pyval.NewTable(defs)
}

func (p *pattern) byName(of func(group int) starlark.Value) starlark.Value {
	d := new(starlark.Dict)
	for group, name := range p.Names {
		if name != "" {
			pyval.Check(d.SetKey(starlark.String(name), of(group)))
		}
	}
	return d
}

func escape(a pyval.Args) starlark.Value {
	var out []byte
	for _, c := range []byte(a.Data(0)) {
		if strings.IndexByte("()[]{}?*+-|^$\\.&~# \t\n\r\v\f", c) >= 0 {
			out = append(out, '\\')
		}
		out = append(out, c)
	}
	if _, ok := a.Get(0).(starlark.Bytes); ok {
		return starlark.Bytes(out)
	}
	return starlark.String(out)
}
