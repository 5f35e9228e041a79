package shellword

import "testing"

func TestAnAssignmentIsOneWordOnWindows(t *testing.T) {
	for value, want := range map[string]string{
		"Oslo":     `to=Oslo`,
		"New York": `"to=New York"`,
		"$5":       `'to=$5'`,
		`["a"]`:    `('to=['+[char]34+'a'+[char]34+']')`,
	} {
		if got := assignment("to", value, true); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
