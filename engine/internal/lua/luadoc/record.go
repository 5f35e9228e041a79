package luadoc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

const fieldHelp = "write ---@field name type text, or {name: type}, with name? for one that may be left out"

// Record returns the type that a ---@class or ---@alias in sight gives a name.
func (s *Source) Record(name string) (*builtin.Annotation, error) {
	d := s.find(name)
	if d == nil {
		return nil, fmt.Errorf("there is no ---@class %.100s%s\ndeclare it, with a ---@field line for each field", name, suggest.Hint(name, s.typeNames()))
	}
	r := typeReader{source: s}
	t := r.declared(d.rest, name, d)
	if r.err != nil {
		return nil, r.err
	}
	if t.annotation == nil || t.annotation.JSON != "object" {
		return nil, fmt.Errorf("%s is not a record\nname a ---@class; to return a list, put it in a field", name)
	}
	return t.annotation, nil
}

// A record is a table type whose fields are being read.
type record struct {
	fields []builtin.ScriptParam
	places map[string]int      // in fields
	values *builtin.Annotation // from [string]: T
	open   bool                // it has [string]
	parts  int
}

// add lets a class's field replace its parent's.
func (rec *record) add(field builtin.ScriptParam) {
	if i, known := rec.places[field.Name]; known {
		rec.fields[i] = field
		return
	}
	if rec.places == nil {
		rec.places = map[string]int{}
	}
	rec.places[field.Name], rec.fields = len(rec.fields), append(rec.fields, field)
}

// finish makes a record with no fields stand for any object.
func (r *typeReader) finish(at commentLine, rec *record) luaType {
	if rec.open && rec.fields != nil {
		return r.failWith(at, "keep the fields, or write table<string, T>", "a record with named fields cannot also have [string]")
	}
	return luaType{annotation: &builtin.Annotation{JSON: "object", Fields: rec.fields, Elem: rec.values}, parts: 1 + rec.parts}
}

// inline reads {name: string, count?: integer}, after its brace.
func (r *typeReader) inline(at commentLine) luaType {
	var rec record
	for r.err == nil && !r.take("}") {
		field, anyKey := r.fieldName()
		if !r.take(":") {
			return r.failWith(r.rest, fieldHelp, "the type lacks a %q here", ":")
		}
		r.addField(&rec, field, anyKey, r.union())
		if !r.take(",") && !r.take(";") {
			r.expect("}")
			break
		}
	}
	return r.finish(at, &rec)
}

// fieldName reads name, ["a name"] or [string], and any question mark.
func (r *typeReader) fieldName() (field builtin.ScriptParam, anyKey bool) {
	at := r.rest
	if r.take("[string]") {
		return field, true
	}
	if r.take("[") && r.rest.text != "" && (r.rest.text[0] == '"' || r.rest.text[0] == '\'') {
		if quoted := r.stringChoice().annotation; quoted != nil {
			field.Name = string(quoted.Enum[0].(value.String))
		}
		r.expect("]")
	} else if field.Name = at.text[:wordLength(at.text)]; field.Name != "" {
		r.advance(len(field.Name))
	} else {
		r.failWith(at, fieldHelp, "a field's name is missing here; for a list, write T[]")
	}
	field.Optional = r.take("?")
	return field, false
}

func (r *typeReader) addField(rec *record, field builtin.ScriptParam, anyKey bool, t luaType) {
	if rec.parts += 1 + t.parts; rec.parts > limits.LuaTypeParts {
		r.failWith(r.rest, "write table for some of its fields", "the type has more than %d parts once it is written out", limits.LuaTypeParts)
		return
	}
	if anyKey {
		rec.open, rec.values = true, t.annotation
		return
	}
	field.Optional = field.Optional || t.optional
	if field.Type = t.annotation; field.Type == nil {
		field.Type = &builtin.Annotation{} // any, where a parameter would be a string
	} else if field.Optional { // a row from SQL or JSON keeps its nulls
		nullable := *field.Type
		nullable.Nullable, field.Type = true, &nullable
	}
	rec.add(field)
}

// class reads what follows the name in ---@class, and the ---@field lines below.
func (r *typeReader) class(d *declaration) luaType {
	var rec record
	for more := r.take(":"); more && r.err == nil; more = r.take(",") {
		at, parent := r.rest, r.single()
		if parent.annotation == nil || parent.annotation.JSON != "object" {
			return r.failWith(at, "for another name of a type, write ---@alias", "a class can only extend a class or a table")
		}
		if rec.parts += parent.parts; parent.annotation.Elem != nil {
			rec.open, rec.values = true, parent.annotation.Elem
		}
		for _, field := range parent.annotation.Fields {
			rec.add(field)
		}
	}
	doc := strings.TrimSpace(d.proseAbove() + "\n" + r.doc())
	r.fields(&rec, d.body())
	t := r.finish(d.rest, &rec)
	if doc != "" && t.annotation != nil {
		t.annotation.Keywords = value.Dict{value.F("description", value.String(doc))}
	}
	return t
}

// proseAbove returns the lines of text right above a declaration.
func (d *declaration) proseAbove() string {
	var lines []string
	for _, line := range slices.Backward(d.above) {
		if tag, rest := line.tag(); tag != "" || line.line != d.rest.line-1-len(lines) || strings.HasPrefix(rest.text, "|") {
			break
		}
		lines = append(lines, line.text)
	}
	slices.Reverse(lines)
	return prose(lines)
}

// body returns the lines below a class, up to a gap or to what is not its own.
func (d *declaration) body() []commentLine {
	for i, line := range d.below {
		if tag, _ := line.tag(); line.line != d.rest.line+1+i || tag == "class" || tag == "alias" || tag == "param" {
			return d.below[:i]
		}
	}
	return d.below
}

// fields reads ---@field lines. Text on lines of its own is about the next field.
func (r *typeReader) fields(rec *record, lines []commentLine) {
	var doc []string
	for i := 0; i < len(lines) && r.err == nil; i++ {
		tag, rest := lines[i].tag()
		if tag == "" {
			doc = append(doc, rest.text)
		}
		if tag != "field" {
			continue
		}
		r.rest = rest
		if !r.take("public ") && (r.take("private ") || r.take("protected ") || r.take("package ")) {
			doc = nil
			continue
		}
		field, anyKey := r.fieldName()
		r.take(":")
		t := r.union()
		field.Doc, doc = strings.TrimSpace(strings.Join(append(doc, r.doc()), " ")), nil
		for ; i+1 < len(lines) && strings.HasPrefix(lines[i+1].skip(0).text, "|"); i++ {
			t = r.choiceLine(t, lines[i+1].skip(0))
		}
		r.addField(rec, field, anyKey, t)
	}
}
