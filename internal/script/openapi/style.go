package openapi

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// escape leaves only the characters that mean nothing in any part of a URL.
func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

func verbatim(text string) string { return text }

// asText writes a list or an object, for which no style has a form, as JSON.
func asText(v value.Value) string {
	if kind := v.Kind(); kind == value.KindList || kind == value.KindDict {
		return asJSON(v)
	}
	return scalar(v)
}

// pieces returns a value's items, each quoted. A member of an object is one
// piece, name=value, when it is exploded, and else two.
func (a argument) pieces(v value.Value, quote func(string) string) (all []string) {
	if a.mediaType != "" && IsJSON(a.mediaType) {
		return []string{quote(asJSON(v))}
	}
	switch v := v.(type) {
	case value.List:
		for _, item := range v {
			all = append(all, quote(asText(item)))
		}
	case value.Dict:
		for _, f := range v {
			if name, text := quote(f.Key), quote(asText(f.Value)); a.explode {
				all = append(all, name+"="+text)
			} else {
				all = append(all, name, text)
			}
		}
	default:
		all = []string{quote(asText(v))}
	}
	return all
}

func (a argument) separator(quote func(string) string) string {
	if odd := map[string]string{"spaceDelimited": " ", "tabDelimited": "\t", "pipeDelimited": "|"}[a.style]; odd != "" {
		return quote(odd)
	}
	return ","
}

// inline writes a value for a path or a header.
func (a argument) inline(v value.Value, quote func(string) string) string {
	switch {
	case a.style == "matrix" && v == value.String(""):
		return ";" + quote(a.wireName)
	case a.style == "matrix":
		return ";" + strings.Join(a.pairs(v), ";")
	case a.style == "label" && a.explode:
		return "." + strings.Join(a.pieces(v, quote), ".")
	case a.style == "label":
		return "." + strings.Join(a.pieces(v, quote), ",")
	}
	return strings.Join(a.pieces(v, quote), a.separator(quote))
}

// pairs writes a value as name=value, escaped, for a query, a form or a cookie.
func (a argument) pairs(v value.Value) []string {
	name := escape(a.wireName)
	if a.style == "deepObject" && !IsJSON(a.mediaType) {
		return nested(name, v)
	}
	if a.style == "" { // an object in a form
		return []string{name + "=" + escape(asText(v))}
	}
	pieces := a.pieces(v, escape)
	switch {
	case !a.explode:
		return []string{name + "=" + strings.Join(pieces, a.separator(escape))}
	case v.Kind() == value.KindDict && !IsJSON(a.mediaType):
		return pieces
	}
	for i, piece := range pieces {
		pieces[i] = name + "=" + piece
	}
	return pieces
}

// nested writes name[key]=value. OpenAPI defines one level; for more, and for
// lists, this is the form that the APIs which have them take.
func nested(name string, v value.Value) (pairs []string) {
	switch v := v.(type) {
	case value.Dict:
		for _, f := range v {
			pairs = append(pairs, nested(name+escape("["+f.Key+"]"), f.Value)...)
		}
	case value.List:
		for i, item := range v {
			pairs = append(pairs, nested(name+escape(fmt.Sprintf("[%d]", i)), item)...)
		}
	default:
		pairs = []string{name + "=" + escape(asText(v))}
	}
	return pairs
}
