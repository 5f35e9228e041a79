package textfile

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// alphabets holds the letters beyond ASCII of each language that Windows-1252 serves.
// A word in another encoding, read as Windows-1252, tends to mix them.
var alphabets = [...]string{
	"àâæçéèêëîïôœùûüÿ", // French
	"äöüßé",            // German
	"áéíóúüñ",          // Spanish
	"áâãàçéêíóôõúü",    // Portuguese
	"àèéìòóù",          // Italian
	"àçéèíïóòúü",       // Catalan
	"æøåé",             // Danish and Norwegian
	"äöåéõüšž",         // Swedish, Finnish and Estonian
	"áðéíóúýþæö",       // Icelandic
}

// unlikelyWord returns a word of data, and its offset, if too many of those with
// bytes beyond ASCII make no sense as Windows-1252.
func unlikelyWord(data string) (word string, offset int) {
	const sampledWords, longestWord = 2000, 40
	inWord := func(c byte) bool { return c >= utf8.RuneSelf || 'a' <= c|0x20 && c|0x20 <= 'z' }
	words, unlikely := 0, 0
	for i := 0; i < len(data) && words < sampledWords; i++ {
		if data[i] < utf8.RuneSelf {
			continue
		}
		start, end := i, i
		for start > 0 && i-start < longestWord/2 && inWord(data[start-1]) {
			start--
		}
		for end < len(data) && end-start < longestWord && inWord(data[end]) {
			end++
		}
		if words++; !isWestern([]rune(fromWindows1252(data[start:end], false))) {
			if unlikely++; word == "" {
				word, offset = data[start:end], start
			}
		}
		i = end - 1
	}
	if unlikely*8 <= words {
		return "", 0
	}
	return word, offset
}

func isWestern(word []rune) bool {
	var accented []rune
	run := 0 // of different characters beyond ASCII
	for i, r := range word {
		if r < utf8.RuneSelf {
			run = 0
			continue
		}
		if r != '\u00a0' && (i == 0 || r != word[i-1]) {
			run++
		}
		before, after := ' ', ' '
		if i > 0 {
			before = word[i-1]
		}
		if i+1 < len(word) {
			after = word[i+1]
		}
		if run > 3 || !fitsBetween(before, r, after) {
			return false
		}
		if isLetter(r) {
			accented = append(accented, unicode.ToLower(r))
		}
	}
	if len(accented) > 1 && !slices.ContainsFunc(word, func(r rune) bool { return r < utf8.RuneSelf }) && !strings.ContainsRune("áþ", accented[0]) {
		return false // Icelandic has a few such words
	}
	return slices.ContainsFunc(alphabets[:], func(alphabet string) bool {
		return !slices.ContainsFunc(accented, func(r rune) bool { return !strings.ContainsRune(alphabet, r) })
	})
}

func isLetter(r rune) bool { return unicode.IsLetter(r) && !strings.ContainsRune("ªºµƒˆ", r) }

// fitsBetween reports whether people write r with these neighbours.
func fitsBetween(before, r, after rune) bool {
	switch {
	case r == utf8.RuneError || unicode.IsControl(r):
		return false
	case isLetter(r) && unicode.IsUpper(r) && unicode.IsLower(before) && !unicode.IsLower(after):
		return false
	case r == 'Ž' || r == 'Ÿ' || r == 'Š': // a Mac's é, ü and ä
		return !unicode.IsLower(before)
	case r == 'ì': // Italian has it only at the end
		return !isLetter(after)
	case r == 'þ': // and Icelandic this at the start
		return !isLetter(before)
	case isLetter(r):
		return true
	case strings.ContainsRune("ƒˆ˜¨¯¸", r):
		return !isLetter(before) && !isLetter(after)
	case strings.ContainsRune("‚„¿¡£¥¼½¾±", r): // these come before a word or a number
		return !isLetter(before)
	}
	return !isLetter(before) || !isLetter(after) || strings.ContainsRune("’‘´–—…·•×°®™µ\u00a0\u00ad", r)
}
