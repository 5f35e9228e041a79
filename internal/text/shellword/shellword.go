// Package shellword writes the words of commands that a person will paste.
package shellword

import (
	"runtime"
	"strings"
	"unicode"
)

// Quote returns text as one word, in which a shell runs and expands nothing.
func Quote(text string) string {
	if text != "" && !strings.ContainsFunc(text, isSpecial) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func isSpecial(r rune) bool {
	separatesFolders := r == '\\' && runtime.GOOS == "windows"
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:@+", r) && !separatesFolders
}
