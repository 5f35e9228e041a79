// Package strings holds the module strings.
package strings

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/text/unicode/norm"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// Module returns the module strings.
func Module() *builtin.Module {
	return &builtin.Module{
		Name: "strings",
		Doc:  "Text by character, where both languages count bytes, and the plain-text functions that Lua lacks. Nothing here takes a pattern.",
		Funcs: []*builtin.Func{
			ofText("len", "int", "Counts characters.", func(s string) value.Int { return value.Int(utf8.RuneCountInString(s)) }),
			builtin.Define("slice", "str",
				"Returns the characters from `start` up to but not including `stop`. In both languages they count from 0, and from the end when negative.", slice),
			builtin.Define("diff", "str", "Returns a unified diff of two texts, or \"\" if they are the same.", diff),
			builtin.Define("split", "list[str]", "Splits at each separator, or without one at runs of white space.", split),
			builtin.Define("lines", "list[str]", "Splits into lines, without their ends (LF, CRLF or CR).", lines),
			trimmer("trim", "both ends", strings.TrimFunc),
			trimmer("trim_left", "the start", strings.TrimLeftFunc),
			trimmer("trim_right", "the end", strings.TrimRightFunc),
			ofPart("starts_with", "Reports whether the text starts with `part`.", strings.HasPrefix),
			ofPart("ends_with", "Reports whether the text ends with `part`.", strings.HasSuffix),
			ofPart("contains", "Reports whether `part` is in the text.", strings.Contains),
			builtin.Define("count", "int", "Counts the places where `part` is in the text, without overlaps.",
				func(_ *builtin.Call, args partArgs) (value.Value, error) {
					return value.Int(strings.Count(args.Text, args.Part)), nil
				}),
			builtin.Define("replace", "str", "Replaces `old` with `new`.", replace),
			builtin.Define("normalize", "str", "Returns the text in one of Unicode's normal forms, so that texts which look the same compare as equal.", normalize),
			ofText("upper", "str", "Returns the text in upper case, in any alphabet.", func(s string) value.String { return value.String(strings.ToUpper(s)) }),
			ofText("lower", "str", "Returns the text in lower case, in any alphabet.", func(s string) value.String { return value.String(strings.ToLower(s)) }),
		},
	}
}

type textArg struct {
	Text string `arg:"text" doc:"the text"`
}

func ofText[V value.Value](name, returns, doc string, f func(string) V) *builtin.Func {
	return builtin.Define(name, returns, doc, func(c *builtin.Call, args textArg) (value.Value, error) {
		return builtin.Compute(c, len(args.Text)/onePass, func() (value.Value, error) { return f(args.Text), nil })
	})
}

// onePass is how many times cheaper one pass over a text is than parsing it.
const onePass = 256

type partArgs struct {
	textArg
	Part string `arg:"part" doc:"the text to look for"`
}

func ofPart(name, doc string, test func(text, part string) bool) *builtin.Func {
	return builtin.Define(name, "bool", doc, func(_ *builtin.Call, args partArgs) (value.Value, error) {
		return value.Bool(test(args.Text, args.Part)), nil
	})
}

type trimArgs struct {
	textArg
	Characters *string `arg:"chars,optional" doc:"the characters to remove, in place of white space"`
}

func trimmer(name, where string, trim func(string, func(rune) bool) string) *builtin.Func {
	return builtin.Define(name, "str", "Removes white space from "+where+".", func(c *builtin.Call, args trimArgs) (value.Value, error) {
		unwanted := unicode.IsSpace
		if args.Characters != nil {
			set := map[rune]bool{}
			for _, r := range *args.Characters {
				set[r] = true
			}
			unwanted = func(r rune) bool { return set[r] }
		}
		return builtin.Compute(c, len(args.Text)/onePass, func() (value.Value, error) { return value.String(trim(args.Text, unwanted)), nil })
	})
}

type normalizeArgs struct {
	textArg
	Form string `arg:"form" default:"\"NFC\"" doc:"NFC joins accents to their letters and NFD parts them; NFKC and NFKD also replace ligatures, wide letters and the like"`
}

