package content

import (
	"cmp"
	"net/http"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Sniff returns the MIME type that data starts like.
func Sniff(data string) string {
	head := data[:min(len(data), 512)]
	found, _, _ := strings.Cut(http.DetectContentType([]byte(head)), ";")
	switch {
	case found == "audio/wave":
		return "audio/wav"
	case found == "application/ogg":
		return "audio/ogg"
	case strings.HasPrefix(head, "fLaC"):
		return "audio/flac"
	case strings.HasPrefix(head, "\xff\xfb"), strings.HasPrefix(head, "\xff\xf3"), strings.HasPrefix(head, "\xff\xf2"):
		return "audio/mpeg"
	case strings.HasPrefix(found, "text/") && found != "text/html" && strings.Contains(head, "<svg"):
		return "image/svg+xml"
	}
	return found
}

// Contents returns v as the contents of the resource at uri: text, binary data,
// or any other value as JSON. mimeType may be "".
func (e Encoder) Contents(uri string, v value.Value, mimeType string) (Block, error) {
	b := Block{Type: Embed, URI: uri}
	if v.Kind() != value.KindString && v.Kind() != value.KindBytes {
		text, err := e.appendJSON(nil, v)
		b.Data, b.MIMEType = string(text), cmp.Or(mimeType, "application/json")
		return b, err
	}
	data, err := builtin.AsData(v)
	b.Data = string(data)
	// Lua has no bytes, so a string is binary when its type or its content says so.
	b.Binary = v.Kind() == value.KindBytes || isBinaryType(mimeType) || !utf8.ValidString(b.Data) ||
		mimeType == "" && strings.Contains(b.Data, "\x00")
	if b.MIMEType = cmp.Or(mimeType, "text/plain"); b.Binary && mimeType == "" {
		if b.MIMEType = Sniff(b.Data); b.MIMEType == "application/zip" {
			b.MIMEType = zipType(uri)
		}
	}
	return b, err
}

// zipType tells an office document from the zip file that it is stored as.
func zipType(uri string) string {
	const office = "application/vnd.openxmlformats-officedocument."
	switch strings.ToLower(path.Ext(uri)) {
	case ".xlsx":
		return office + "spreadsheetml.sheet"
	case ".docx":
		return office + "wordprocessingml.document"
	case ".pptx":
		return office + "presentationml.presentation"
	}
	return "application/zip"
}

func isBinaryType(mimeType string) bool {
	family, subtype, _ := strings.Cut(mimeType, "/")
	switch family {
	case "image", "audio", "video", "font":
		return !strings.Contains(subtype, "+xml")
	}
	return subtype == "octet-stream" || subtype == "pdf" || subtype == "zip" || subtype == "gzip"
}
