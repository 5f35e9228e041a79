package envfile

import (
	"maps"
	"strings"
	"testing"
	"unicode/utf16"
)

func TestAFileAsPeopleSaveIt(t *testing.T) {
	const text = "# keys\n\nexport A=1\n  B = two words  # why\nC=a#b$HOME\nD='x \\n\ny'\nE=\"q\\\"\\n\" # why\nF=\"C:\\new\\\"\nG=\nH=é=="
	want := map[string]string{"A": "1", "B": "two words", "C": "a#b$HOME", "D": "x \\n\ny", "E": "q\"\n", "F": `C:\new\`, "G": "", "H": "é=="}
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, saved := range map[string]string{
		"plain": text, "BOM": "\ufeff" + text + "\n", "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "UTF-16": string(wide),
		"Windows-1252": strings.ReplaceAll(text, "é", "\xe9"),
	} {
		if got, err := Parse([]byte(saved)); err != nil || !maps.Equal(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestBackslashesInDoubleQuotes(t *testing.T) {
	for written, want := range map[string]string{
		`\\nas\new`: `\\nas\new`, `\\\\nas\\new`: `\\nas\new`, `.\notes`: `.\notes`, `..\\notes`: `..\notes`,
		`C:\\new`: `C:\new`, `a\r\nb\rc`: "a\r\nb\\rc", ``: ``,
	} {
		if got, err := Parse([]byte("export\tA=\"" + written + "\"\nB=\\n")); err != nil || got["A"] != want {
			t.Errorf("%s: got %q, %v", written, got, err)
		}
	}
}

func TestAnErrorGivesTheLineAndNeverItsText(t *testing.T) {
	for text, want := range map[string]string{
		"A=1\n\nhunter2\nB=2":   "line 3: want NAME=value",
		"A: hunter2":            "line 1: want NAME=value",
		"A=1\nB=\"hunter2\nC=3": "line 2: the value's quote is never closed",
		"A='a' hunter2":         "line 1: there is more after",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
