package star

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"sync"
)

// A drawer writes random values as source text.
type drawer struct{ *rand.Rand }

func (d drawer) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d drawer) run(most int, pieces ...string) (text string) {
	for range d.IntN(most + 1) {
		text += d.pick(pieces...)
	}
	return text
}

func (d drawer) text(most int, pieces ...string) string { return strconv.Quote(d.run(most, pieces...)) }

// fill replaces each <name> in a template.
func (d drawer) fill(template string) string {
	return placeholder().ReplaceAllStringFunc(template, func(name string) string { return cmp.Or(d.fill(d.draw(name[1:len(name)-1])), name) })
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[a-z]{3,}>`) })

func (d drawer) draw(name string) string {
	switch name {
	case "bool":
		return d.pick("True", "False")
	case "count":
		return strconv.Itoa(d.IntN(8))
	case "positive":
		return strconv.Itoa(1 + d.IntN(22))
	case "small":
		return fmt.Sprintf("(%d)", d.IntN(11)-4)
	case "int":
		return fmt.Sprintf("(%d)", (d.Int64()-d.Int64())>>d.IntN(64))
	case "float":
		return fmt.Sprintf("(%de%d)", d.IntN(4000)-2000, d.IntN(12)-6)
	case "number":
		return d.pick("<small>", "<int>", "<float>", "<float>", "2.5", "<bool>")
	case "numeral":
		return d.text(4, "1", "7", "20", " ", "-", ".", "_1", "e")
	case "word":
		return d.text(5, "a", "a", "b", "c", "B", "1", "_", "é")
	case "part":
		return d.pick(`"a"`, `"b"`, `" "`, `"ab"`, `", "`)
	case "ascii":
		return d.text(9, "a", "b", "ab", "Cd", " ", "  ", ", ", "\n", "\t", "12", "-", "it's")
	case "text":
		return d.text(9, "a", "b", "bb", "É", "é", "東", "🙂", " ", ", ", ". ", "\n", "\r\n", "\t", "7", "-", `"`, "+/")
	case "letters":
		return d.text(9, "a", "a", "b", "b", "A", "c", "1", " ", "\n")
	case "prose":
		return d.text(14, "a ", "the ", "café ", "well-known ", "so--then ", "x-1 ", "extraordinarily ", "  ", "end.\n")
	case "path":
		return `"a" + ` + d.text(5, "/", "/", "b", "..", ".", ".txt", "/.rc")
	case "url":
		return d.pick(`"https://Host.example"`, `"http://u:p@[::1]:80"`, `"//h:81"`, `"ftp://h"`) + " + " +
			d.text(5, "/a", "/b/", "/..", "/c;p", "?k=1&k=%C3%A9+x&e=", "#f", "/%2z")
	case "pattern":
		return d.pick("", "", `"^" + `) + `"` + d.expression(2) + d.pick("", "", "", "", "$", "(", "**") + `"`
	case "ints", "floats", "words", "pairs":
		item := map[string]string{"ints": "<small>", "floats": "<float>", "words": "<word>", "pairs": "(<part>, <small>)"}[name]
		return "[" + d.run(7, item+", ") + "]"
	case "dict":
		return "dict(<pairs>)"
	case "any":
		return d.pick("None", "<number>", "<text>", "<dict>", "<ints>", "(<any>, <any>)", `{"k": <any>, "b": []}`)
	case "zone":
		return d.pick("UTC", "timezone(timedelta(hours=<small>, minutes=30))", `zoneinfo.ZoneInfo("Europe/Paris")`, `zoneinfo.ZoneInfo("America/New_York")`)
	case "date":
		return "date(2020 + <count>, 1 + <count>, <positive>)"
	case "datetime": // some of these days have a change of the clocks
		return "datetime(" + d.pick("2024, 3, 31", "2024, 10, 27", "2024, 11, 3", "2024, 3, 10", "1999, 12, 31", "2021, 1, <positive>") +
			d.pick(", <count> % 4, 30", ", <positive>, 5, 9, 1200") + d.pick("", ", tzinfo=<zone>", ", tzinfo=<zone>") + ")"
	case "delta":
		return "timedelta(" + d.pick("<small>", "hours=<float> % 999", "weeks=<small>, seconds=<small>", "minutes=<small>, milliseconds=<count>") + ")"
	}
	return ""
}

// expression draws a regular expression.
func (d drawer) expression(depth int) (text string) {
	for range 1 + d.IntN(3) {
		repeat := d.pick("", "", "", "*", "+", "?", "*?", "+?", "{2}", "{1,2}")
		switch kind := d.IntN(8); {
		case kind == 0:
			text += d.pick(`\\b`, "(?<=a)", "(?<!b)", "(?=b)", "(?!a)")
		case kind <= 2 && depth > 0:
			text += d.pick("(", "(?:") + d.pick("a", "b", ".") + d.expression(depth-1) + d.pick("", "|b"+d.expression(depth-1)) + ")" + repeat
		default:
			text += d.pick("a", "b", ".", "[ab]", "[^a]", `\\w`, `\\s`, `\\d`) + repeat
		}
	}
	return text
}
