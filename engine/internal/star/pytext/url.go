package pytext

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// URLParse returns the module urllib.parse.
func URLParse() *pyval.Module {
	return pyval.NewModule("urllib.parse", nil, pyval.Defs{
		"quote(string, safe=)":                           func(a pyval.Args) starlark.Value { return starlark.String(quote(a.Data(0), a.StrOr(1, "/"))) },
		"quote_plus(string, safe=)":                      func(a pyval.Args) starlark.Value { return starlark.String(quotePlus(a.Data(0), a.StrOr(1, ""))) },
		"unquote(string)":                                func(a pyval.Args) starlark.Value { return unquote(a.Data(0)) },
		"unquote_plus(string)":                           func(a pyval.Args) starlark.Value { return unquotePlus(a.Data(0)) },
		"urlencode(query, doseq=, safe=, *, quote_via=)": encodeQuery,
		"parse_qsl(qs, keep_blank_values=)":              func(a pyval.Args) starlark.Value { return starlark.NewList(queryPairs(a)) },
		"parse_qs(qs, keep_blank_values=)": func(a pyval.Args) starlark.Value {
			d := new(starlark.Dict)
			for _, item := range queryPairs(a) {
				pair := item.(starlark.Tuple)
				pyval.Check(pycore.CallMethod(a.T, d, "setdefault", pair[0], new(starlark.List)).(*starlark.List).Append(pair[1]))
			}
			return d
		},
		"urlsplit(url)":      func(a pyval.Args) starlark.Value { return splitURL(a.Str(0)).value(false) },
		"urlparse(url)":      func(a pyval.Args) starlark.Value { return splitURL(a.Str(0)).value(true) },
		"urlunsplit(parts)":  func(a pyval.Args) starlark.Value { return starlark.String(urlOf(a.Items(0), 5).String()) },
		"urlunparse(parts)":  func(a pyval.Args) starlark.Value { return starlark.String(urlOf(a.Items(0), 6).String()) },
		"urljoin(base, url)": func(a pyval.Args) starlark.Value { return starlark.String(joinURL(a.Str(0), a.Str(1))) },
	})
}

func quote(text, safe string) string {
	var out []byte
	for _, c := range []byte(text) {
		if c < utf8.RuneSelf && (strings.IndexByte(letters+digits+"_.-~", c) >= 0 || strings.IndexByte(safe, c) >= 0) {
			out = append(out, c)
		} else {
			out = append(out, '%', (digits + uppercase)[c>>4], (digits + uppercase)[c&15])
		}
	}
	return string(out)
}

func quotePlus(text, safe string) string     { return strings.ReplaceAll(quote(text, safe+" "), " ", "+") }
func unquotePlus(text string) starlark.Value { return unquote(strings.ReplaceAll(text, "+", " ")) }

func unquote(text string) starlark.Value {
	var out []byte
	for i := 0; i < len(text); i++ {
		if out = append(out, text[i]); text[i] == '%' && i+2 < len(text) {
			if c, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				out[len(out)-1], i = byte(c), i+2
			}
		}
	}
	return pycore.Decode(string(out), "utf-8", "replace")
}

func encodeQuery(a pyval.Args) starlark.Value {
	encode := func(v starlark.Value) string {
		text := pyval.Str(v)
		if data, ok := v.(starlark.Bytes); ok {
			text = string(data)
		}
		if a.Given(3) != nil {
			return pyval.Str(a.Call(a.Get(3), starlark.String(text), starlark.String(a.StrOr(2, ""))))
		}
		return quotePlus(text, a.StrOr(2, ""))
	}
	pairs := a.Iterable(0)
	if d, ok := pyval.Plain(pairs).(*starlark.Dict); ok {
		pairs = pycore.CallMethod(a.T, d, "items")
	}
	var fields []string
	for item := range a.All(pairs) {
		pair := pyval.Must(pyval.Items(a.T, item))
		if len(pair) != 2 {
			a.Mismatch(0, "a dict or a list of pairs")
		}
		values, several := pair[1].(starlark.Sequence)
		if !several || !a.Flag(1, false) {
			values = starlark.Tuple{pair[1]}
		}
		for v := range a.All(values) {
			fields = append(fields, encode(pair[0])+"="+encode(v))
		}
	}
	return starlark.String(strings.Join(fields, "&"))
}

func queryPairs(a pyval.Args) (pairs []starlark.Value) {
	for field := range strings.SplitSeq(a.Str(0), "&") {
		if name, text, _ := strings.Cut(field, "="); text != "" || field != "" && a.Flag(1, false) {
			pairs = append(pairs, starlark.Tuple{unquotePlus(name), unquotePlus(text)})
		}
	}
	return pairs
}