func normalize(c *builtin.Call, args normalizeArgs) (value.Value, error) {
	form, ok := map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}[strings.ToUpper(args.Form)]
	if !ok {
		return nil, fmt.Errorf("form: want NFC, NFD, NFKC or NFKD, got %.20q", args.Form)
	}
	var text strings.Builder
	if _, err := io.Copy(&text, io.LimitReader(form.Reader(document.Until(c, strings.NewReader(args.Text))), limits.BuiltTextBytes+1)); err != nil {
		return nil, err
	}
	if text.Len() > limits.BuiltTextBytes {
		return nil, builtin.TextTooLong()
	}
	return value.String(text.String()), nil
}

type sliceArgs struct {
	textArg
	Start int  `arg:"start" default:"0" doc:"the first character"`
	Stop  *int `arg:"stop,optional" doc:"the character after the last; by default the end"`
}

func slice(_ *builtin.Call, args sliceArgs) (value.Value, error) {
	start, stop := byteOffset(args.Text, args.Start), len(args.Text)
	if args.Stop != nil {
		stop = byteOffset(args.Text, *args.Stop)
	}
	return value.String(args.Text[start:max(start, stop)]), nil
}

func byteOffset(text string, index int) int {
	if index < 0 {
		index += utf8.RuneCountInString(text)
	}
	for offset := range text {
		if index <= 0 {
			return offset
		}
		index--
	}
	return len(text)
}

type diffArgs struct {
	Old     string `arg:"old" doc:"the text before"`
	New     string `arg:"new" doc:"the text after"`
	OldName string `arg:"old_name" default:"\"old\"" doc:"the name after ---"`
	NewName string `arg:"new_name" default:"\"new\"" doc:"the name after +++"`
	Context int    `arg:"context" default:"3" doc:"unchanged lines to show around a change"`
}

func diff(c *builtin.Call, args diffArgs) (value.Value, error) {
	if args.Context < 0 {
		return nil, errors.New("context: want 0 or more")
	}
	if len(args.Old)+len(args.New) > limits.BuiltTextBytes {
		return nil, builtin.TextTooLong()
	}
	oneLine := strings.NewReplacer("\n", `\n`, "\r", `\r`)
	return builtin.Compute(c, len(args.Old)+len(args.New), func() (value.Value, error) {
		text, err := udiff.ToUnified(oneLine.Replace(args.OldName), oneLine.Replace(args.NewName),
			args.Old, udiff.Lines(args.Old, args.New), min(args.Context, len(args.Old)))
		return value.String(text), err
	})
}

type splitArgs struct {
	textArg
	Separator *string `arg:"separator,optional" doc:"the text between the pieces; \"\" splits into characters"`
	MaxSplit  int     `arg:"maxsplit" default:"-1" doc:"the most splits to make; -1 for all"`
}

func split(_ *builtin.Call, args splitArgs) (value.Value, error) {
	most := limits.TextPieces
	if args.MaxSplit >= 0 {
		most = min(most, args.MaxSplit)
	}
	if args.Separator != nil {
		return collect(slices.Values(strings.SplitN(args.Text, *args.Separator, most+1)))
	}
	return collect(func(yield func(string) bool) {
		for rest := args.Text; ; most-- {
			rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
			end := strings.IndexFunc(rest, unicode.IsSpace)
			if end < 0 || most == 0 {
				end = len(rest)
			}
			if rest == "" || !yield(rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	})
}

func lines(_ *builtin.Call, args textArg) (value.Value, error) {
	text := textfile.WithLF(args.Text)
	if text == "" {
		return value.List{}, nil
	}
	return collect(strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n"))
}

func collect(pieces iter.Seq[string]) (value.Value, error) {
	var list value.List
	for piece := range pieces {
		if len(list) == limits.TextPieces {
			return nil, fmt.Errorf("more than the limit of %d pieces", limits.TextPieces)
		}
		list = append(list, value.String(piece))
	}
	return list, nil
}

type replaceArgs struct {
	textArg
	Old   string `arg:"old" doc:"the text to look for"`
	New   string `arg:"new" doc:"the text to put there"`
	Count int    `arg:"count" default:"-1" doc:"the most replacements to make; -1 for all"`
}

func replace(_ *builtin.Call, args replaceArgs) (value.Value, error) {
	count := strings.Count(args.Text, args.Old)
	if args.Count >= 0 {
		count = min(count, args.Count)
	}
	if len(args.Text)+count*(len(args.New)-len(args.Old)) > limits.BuiltTextBytes {
		return nil, builtin.TextTooLong()
	}
	return value.String(strings.Replace(args.Text, args.Old, args.New, count)), nil
}
