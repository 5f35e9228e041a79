// Package reference describes the script API. The text of `mcpscript doc`,
// docs/reference.md and the editor stubs all derive from the builtins'
// declarations.
package reference

import (
	"cmp"
	"strings"

	"github.com/mcpscript/mcpscript/bindings"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// An API is a list of modules to describe.
type API []*builtin.Module

// Builtins returns everything that a script or a test can call.
func Builtins() API { return append(bindings.Modules(), bindings.TestModule()) }

// A section is a module or a type of object, with its members.
type section struct {
	name, doc string // the name is "" for the global builtins
	isType    bool
	members   []member
}

// A member is a function, a method, a constant or a field.
type member struct {
	owner, name string
	doc         string
	typ         string        // of the value, or of the function's result
	fn          *builtin.Func // nil unless it can be called
}

// sections lists each module, followed by its types.
func (api API) sections() []section {
	var all []section
	for _, m := range api {
		s := section{name: m.Name, doc: m.Doc, members: functions(m.Name, m.Funcs)}
		for _, c := range m.Constants {
			s.members = append(s.members, member{owner: m.Name, name: c.Name, doc: c.Doc, typ: c.Type})
		}
		all = append(all, s)
		for _, t := range m.Types {
			s := section{name: t.Name, doc: t.Doc, isType: true}
			for _, a := range t.Attrs {
				s.members = append(s.members, member{owner: t.Name, name: a.Name, doc: a.Doc, typ: a.Type})
			}
			s.members = append(s.members, functions(t.Name, t.Methods)...)
			all = append(all, s)
		}
	}
	return all
}

func functions(owner string, funcs []*builtin.Func) []member {
	members := make([]member, len(funcs))
	for i, f := range funcs {
		members[i] = member{owner: owner, name: f.Name, doc: f.Doc, typ: cmp.Or(f.Returns, "None"), fn: f}
	}
	return members
}

func (s section) title() string { return cmp.Or(s.name, "globals") }

func (m member) fullName() string { return strings.TrimPrefix(m.owner+"."+m.name, ".") }

func (m member) params() []builtin.Param {
	if m.fn == nil {
		return nil
	}
	return m.fn.Params()
}

// signature writes m as Starlark would call it, under the given name.
func (m member) signature(name string) string {
	if m.fn == nil {
		return name + ": " + m.typ
	}
	var params []string
	for _, p := range m.params() {
		text := p.Name
		switch {
		case p.Rest:
			text = "*" + text
		case p.Optional:
			text += "=" + defaultOf(p)
		}
		params = append(params, text)
	}
	text := name + "(" + strings.Join(params, ", ") + ")"
	if m.typ != "None" {
		text += " -> " + m.typ
	}
	return text
}

// defaultOf returns p's default in Starlark's notation, or "" if it has none.
func defaultOf(p builtin.Param) string {
	switch p.Default {
	case "true":
		return "True"
	case "false":
		return "False"
	case "null":
		return "None"
	}
	return p.Default
}

// fullDoc is m's doc, and when it may be called.
func (m member) fullDoc() string {
	switch {
	case m.fn != nil && m.fn.Phase == builtin.WhileLoading:
		return m.doc + " Only while the script loads."
	case m.fn != nil && m.fn.Phase == builtin.DuringCall:
		return m.doc + " Only during a call."
	}
	return m.doc
}

// paramDoc is p's doc, and its default.
func paramDoc(p builtin.Param) string {
	if p.Default == "" || p.Default == `""` {
		return p.Doc
	}
	return strings.TrimSuffix(p.Doc, ".") + " (default " + p.Default + ")"
}
