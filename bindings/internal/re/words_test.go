package re

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"testing"

	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
)

func TestWordBoundariesKnowUnicode(t *testing.T) {
	Call(t, Module(), "findall", `\b\w+\b`, "café, élan 東京").Is(`["café","élan","東京"]`)
	Call(t, Module(), "findall", `(?i)\b(ü)(x)?ber\b$`, "darüber Über\n").Is(`[["Ü",""]]`)
	Call(t, Module(), "sub", `\B`, "-", "né à").IsText("n-é à")
	Call(t, Module(), "search", `\bcaf\b`, "café").Is("null")
	Call(t, Module(), "findall", `(?a)\b\w+\b`, "café").Is(`["caf"]`)
}

func TestWordMachineAgreesWithRegexpOnASCIILetters(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(pieces ...string) (text string) {
		for range random.IntN(8) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	compared := 0
	for range 20_000 {
		expr := draw(`\b`, `\b`, `\B`, "a", "b", ".", "(?s:.)", "[^a]", "*", "+", "?", "|", "(a|)", "(b*)", "(", ")", "^", "(?m:$)", "(?i:A)", "{2}")
		re, err := regexp.Compile(expr)
		if err != nil {
			continue
		}
		if m := newWordMachine(expr, re.NumSubexp()); m != nil {
			text := draw("a", "b", "ab", " ", "\n", "—", "\xff")
			if got, want := m.findAll(text, 100), re.FindAllStringSubmatchIndex(text, 100); !reflect.DeepEqual(got, want) {
				t.Fatalf("%q in %q: got %v, want %v", expr, text, got, want)
			}
			compared++
		}
	}
	if compared < 1000 {
		t.Errorf("only %d patterns were compared", compared)
	}
}
