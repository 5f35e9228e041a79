package secret

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// escapeStarts are the bytes that an escape can start with.
const escapeStarts = `%&\+`

// A finding is what starts a text.
type finding struct {
	size  int // of the longest secret, or 0
	label string
	open  bool // the text ends in what may become a secret
}

func (t *table) longest(text string, cutShort bool) (found finding) {
	for _, f := range t[text[0]] {
		size, matched, open := match(text, f.text)
		found.open = found.open || open
		isCut := cutShort && matched >= limits.SecretPieceBytes && startsWithCut(text[size:])
		if (matched == len(f.text) || isCut) && size > found.size {
			found.size, found.label = size, f.label
		}
	}
	return found
}

func startsWithCut(rest string) bool {
	return strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "...") || strings.HasPrefix(rest, "…")
}

// match returns how many bytes of text spell how many of secret, and whether more
// text could spell more. Encoders differ in what they escape, so each character
// may be escaped or not. Where that leaves several readings, it follows them all.
func match(text, secret string) (size, matched int, open bool) {
	var room [2][4]int
	ends, next := room[0][:1], room[1][:0]
	for matched < len(secret) {
		_, width := utf8.DecodeRuneInString(secret[matched:])
		char := secret[matched : matched+width]
		for _, at := range ends {
			rest := text[at:]
			if strings.HasPrefix(rest, char) {
				next = append(next, at+width)
			} else if strings.HasPrefix(char, rest) {
				open = true
			}
			if rest == "" || strings.IndexByte(escapeStarts, rest[0]) < 0 {
				continue
			}
			for _, escape := range escapesOf(char) {
				switch n := min(len(rest), len(escape)); {
				case escape[0] != rest[0] || !strings.EqualFold(rest[:n], escape[:n]):
				case n < len(escape):
					open = true
				default:
					next = append(next, at+n)
				}
			}
		}
		if len(next) == 0 {
			break
		}
		slices.Sort(next)
		ends, next, matched = slices.Compact(next), ends[:0], matched+width
	}
	return ends[len(ends)-1], matched, open
}

var asciiEscapes = sync.OnceValue(func() *[utf8.RuneSelf][]string {
	all := new([utf8.RuneSelf][]string)
	for c := range all {
		all[c] = makeEscapes(string(rune(c)))
	}
	return all
})

func escapesOf(char string) []string {
	if char[0] < utf8.RuneSelf {
		return asciiEscapes()[char[0]]
	}
	return makeEscapes(char)
}

// makeEscapes returns how a URL, JSON and HTML write a character, and how a URL
// inside a URL and JSON inside JSON do.
func makeEscapes(char string) []string {
	r, _ := utf8.DecodeRuneInString(char)
	var inURL, inJSON string
	for _, b := range []byte(char) {
		inURL += fmt.Sprintf("%%%02x", b)
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		inJSON += fmt.Sprintf(`\u%04x`, unit)
	}
	escapes := []string{
		inURL, strings.ReplaceAll(inURL, "%", "%25"), inJSON, strings.ReplaceAll(inJSON, `\`, `\\`),
		fmt.Sprintf("&#%d;", r), fmt.Sprintf("&#0%d;", r), fmt.Sprintf("&#x%x;", r),
	}
	if r <= 0xff { // as Python's ascii and repr write it
		escapes = append(escapes, fmt.Sprintf(`\x%02x`, r))
	}
	if i := strings.IndexRune("\"'\\/\n\r\t", r); i >= 0 {
		letter := `"'\/nrt`[i : i+1]
		escapes = append(escapes, `\`+letter, `\\`+letter, `\\\`+letter)
	}
	if i := strings.IndexRune(`&<>"'`, r); i >= 0 {
		escapes = append(escapes, []string{"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"}[i])
	}
	if r == ' ' {
		escapes = append(escapes, "+", "%2b")
	}
	return escapes
}
