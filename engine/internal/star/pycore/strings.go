package pycore

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/limits"
)

func textOf(a pyval.Args) string { return string(a.Self.(starlark.String)) }

func stringMethods() pyval.Defs {
	every := func(ifEmpty bool, is func(rune) bool) pyval.Native {
		return func(a pyval.Args) starlark.Value {
			text := textOf(a)
			return starlark.Bool((ifEmpty || text != "") && !strings.ContainsFunc(text, func(r rune) bool { return !is(r) }))
		}
	}
	return pyval.Defs{
		"format(*args, **kwargs)": func(a pyval.Args) starlark.Value {
			return starlark.String((&fields{Args: a}).fill(textOf(a), false))
		},
		"format_map(mapping)": func(a pyval.Args) starlark.Value {
			return starlark.String((&fields{Args: a, mapping: pyval.As[starlark.Mapping](a, 0, "dict")}).fill(textOf(a), false))
		},
		"join(iterable)":             join,
		"split(sep=, maxsplit=)":     split,
		"rsplit(sep=, maxsplit=)":    split,
		"splitlines(keepends=)":      splitLines,
		"ljust(width, fillchar=)":    justify,
		"rjust(width, fillchar=)":    justify,
		"center(width, fillchar=)":   justify,
		"zfill(width)":               zeroFill,
		"expandtabs(tabsize=)":       func(a pyval.Args) starlark.Value { return starlark.String(ExpandTabs(textOf(a), a.IntOr(0, 8))) },
		"translate(table)":           translate,
		"maketrans(x, y=, z=)":       makeTranslation,
		"encode(encoding=, errors=)": func(a pyval.Args) starlark.Value { return Encode(textOf(a), a.StrOr(0, "utf-8"), a.StrOr(1, "strict")) },
		"casefold()": func(a pyval.Args) starlark.Value {
			return starlark.String(strings.ReplaceAll(strings.ToLower(strings.ToUpper(textOf(a))), "ß", "ss"))
		},
		"swapcase()":     func(a pyval.Args) starlark.Value { return starlark.String(strings.Map(swapCase, textOf(a))) },
		"isnumeric()":    every(false, unicode.IsNumber),
		"isdecimal()":    every(false, unicode.IsDigit),
		"isascii()":      every(true, func(r rune) bool { return r < utf8.RuneSelf }),
		"isprintable()":  every(true, unicode.IsPrint),
		"isidentifier()": func(a pyval.Args) starlark.Value { return starlark.Bool(IsIdentifier(textOf(a))) },
	}
}

// IsIdentifier is str.isidentifier.
func IsIdentifier(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return (first == '_' || unicode.IsLetter(first)) &&
		!strings.ContainsFunc(text, func(r rune) bool { return r != '_' && !unicode.In(r, unicode.L, unicode.Nd, unicode.Mn) })
}

func swapCase(r rune) rune {
	if unicode.IsUpper(r) {
		return unicode.ToLower(r)
	}
	return unicode.ToUpper(r)
}

func join(a pyval.Args) starlark.Value {
	items, isList := a.Get(0).(*starlark.List)
	if !isList {
		items = starlark.NewList(a.Items(0))
	}
	separator := textOf(a)
	size := len(separator) * max(0, items.Len()-1)
	var pace pyval.Pace
	for i := range items.Len() {
		pyval.Check(pace.Step(a.T))
		text, ok := items.Index(i).(starlark.String)
		if !ok {
			a.Raise(pyerr.TypeError, "in list, want string, got %s", items.Index(i).Type())
		}
		size += len(text)
	}
	var out strings.Builder
	out.Grow(min(size, limits.BuiltTextBytes)) // a larger one grows in steps, which can be stopped
	for i := range items.Len() {
		if pyval.Check(pace.Step(a.T)); i > 0 {
			out.WriteString(separator)
		}
		out.WriteString(string(items.Index(i).(starlark.String)))
	}
	return starlark.String(out.String())
}

func split(a pyval.Args) starlark.Value {
	text, separator, most := textOf(a), a.StrOr(0, ""), a.IntOr(1, -1)
	var pieces []starlark.Value
	var pace pyval.Pace
	add := func(piece string) {
		pyval.Check(pace.Step(a.T))
		pieces = append(pieces, starlark.String(piece))
	}
	switch {
	case separator == "" && a.Given(0) != nil:
		a.Raise(pyerr.ValueError, "empty separator")
	case most >= 0:
		return CallMethod(a.T, starlark.String(text), a.Name(), a.Or(0, starlark.None), starlark.MakeInt(min(most, len(text))))
	case separator == "":
		pieces = make([]starlark.Value, 0, min(strings.Count(text, " ")+1, 1<<16))
		eachField(text, add)
	default:
		pieces = make([]starlark.Value, 0, strings.Count(text, separator)+1)
		for piece := range strings.SplitSeq(text, separator) {
			add(piece)
		}
	}
	return starlark.NewList(pieces)
}

