package xlsx

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
)

// The format writes a character that XML lacks as _x001B_. Some programs write an emoji as two of these.
var escapedCharacters = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(_x[0-9A-Fa-f]{4}_)+`) })

func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacters().ReplaceAllStringFunc(text, func(escapes string) string {
		var units []uint16
		for ; escapes != ""; escapes = escapes[len("_x001B_"):] {
			unit, _ := strconv.ParseUint(escapes[2:6], 16, 16) // the pattern has checked it
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}

// escape makes text safe in an element or a quoted attribute.
func escape(text string) string {
	var out strings.Builder
	for i, r := range text {
		switch {
		case document.NotInXML(r), strings.HasPrefix(text[i:], "_x") && startsWithHex(text[i+2:]):
			fmt.Fprintf(&out, "_x%04X_", r)
		case strings.ContainsRune("&<>\"\r", r):
			fmt.Fprintf(&out, "&#%d;", r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func startsWithHex(text string) bool {
	return len(text) >= 4 && strings.Trim(text[:4], "0123456789ABCDEFabcdef") == ""
}

// The size of a sheet in Excel.
const mostRows, mostColumns = 1 << 20, 1 << 14

// cellName returns "B3" for column 1 of line 3.
func cellName(column, line int) string {
	letters := ""
	for n := column + 1; n > 0; n = (n - 1) / 26 {
		letters = string(rune('A'+(n-1)%26)) + letters
	}
	return letters + strconv.Itoa(line)
}

// columnOf is the reverse of cellName. It returns -1 for what is no column.
func columnOf(name string) int {
	n := 0
	for _, letter := range strings.ToUpper(strings.TrimRight(name, "0123456789")) {
		if n = n*26 + int(letter-'A') + 1; letter < 'A' || letter > 'Z' || n > mostColumns {
			return -1
		}
	}
	return n - 1
}
