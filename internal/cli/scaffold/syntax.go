package scaffold

import (
	"strings"
	"unicode"
)

// A syntax writes pieces of a script in Starlark or in Lua. Text from a document
// enters only through text, comment and heading.
type syntax struct{ lua bool }

// A pair is a name, and the source of its value.
type pair struct{ name, source string }

func (s syntax) either(starlark, lua string) string {
	if s.lua {
		return lua
	}
	return starlark
}

// oneLine also drops the control characters, which the languages escape differently.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func (syntax) text(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(oneLine(text)) + `"`
}

func (s syntax) comment(text string) string { return s.either("# ", "-- ") + oneLine(text) }

// heading is a file's first line, which becomes the server's instructions.
func (s syntax) heading(text string) string { return s.either(`""`+s.text(text)+`""`, s.comment(text)) }

func (s syntax) yes() string { return s.either("True", "true") }

func (s syntax) join(sources ...string) string { return strings.Join(sources, s.either(" + ", " .. ")) }

func (s syntax) define(name, source string) string {
	return s.either("", "local ") + name + " = " + source
}

func (s syntax) list(texts []string) string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = s.text(text)
	}
	return s.either("[", "{ ") + strings.Join(items, ", ") + s.either("]", " }")
}

func (s syntax) dict(pairs []pair) string {
	if len(pairs) == 0 {
		return "{}"
	}
	items := make([]string, len(pairs))
	for i, p := range pairs {
		items[i] = s.either(s.text(p.name)+": ", "["+s.text(p.name)+"] = ") + p.source
	}
	return s.either("{", "{ ") + strings.Join(items, ", ") + s.either("}", " }")
}

func named(options []pair) (sources []string) {
	for _, option := range options {
		sources = append(sources, option.name+" = "+option.source)
	}
	return sources
}

func (s syntax) call(function string, arguments []string, options ...pair) string {
	if len(options) > 0 {
		arguments = append(arguments, s.either("", "{ ")+strings.Join(named(options), ", ")+s.either("", " }"))
	}
	return function + "(" + strings.Join(arguments, ", ") + ")"
}

// longCall gives each option a line.
func (s syntax) longCall(function, argument string, options []pair) string {
	if len(options) == 0 {
		return s.call(function, []string{argument})
	}
	indent := s.either("\n    ", "\n  ")
	return function + s.either("("+indent+argument+",", "("+argument+", {") + indent + strings.Join(named(options), ","+indent) + s.either(",\n)", ",\n})")
}

func (s syntax) function(name string, body []string) string {
	indent := s.either("\n    ", "\n  ")
	return s.either("def "+name+"():", "function "+name+"()") + indent + strings.Join(body, indent) + s.either("\n", "\nend\n")
}
