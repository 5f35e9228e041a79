// Package uripattern reads the variables of an RFC 6570 template out of a URI.
package uripattern

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// A Template is safe for concurrent use.
type Template struct {
	raw     string
	names   []string
	pattern func() *pattern
}

// New takes a template that is known to be valid, and the names of its variables.
func New(raw string, names []string) *Template {
	return &Template{raw, names, sync.OnceValue(func() *pattern { return compilePattern(raw) })}
}

// Match returns the values of the template's variables in uri, or nil. People
// and models fill in a template without percent-encoding, and give a query in
// any order, so a URI that does not fit as it is gets a second try.
func (t *Template) Match(uri string) map[string][]string {
	start, shape, _ := strings.Cut(t.raw, "{")
	rest, ok := strings.CutPrefix(uri, start)
	if !ok {
		return nil
	}
	if values := t.pattern().match(uri); values != nil {
		return values
	}
	return t.pattern().match(start + orderQuery(encodeValues(rest, "{"+shape), t.names))
}

// encodeValues percent-encodes each byte that can only be part of a value.
func encodeValues(text, shape string) string {
	kept := "-._~/?#{}" // with braces, it is a template that nobody filled in
	for part := range strings.SplitSeq(shape[1:], "{") {
		expression, literal, _ := strings.Cut(part, "}")
		if kept += literal; strings.ContainsAny(expression, "?&;") {
			kept += "&;="
		}
		if strings.ContainsAny(expression, ",*") {
			kept += ","
		}
	}
	isHex := func(i int) bool { return i < len(text) && strings.IndexByte("0123456789abcdefABCDEF", text[i]) >= 0 }
	var out strings.Builder
	for i, b := range []byte(text) {
		isPlain := 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9'
		if isPlain || strings.IndexByte(kept, b) >= 0 || b == '%' && isHex(i+1) && isHex(i+2) {
			out.WriteByte(b)
		} else {
			fmt.Fprintf(&out, "%%%02X", b)
		}
	}
	return out.String()
}

// orderQuery puts the pairs of a query in the order of names.
func orderQuery(text string, names []string) string {
	path, query, ok := strings.Cut(text, "?")
	if !ok {
		return text
	}
	place := func(pair string) int {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Index(names, name)
	}
	pairs := strings.Split(query, "&")
	slices.SortStableFunc(pairs, func(a, b string) int { return place(a) - place(b) })
	return path + "?" + strings.Join(pairs, "&")
}

// Separator returns what the parts of a variable were split at.
func (t *Template) Separator(name string) string {
	for _, operator := range []string{"/", "."} {
		if strings.Contains(t.raw, "{"+operator+name+"*}") {
			return operator
		}
	}
	return ","
}
