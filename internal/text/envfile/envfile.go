// Package envfile reads files of NAME=value lines.
package envfile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// IsName reports whether text is a variable's name on every system.
func IsName(text string) bool {
	const digits = "0123456789"
	return text != "" && !strings.Contains(digits, text[:1]) &&
		strings.Trim(text, digits+"_ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz") == ""
}

// Parse returns the variables of a file. Nothing is expanded, since a password
// may hold a $. An error gives a line's number and never its text.
func Parse(data []byte) (map[string]string, error) {
	all := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(textfile.Decode(data))
	variables := map[string]string{}
	for text := strings.TrimSpace(all); text != ""; text = strings.TrimSpace(text) {
		if text[0] == '#' {
			_, text, _ = strings.Cut(text, "\n")
			continue
		}
		name, value, rest, err := assignment(text)
		if err != nil {
			before := all[:strings.LastIndex(all, text)]
			return nil, fmt.Errorf("line %d: %w", 1+strings.Count(before, "\n"), err)
		}
		variables[name], text = value, rest
	}
	return variables, nil
}

func assignment(text string) (name, value, rest string, err error) {
	name, text, ok := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(text, "export "), "export\t"), "=")
	if name = strings.Trim(name, " \t"); !ok || !IsName(name) {
		return "", "", "", errors.New("want NAME=value; put quotes around a value of several lines")
	}
	if start := strings.TrimLeft(text, " \t"); strings.HasPrefix(start, `"`) || strings.HasPrefix(start, "'") {
		if value, text, ok = quoted(start); !ok {
			return "", "", "", errors.New("the value's quote is never closed")
		}
		if text, rest, _ = strings.Cut(text, "\n"); withoutComment(" "+text) != "" {
			return "", "", "", errors.New("there is more after the value's closing quote")
		}
	} else {
		text, rest, _ = strings.Cut(text, "\n")
		value = withoutComment(text)
	}
	if strings.Contains(value, "\x00") {
		return "", "", "", errors.New("a value cannot hold a NUL character")
	}
	return name, value, rest, nil
}

// withoutComment keeps a # that is inside a word.
func withoutComment(text string) string {
	text, _, _ = strings.Cut(text, " #")
	text, _, _ = strings.Cut(text, "\t#")
	return strings.TrimSpace(text)
}

// isWindowsPath reports whether text starts as a path does whose backslashes are not doubled.
func isWindowsPath(text string) bool {
	if share, ok := strings.CutPrefix(text, `\\`); ok {
		server, rest, found := strings.Cut(share, `\`)
		return found && server != "" && !strings.ContainsAny(server, "\" \n") && !strings.HasPrefix(rest, `\`)
	}
	for _, start := range []string{`.\`, `..\`, `~\`, text[:min(1, len(text))] + `:\`} {
		if rest, ok := strings.CutPrefix(text, start); ok {
			return !strings.HasPrefix(rest, `\`)
		}
	}
	return false
}

// quoted knows \n, \r\n, \" and \\ inside double quotes, but not in a Windows path such as "C:\new".
func quoted(text string) (value, rest string, closed bool) {
	quote, text := text[0], text[1:]
	if quote == '\'' || isWindowsPath(text) {
		return strings.Cut(text, string(quote))
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == quote:
			return out.String(), text[i+1:], true
		case strings.HasPrefix(text[i:], `\r\n`):
			out.WriteByte('\r')
			i++
		case strings.HasPrefix(text[i:], `\n`):
			out.WriteByte('\n')
			i++
		case strings.HasPrefix(text[i:], `\"`), strings.HasPrefix(text[i:], `\\`):
			i++
			fallthrough
		default:
			out.WriteByte(text[i])
		}
	}
	return "", "", false
}
