package port

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/format"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// literal returns text as a Go string. Several lines stay lines where they can,
// which is not if one starts with //: go generate would run it, even in a string.
func literal(text string) string {
	if strings.Contains(text, "\n") && !strings.Contains(text, "\n//") && !strings.Contains(text, "`") && text == visible(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

// literals returns texts as a Go slice, or "" for none.
func literals(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.Quote(text)
	}
	return "[]string{" + strings.Join(quoted, ", ") + "}"
}

// invisible reports whether r would break Go source, or hide in it.
func invisible(r rune) bool { return !unicode.IsGraphic(r) && r != '\n' && r != '\t' }

// visible writes out invisible characters as escapes.
func visible(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if invisible(r) {
			shown.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

// schemaLiteral returns a schema as a readable json.RawMessage.
func schemaLiteral(schema []byte) string { return "json.RawMessage(" + jsonLiteral(schema) + ")" }

// jsonLiteral returns JSON as a readable Go string.
func jsonLiteral(compact []byte) string {
	var indented bytes.Buffer
	_ = json.Indent(&indented, compact, "\t\t", "\t") // a catalog's JSON is sound
	var text strings.Builder
	for _, r := range indented.String() {
		// These can only be inside a JSON string, where an escape means the same.
		if r == '`' || invisible(r) && utf8.RuneLen(r) < utf8.UTFMax {
			fmt.Fprintf(&text, `\u%04x`, r)
		} else {
			text.WriteRune(r)
		}
	}
	return "`" + text.String() + "`"
}

// comment returns text as // lines.
func comment(text string) string { return commentLines(" ", text) }

// codeComment returns source code as // lines that gofmt leaves alone.
func codeComment(text string) string { return commentLines("\t", text) }

func commentLines(indent, text string) string {
	var lines strings.Builder
	for line := range strings.Lines(visible(strings.ReplaceAll(text, "\r\n", "\n"))) {
		// gofmt and vet would take these for build constraints.
		if start := strings.TrimSpace(line); strings.HasPrefix(start, "+build") || strings.HasPrefix(start, "go:") {
			line = strings.Replace(line, start, `\`+start, 1)
		}
		lines.WriteString(strings.TrimRightFunc("//"+indent+line, unicode.IsSpace) + "\n")
	}
	return lines.String()
}

// gofmt formats twice, since a doc comment may not settle in one pass.
func gofmt(source string) (string, error) {
	once, err := format.Source([]byte(source))
	if err != nil {
		return "", fmt.Errorf("a fault in mcpscript made Go that does not parse: %w", err)
	}
	twice, err := format.Source(once)
	return string(twice), err
}
