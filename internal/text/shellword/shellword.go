// Package shellword writes the words of commands that a person will paste.
package shellword

import (
	"fmt"
	"runtime"
	"strings"
	"unicode"
)

// Quote returns text as one word, in which a shell runs and expands nothing.
func Quote(text string) string {
	if text != "" && !strings.ContainsFunc(text, isSpecial) {
		return text
	}
	if runtime.GOOS == "windows" {
		return forWindows(text)
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Assignment returns name=value as one word.
func Assignment(name, value string) string { return assignment(name, value, runtime.GOOS == "windows") }

func assignment(name, value string, onWindows bool) string {
	// PowerShell would take an expression after the name for a word of its own.
	if onWindows && strings.ContainsFunc(name+value, isSpecial) {
		return forWindows(name + "=" + value)
	}
	return Quote(name) + "=" + Quote(value)
}

// forWindows uses double quotes, which cmd.exe and PowerShell both read, unless
// either would act on something inside them. The word is then for PowerShell,
// and spells by number what cmd.exe would act on.
func forWindows(text string) string {
	if !strings.ContainsAny(text, "$`%\"“”„\r\n") {
		return `"` + text + text[len(strings.TrimRight(text, `\`)):] + `"` // a program reads \" as a quote
	}
	var word strings.Builder
	byNumber := false
	for _, r := range text {
		switch {
		case strings.ContainsRune("&|<>^%\"\r\n", r):
			fmt.Fprintf(&word, "'+[char]%d+'", r)
			byNumber = true
		case strings.ContainsRune("'‘’‚‛", r):
			word.WriteString(string(r) + string(r))
		default:
			word.WriteRune(r)
		}
	}
	if byNumber {
		return "('" + word.String() + "')"
	}
	return "'" + word.String() + "'"
}

func isSpecial(r rune) bool {
	separatesFolders := r == '\\' && runtime.GOOS == "windows"
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:@+", r) && !separatesFolders
}
