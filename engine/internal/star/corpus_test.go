package star

import (
	"context"
	"encoding/json"
	"flag"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/testkit"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

var corpus = flag.String("corpus", "", "a folder with HumanEval.jsonl and mbpp.jsonl, for TestOrdinaryPython")

// A task is a line of either file: a solution, and the assertions that test it.
type task struct {
	ID                 any `json:"task_id"`
	Prompt, Code, Test string
	Solution           string   `json:"canonical_solution"`
	Entry              string   `json:"entry_point"`
	Setup              string   `json:"test_setup_code"`
	Tests              []string `json:"test_list"`
}

// program leaves the solution as it is, and asserts inside a function, once globals are frozen.
func (k task) program() string {
	if k.Entry != "" {
		k.Code, k.Tests = k.Prompt+k.Solution+"\n"+k.Test, []string{"check(" + k.Entry + ")"}
	}
	return k.Code + "\n" + k.Setup + "\ndef run_the_tests():\n    " + strings.Join(k.Tests, "\n    ") + "\n"
}

// TestOrdinaryPython measures how much of two public sets of functions runs unchanged.
func TestOrdinaryPython(t *testing.T) {
	if *corpus == "" {
		t.Skip("needs -corpus")
	}
	for _, name := range []string{"HumanEval.jsonl", "mbpp.jsonl"} {
		passed, all := 0, 0
		for line := range strings.Lines(testkit.ReadFile(t, filepath.Join(*corpus, name))) {
			var k task
			testkit.Must(t, json.Unmarshal([]byte(line), &k))
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
			_, err := runWithBindings(ctx, t, textfile.WithLF(k.program())) // as the engine reads a file
			cancel()
			if all++; err == nil {
				passed++
			} else {
				t.Logf("%v: %.160q", k.ID, err)
			}
		}
		if t.Logf("%s: %d of %d", name, passed, all); passed*100 < all*95 {
			t.Errorf("%s is under 95%%", name)
		}
	}
}
