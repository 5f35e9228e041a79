package exec

import "unicode"

// likelier returns the reading of some bytes that looks more like words, or the first.
func likelier(first, second string) string {
	if first != second && oddness(second) < oddness(first) {
		return second
	}
	return first
}

// oddness counts what the wrong code page does to words.
func oddness(text string) (count int) {
	var older, last rune
	for _, r := range text {
		switch {
		case r <= unicode.MaxASCII && last <= unicode.MaxASCII:
		case unicode.IsControl(r) && r > unicode.MaxASCII:
			count += 3
		case hasCase(r) && hasCase(last):
			if unicode.IsLower(last) && unicode.IsUpper(r) || isLatin(last) != isLatin(r) || r == last && r == older {
				count += 3
			} else if unicode.IsUpper(older) && unicode.IsUpper(last) && unicode.IsLower(r) {
				count++
			}
		case hasCase(last) && r > unicode.MaxASCII, hasCase(r) && last > unicode.MaxASCII:
			count++ // a sign that touches a letter
		}
		older, last = last, r
	}
	return count
}

func hasCase(r rune) bool { return unicode.IsLower(r) || unicode.IsUpper(r) }
func isLatin(r rune) bool { return unicode.Is(unicode.Latin, r) }
