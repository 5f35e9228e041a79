// Package re holds the module re.
package re

import (
	"regexp"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/regex"
)

// Module returns the module re.
func Module() *builtin.Module {
	return &builtin.Module{
		Name: "re",
		Doc: "Regular expressions with Python's syntax and argument order. They run on RE2, in linear time, so there are no lookarounds or backreferences. " +
			"`\\w`, `\\d`, `\\s` and `\\b` know Unicode. Write a pattern as `r\"\\d+\"` in Starlark and `[[\\d+]]` in Lua.",
		Funcs: []*builtin.Func{
			builtin.Define("search", "re.Match | None", "Finds the first match anywhere in the text.", first("", "")),
			builtin.Define("match", "re.Match | None", "Matches at the start of the text.", first(`\A`, "")),
			builtin.Define("fullmatch", "re.Match | None", "Matches the whole text.", first(`\A`, `\z`)),
			builtin.Define("findall", "list",
				"Lists every match: its text if the pattern has no group, the group's text if it has one, and a list of the groups' texts if it has several.",
				all(match.found)),
			builtin.Define("finditer", "list[re.Match]", "Lists every match as an object.",
				all(func(m match) value.Value { return matchType().New(m) })),
			builtin.Define("sub", "str", "Replaces matches.", sub),
			builtin.Define("split", "list[str]", "Splits the text at each match. The text of any groups is kept between the pieces.", split),
			builtin.Define("escape", "str", "Returns a pattern that matches exactly this text.", escape),
		},
		Constants: flagConstants(),
		Types:     []*builtin.Type{matchType()},
	}
}

func flagConstants() []builtin.Constant {
	var constants []builtin.Constant
	add := func(flag int, short, long, doc string) {
		get := func(*builtin.Script) value.Value { return value.Int(flag) }
		constants = append(constants,
			builtin.Constant{Name: short, Type: "int", Doc: doc, Get: get},
			builtin.Constant{Name: long, Type: "int", Doc: "The same as `re." + short + "`.", Get: get})
	}
	add(regex.IgnoreCase, "I", "IGNORECASE", "A flag: ignore case.")
	add(regex.Multiline, "M", "MULTILINE", "A flag: `^` and `$` match at every line.")
	add(regex.DotAll, "S", "DOTALL", "A flag: `.` matches a newline too.")
	add(regex.Verbose, "X", "VERBOSE", "A flag: white space and `#` comments in the pattern are ignored.")
	add(regex.ASCII, "A", "ASCII", "A flag: `\\w`, `\\d`, `\\s` and `\\b` know only ASCII.")
	return constants
}

type patternArg struct {
	Pattern string `arg:"pattern" doc:"the regular expression"`
}

type textArg struct {
	Text builtin.Data `arg:"string" doc:"the text to look in"`
}

type flagsArg struct {
	Flags int `arg:"flags" default:"0" doc:"a sum of flags, such as re.I + re.M"`
}

type findArgs struct {
	patternArg
	textArg
	flagsArg
}

func (s source) find(c *builtin.Call, text builtin.Data, n int) ([]match, error) {
	p, err := s.compiled(c)
	if err != nil {
		return nil, err
	}
	return p.find(c, string(text), n)
}

func first(prefix, suffix string) func(*builtin.Call, findArgs) (value.Value, error) {
	return func(c *builtin.Call, args findArgs) (value.Value, error) {
		matches, err := source{args.Pattern, args.Flags, prefix, suffix}.find(c, args.Text, 1)
		if len(matches) == 0 {
			return nil, err
		}
		return matchType().New(matches[0]), nil
	}
}

func all(show func(match) value.Value) func(*builtin.Call, findArgs) (value.Value, error) {
	return func(c *builtin.Call, args findArgs) (value.Value, error) {
		matches, err := source{text: args.Pattern, flags: args.Flags}.find(c, args.Text, 0)
		list := make(value.List, len(matches))
		for i, m := range matches {
			list[i] = show(m)
		}
		return list, err
	}
}

type splitArgs struct {
	patternArg
	textArg
	MaxSplit int `arg:"maxsplit" default:"0" doc:"the most splits to make; 0 for all"`
	flagsArg
}

func split(c *builtin.Call, args splitArgs) (value.Value, error) {
	matches, err := source{text: args.Pattern, flags: args.Flags}.find(c, args.Text, args.MaxSplit)
	var pieces value.List
	done := 0
	for _, m := range matches {
		pieces = append(append(pieces, value.String(args.Text[done:m.spans[0]])), m.groups()...)
		done = m.spans[1]
	}
	return append(pieces, value.String(args.Text[done:])), err
}

type escapeArgs struct {
	Text string `arg:"pattern" doc:"the text"`
}

func escape(_ *builtin.Call, args escapeArgs) (value.Value, error) {
	// These are special inside a class, or under re.X.
	rest := strings.NewReplacer("-", `\-`, "#", `\#`, " ", `\ `, "\t", `\t`, "\n", `\n`, "\r", `\r`)
	return value.String(rest.Replace(regexp.QuoteMeta(args.Text))), nil
}
