package luadoc

import (
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// A declaration is a ---@alias or a ---@class. It is read once, on first use.
type declaration struct {
	source       *Source
	isClass      bool
	rest         commentLine   // what follows its name
	above, below []commentLine // the other lines of its comment

	reading, read bool
	luaType
	err *builtin.Error
}

// nameLength measures a type's name, which may have dots in it.
func nameLength(text string) int {
	n := wordLength(text)
	for n > 0 && strings.HasPrefix(text[n:], ".") && wordLength(text[n+1:]) > 0 {
		n += 1 + wordLength(text[n+1:])
	}
	return n
}

func (s *Source) declarations() map[string]*declaration {
	if s.declared != nil {
		return s.declared
	}
	s.declared = map[string]*declaration{}
	lines := linesOf(s.comments)
	for i, line := range lines {
		tag, rest := line.tag()
		if tag != "alias" && tag != "class" {
			continue
		}
		if strings.HasPrefix(rest.text, "(exact)") {
			rest = rest.skip(len("(exact)"))
		}
		if name := rest.text[:nameLength(rest.text)]; name != "" && s.declared[name] == nil {
			s.declared[name] = &declaration{source: s, isClass: tag == "class", rest: rest.skip(len(name)), above: lines[:i], below: lines[i+1:]}
		}
	}
	return s.declared
}

// inSight returns s, and then the other files whose types it may name.
func (s *Source) inSight() []*Source {
	if s.Peers == nil {
		return []*Source{s}
	}
	return append([]*Source{s}, s.Peers()...)
}

func (s *Source) find(name string) *declaration {
	if own := s.declarations()[name]; own != nil {
		return own
	}
	for _, file := range s.inSight() {
		if d := file.declarations()[name]; d != nil {
			return d
		}
	}
	return nil
}

// typeNames lists the aliases and classes in sight.
func (s *Source) typeNames() (names []string) {
	for _, file := range s.inSight() {
		for name := range file.declarations() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// declared returns the type that d gives the name at a place.
func (r *typeReader) declared(at commentLine, name string, d *declaration) luaType {
	if d.reading {
		return r.failWith(at, "write table where it repeats, since some hosts refuse a schema that refers to itself", "the type %s contains itself", name)
	}
	if !d.read {
		if r.depth >= limits.NestingDepth {
			return r.tooDeep()
		}
		inner := typeReader{source: d.source, rest: d.rest, depth: r.depth}
		if d.reading = true; d.isClass {
			inner.depth++
			d.luaType = inner.class(d)
		} else {
			d.luaType = inner.alias(d)
		}
		d.reading, d.read, d.err = false, true, inner.err
	}
	if r.err == nil {
		r.err = d.err
	}
	return d.luaType
}

func (r *typeReader) alias(d *declaration) (t luaType) {
	if r.rest.text != "" {
		t = r.union()
	}
	for _, more := range continuation(d.below) {
		if more = more.skip(0); strings.HasPrefix(more.text, "|") && r.err == nil {
			t = r.choiceLine(t, more)
		}
	}
	return t
}
