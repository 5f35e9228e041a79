package regex

import (
	"strings"
)

// RE2's parser reads Compile's patterns too. What it lacks reaches the compiler
// as a group whose name starts with markPrefix.
const (
	markPrefix = "mcpscript_"

	markAhead     = "ahead"
	markNotAhead  = "notahead"
	markBehind    = "behind"
	markNotBehind = "notbehind"
	markAtomic    = "atomic"
	markDollar    = "dollar"
	markSame      = "same_" // and a group's number or name
)

// mark rewrites what comes next if RE2 lacks it.
func (t *translator) mark() bool {
	open := func(name string) string { return "(?P<" + markPrefix + name + ">" }
	for _, kind := range [...][2]string{{"(?=", markAhead}, {"(?!", markNotAhead}, {"(?<=", markBehind}, {"(?<!", markNotBehind}, {"(?>", markAtomic}} {
		if t.at(kind[0]) {
			t.replace(len(kind[0]), open(kind[1]))
			return true
		}
	}
	switch digits := len(t.rest) - 1 - len(strings.TrimLeft(t.rest[1:], "0123456789")); {
	case t.at("$") && t.flags&Multiline == 0:
		t.replace(1, open(markDollar)+")")
	case t.at("(?P=") && strings.Contains(t.rest, ")"):
		t.replace(len("(?P="), open(markSame+t.rest[len("(?P="):strings.Index(t.rest, ")")]))
		t.replace(strings.Index(t.rest, ")"), "")
	case t.at(`\`) && (digits == 1 || digits == 2) && t.rest[1] != '0':
		t.replace(1+digits, open(markSame+t.rest[1:1+digits])+")")
	default:
		return false
	}
	return true
}
