package schema

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestPatternsThatJavaScriptReadsStayAsWritten(t *testing.T) {
	for _, pattern := range []string{`^[a-z0-9_-]{1,64}$`, `^\d+(?:\.\d+)?$`, `^[\w.+\-]+@\S+$`, `^\p{Lu}.*?\b`, `^(?!x)(a)\1$`} {
		if got, ok := portablePattern(pattern); !ok || got != pattern {
			t.Errorf("%s became %s", pattern, got)
		}
	}
}

func TestRespeltPatternsMatchTheSameTexts(t *testing.T) {
	pieces := strings.Fields(`a B k - \- \. . \d \W [a-c] [^a] [[:upper:]] [\w-.] { } ] ( ( ) ) | * + ? {2} {1,} {0,2} ^ $ \A \z \b (?i) (?s) \_ \x{e9}`)
	random := rand.New(rand.NewPCG(1, 2))
	join := func(from []string, most int) (text string) {
		for range random.IntN(most) {
			text += from[random.IntN(len(from))]
		}
		return text
	}
	respelt := 0
	for range 4000 {
		pattern := join(pieces, 7)
		original, err := regexp.Compile(pattern)
		portable, ok := portablePattern(pattern)
		if err != nil || portable == pattern {
			continue
		}
		same, err := regexp.Compile(portable)
		if respelt++; !ok || err != nil || !javaScriptSyntax().MatchString(portable) {
			t.Fatalf("%s became %s: %v", pattern, portable, err)
		}
		for range 30 {
			if text := join(strings.Split("a A b B K 1 - . _ { ] é É \n", " "), 5); same.MatchString(text) != original.MatchString(text) {
				t.Fatalf("%s and %s differ on %q", pattern, portable, text)
			}
		}
	}
	if respelt < 500 {
		t.Errorf("only %d patterns were respelt", respelt)
	}
}
