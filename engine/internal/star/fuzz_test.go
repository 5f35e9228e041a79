package star

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

// TestDamagedSources swaps, drops and repeats tokens. The front end must not
// crash, show a name of its own, or refuse what go.starlark.net's parser takes.
func TestDamagedSources(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	token, hidden := regexp.MustCompile(`\w+|\s+|.`), regexp.MustCompile(`<(=[\w<]|box |\d+>|try )`)
	var pieces [][]string
	for _, name := range []string{"python.star", "additions.star", "dialect.star", "values.star"} {
		for piece := range strings.SplitSeq(testkit.ReadFile(t, "testdata/"+name), "\n\n") {
			pieces = append(pieces, token.FindAllString(piece+"\n", -1))
		}
	}
	modules := newHost(t).modules()
	for range 10 * *programs {
		tokens := slices.Clone(pieces[random.IntN(len(pieces))])
		for range 1 + random.IntN(2) {
			other := pieces[random.IntN(len(pieces))]
			i, word := random.IntN(len(tokens)), other[random.IntN(len(other))]
			tokens[i] = [...]string{"", word, word + tokens[i], word + " " + tokens[i]}[random.IntN(4)]
		}
		text := strings.Join(tokens, "")
		_, libraryError := dialect().Parse("t.star", text, 0)
		func() {
			defer func() {
				if reason := recover(); reason != nil {
					t.Fatalf("%s\npanic: %v", text, reason)
				}
			}()
			for _, err := range Language().Check(source("t.star", text), modules) {
				isStricter := libraryError == nil && strings.HasPrefix(err.Message, "syntax error") && !strings.Contains(text, "assert") // a name there
				if err.At.Line == 0 || hidden.MatchString(err.Message) || isStricter {
					t.Fatalf("%s\ngot %v", text, err)
				}
			}
		}()
	}
}

func TestNestingHasALimit(t *testing.T) {
	for _, open := range []string{"(", "[", "{", "-", "not ", "lambda: ", "f(", "2 ** ", `f"{`} {
		_, err := newHost(t).load("x = " + strings.Repeat(open, 100*limits.StarlarkNesting) + "1")
		if err == nil || !strings.Contains(err.Error(), "syntax error") {
			t.Errorf("%s: got %.200v", open, err)
		}
	}
}
