package http

import (
	"cmp"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/rawjson"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

type response struct {
	status int
	header http.Header
	url    *url.URL
	body   string

	decodeOnce sync.Once
	decoded    string
}

func responseType() *builtin.Type {
	exact := builtin.Attribute("bytes", "bytes", "the body, not decoded", func(r *response) value.Value { return value.Bytes(r.body) })
	exact.Hidden = true
	return &builtin.Type{
		Name: "http.Response",
		Doc:  "A server's answer. Its body is empty if `save_to`, `on_line` or `on_event` took it.",
		Attrs: []builtin.Attr{
			builtin.Attribute("status", "int", "such as 200", func(r *response) value.Value { return value.Int(r.status) }),
			builtin.Attribute("ok", "bool", "whether the status is from 200 to 299", func(r *response) value.Value { return value.Bool(isOK(r.status)) }),
			builtin.Attribute("headers", "dict[str, str]", "by name in lower case; a repeated header is joined with commas", (*response).headers),
			builtin.Attribute("text", "str", "the body, decoded by its charset", func(r *response) value.Value { return value.String(r.text()) }),
			exact,
			builtin.Attribute("url", "str", "where it came from, after any redirects", func(r *response) value.Value { return value.String(r.url.String()) }),
		},
		Methods: []*builtin.Func{
			builtin.Method("json", "any", "Decodes the body as JSON, whatever the status.", (*response).json),
		},
	}
}

func isOK(status int) bool { return status/100 == 2 }

func (r *response) headers() value.Value {
	headers := make(value.Dict, 0, len(r.header))
	for _, name := range slices.Sorted(maps.Keys(r.header)) {
		headers = append(headers, value.F(strings.ToLower(name), value.String(textfile.DecodeString(strings.Join(r.header[name], ", ")))))
	}
	return headers
}

func (r *response) text() string {
	r.decodeOnce.Do(func() { r.decoded = decode(r.body, r.header.Get("Content-Type")) })
	return r.decoded
}

// decode believes a byte order mark, then the header, then valid UTF-8, then
// what an HTML or XML document says of itself.
func decode(body, contentType string) string {
	_, params, _ := mime.ParseMediaType(contentType) // a broken header names no charset
	encoding, name := charset.Lookup(params["charset"])
	if encoding == nil && !utf8.ValidString(body) {
		start := body[:min(len(body), 1024)]
		if encoding, name = charset.Lookup(xmlEncoding(start)); encoding == nil {
			if encoding, name, _ = charset.DetermineEncoding([]byte(start), ""); name == "windows-1252" {
				encoding = nil // only its guess
			}
		}
	}
	if encoding != nil && name != "utf-8" && textfile.Mark(body) == "" {
		if text, err := encoding.NewDecoder().String(body); err == nil {
			return text
		}
	}
	return textfile.DecodeString(body)
}

func xmlEncoding(start string) string {
	declaration, _, _ := strings.Cut(start, "?>")
	_, rest, _ := strings.Cut(declaration, "encoding=")
	if words := strings.Fields(rest); strings.HasPrefix(start, "<?xml") && len(words) > 0 {
		return strings.Trim(words[0], `"'`)
	}
	return ""
}

func (r *response) json(*builtin.Call, struct{}) (value.Value, error) {
	text := []byte(r.text())
	scanner := rawjson.Scan(text)
	_, err := scanner.Skip()
	if err == nil {
		err = scanner.End()
	}
	if err != nil {
		return nil, fmt.Errorf("the response from %s is not JSON (status %d, %s, %d bytes): %w\ncheck .ok first, or read .text",
			origin(r.url), r.status, cmp.Or(r.header.Get("Content-Type"), "no content type"), len(r.body), err)
	}
	return value.JSON(text), nil
}
