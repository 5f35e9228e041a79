package regex

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// find returns the spans of all matches, and how much work they took.
func find(t *testing.T, expr, text string, withMemo bool) (all []int, work int) {
	t.Helper()
	p, err := Compile(expr, 0)
	if err != nil {
		t.Fatal(err)
	}
	var s Search
	if s.Reset(p, text, 0, Anywhere, func() error { return nil }); withMemo {
		s.tried = make([]uint64, p.choices*(len(text)+1)/64+1)
	}
	for {
		spans, err := s.Next()
		if err != nil {
			t.Fatal(err)
		} else if spans == nil {
			return all, s.work
		}
		all = append(all, spans...)
	}
}

func TestSlowPatternsTakeLinearWork(t *testing.T) {
	for _, expr := range []string{`(a+)+b`, `(a|aa)*b`, `a*a*a*b`, `(\w+\s?)+$`, `(.*)*x`, `a*?b`} {
		text := strings.Repeat("a", 20_000) + "!"
		if found, work := find(t, expr, text, false); found != nil || work > 2*workPerByte*len(text) {
			t.Errorf("%s: found %v in %d steps", expr, found, work)
		}
	}
}

func TestTheMemoChangesNoMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(most int, pieces ...string) (text string) {
		for range 1 + random.IntN(most) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 5000 {
		expr := draw(4, "a", "a*", "b+?", "é*", "(a|ab)", "(?:ab|b)*", "(a+b?)+", ".?", `\b`, "(?=a+)", "(?<!b)", "$", "|")
		text := draw(10, "a", "a", "b", "é", " ")
		want, _ := find(t, expr, text, false)
		if got, _ := find(t, expr, text, true); !slices.Equal(got, want) {
			t.Fatalf("%s in %q: got %v, want %v", expr, text, got, want)
		}
	}
}

func TestPatternsThatAreRefused(t *testing.T) {
	for expr, want := range map[string]string{
		`(?<=a+)b`: "no fixed width", `(a)\2`: "no group 2", `(?P=x)`: "no group x", `(a`: "missing closing )",
		strings.Repeat("(a|b){900}", 99): "too many repeats", strings.Repeat("a", limits.PatternBytes+1): "limit",
	} {
		if _, err := Compile(expr, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %q", expr, err, want)
		}
	}
}