// eachField visits the words between white space. It decodes no character before the first that is not ASCII.
func eachField(text string, visit func(string)) {
	start := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c > ' ' && c < utf8.RuneSelf:
		case c >= utf8.RuneSelf:
			for field := range strings.FieldsSeq(text[start:]) {
				visit(field)
			}
			return
		case c == ' ' || c >= '\t' && c <= '\r':
			if start < i {
				visit(text[start:i])
			}
			start = i + 1
		}
	}
	if start < len(text) {
		visit(text[start:])
	}
}

func splitLines(a pyval.Args) starlark.Value {
	keepEnds := a.Flag(0, false)
	lineEnd := LineEnd
	if !strings.Contains(textOf(a), "\r") {
		lineEnd = newlineEnd
	}
	lines := make([]starlark.Value, 0, min(strings.Count(textOf(a), "\n")+1, 1<<16))
	var pace pyval.Pace
	for rest := textOf(a); rest != ""; {
		pyval.Check(pace.Step(a.T))
		end, next := lineEnd(rest)
		if keepEnds {
			end = next
		}
		lines, rest = append(lines, starlark.String(rest[:end])), rest[next:]
	}
	return starlark.NewList(lines)
}

// newlineEnd is a quicker LineEnd, for a text with no carriage return.
func newlineEnd(text string) (end, next int) {
	if i := strings.IndexByte(text, '\n'); i >= 0 {
		return i, i + 1
	}
	return len(text), len(text)
}

// LineEnd returns where text's first line ends, and where the next starts.
func LineEnd(text string) (end, next int) {
	switch i := strings.IndexAny(text, "\r\n"); {
	case i < 0:
		return len(text), len(text)
	case strings.HasPrefix(text[i:], "\r\n"):
		return i, i + 2
	default:
		return i, i + 1
	}
}

func gapOf(a pyval.Args) int {
	pyval.CheckSize(a.Int(0))
	return max(0, max(0, a.Int(0))-utf8.RuneCountInString(textOf(a)))
}

func justify(a pyval.Args) starlark.Value {
	gap, fill, left := gapOf(a), a.StrOr(1, " "), 0
	if utf8.RuneCountInString(fill) != 1 {
		a.Raise(pyerr.TypeError, "the fill must be exactly one character")
	}
	switch a.Name() {
	case "rjust":
		left = gap
	case "center":
		left = gap/2 + gap&a.Int(0)&1
	}
	return starlark.String(strings.Repeat(fill, left) + textOf(a) + strings.Repeat(fill, gap-left))
}

func zeroFill(a pyval.Args) starlark.Value {
	text, sign := textOf(a), 0
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		sign = 1
	}
	return starlark.String(text[:sign] + strings.Repeat("0", gapOf(a)) + text[sign:])
}

// ExpandTabs is str.expandtabs.
func ExpandTabs(text string, size int) string {
	var out strings.Builder
	column := 0
	for _, r := range text {
		if r != '\t' {
			out.WriteRune(r)
			if column++; r == '\n' || r == '\r' {
				column = 0
			}
		} else if size > 0 {
			pyval.CheckSize(max(size, out.Len()))
			out.WriteString(strings.Repeat(" ", size-column%size))
			column = 0
		}
	}
	return out.String()
}

func translate(a pyval.Args) starlark.Value {
	table := pyval.As[starlark.Mapping](a, 0, "dict")
	var out strings.Builder
	var pace pyval.Pace
	for _, r := range textOf(a) {
		pyval.Check(pace.Step(a.T))
		to, found, err := table.Get(starlark.MakeInt(int(r)))
		if pyval.Check(err); !found {
			out.WriteRune(r)
		} else if text, ok := to.(starlark.String); ok {
			out.WriteString(string(text))
		} else if to != starlark.None {
			out.WriteRune(rune(pyval.Must(starlark.AsInt32(to))))
		}
	}
	return starlark.String(out.String())
}

func makeTranslation(a pyval.Args) starlark.Value {
	table := new(starlark.Dict)
	if a.Given(1) == nil {
		for key, to := range pyval.As[*starlark.Dict](a, 0, "dict").Entries() {
			if _, isText := key.(starlark.String); isText {
				key = a.Call(starlark.Universe["ord"], key)
			}
			pyval.Check(table.SetKey(key, to))
		}
		return table
	}
	from, to := []rune(a.Str(0)), []rune(a.Str(1))
	if len(from) != len(to) {
		a.Raise(pyerr.ValueError, "the first two arguments must be equally long")
	}
	for i, r := range from {
		pyval.Check(table.SetKey(starlark.MakeInt(int(r)), starlark.MakeInt(int(to[i]))))
	}
	for _, r := range a.StrOr(2, "") {
		pyval.Check(table.SetKey(starlark.MakeInt(int(r)), starlark.None))
	}
	return table
}
