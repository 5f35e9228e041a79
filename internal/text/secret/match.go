package secret

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// A finding is what starts a text.
type finding struct {
	size  int // of the longest secret, or 0
	label string
	open  bool // the text ends in what may become a secret
}

func (t *table) longest(text string, cutShort bool) (found finding) {
	for _, f := range t[text[0]] {
		size, matched := len(f.text), len(f.text)
		if !strings.HasPrefix(text, f.text) {
			size, matched = matchEscaped(text, f.text)
		}
		if rest := text[size:]; matched < len(f.text) {
			found.open = found.open || strings.HasPrefix(f.text, text) || rest == "" || isPartOfEscape(rest)
			if !cutShort || matched < limits.SecretPieceBytes || !startsWithCut(rest) {
				continue
			}
		}
		if size > found.size {
			found.size, found.label = size, f.label
		}
	}
	return found
}

func startsWithCut(rest string) bool {
	return strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "...") || strings.HasPrefix(rest, "…")
}

func isPartOfEscape(rest string) bool {
	const longest = len(`\ud83d\ude00`)
	return len(rest) < longest && (rest[0] == '%' || rest[0] == '\\') && strings.Trim(rest, `%\u0123456789abcdefABCDEF`) == ""
}

// matchEscaped returns how many bytes of text spell how many of secret. Encoders
// differ in what they escape, so each character may be escaped or not.
func matchEscaped(text, secret string) (size, matched int) {
	for size < len(text) && matched < len(secret) {
		plain, length := unescape(text[size:])
		switch {
		case length > 0 && strings.HasPrefix(secret[matched:], plain):
			size, matched = size+length, matched+len(plain)
		case text[size] == secret[matched], text[size] == '+' && secret[matched] == ' ':
			size, matched = size+1, matched+1
		default:
			return size, matched
		}
	}
	return size, matched
}

// unescape reads the escape of a URL or of JSON that starts text. length is 0 if there is none.
func unescape(text string) (plain string, length int) {
	switch {
	case text[0] == '%':
		if b, ok := hexAt(text, 1, 2); ok {
			if again, ok := hexAt(text, 3, 2); ok && b == '%' && !isAlphanumeric(again) {
				return string([]byte{byte(again)}), 5 // a URL inside a URL
			}
			return string([]byte{byte(b)}), 3
		}
	case strings.HasPrefix(text, `\u`):
		if r, ok := hexAt(text, 2, 4); ok {
			if low, _ := hexAt(text, 8, 4); utf16.DecodeRune(r, low) != utf8.RuneError {
				return string(utf16.DecodeRune(r, low)), 12
			}
			return string(r), 6
		}
	case text[0] == '\\' && len(text) > 1:
		if i := strings.IndexByte(`"'\/nrt`, text[1]); i >= 0 {
			return "\"'\\/\n\r\t"[i : i+1], 2
		}
	}
	return "", 0
}

func isAlphanumeric(r rune) bool { return r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' }

func hexAt(text string, start, digits int) (rune, bool) {
	if len(text) < start+digits || strings.Trim(text[start:start+digits], "0123456789abcdefABCDEF") != "" {
		return 0, false
	}
	n, err := strconv.ParseUint(text[start:start+digits], 16, 16)
	return rune(n), err == nil
}
