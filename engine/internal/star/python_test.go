package star

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

var programs = flag.Int("programs", 400, "how many functions TestSameAsPython generates")

func runPython(t *testing.T, source string) string {
	t.Helper()
	python := exec.CommandContext(t.Context(), testkit.Program(t, "python3"), "-X", "utf8", "-W", "ignore", "-c",
		"import sys; sys.version_info < (3, 11) and sys.exit('too old'); exec(sys.stdin.read())")
	var problems strings.Builder
	python.Stdin, python.Stderr = strings.NewReader(source), &problems
	out, err := python.Output()
	if strings.HasPrefix(problems.String(), "too old") {
		testkit.Missing(t, "python3, 3.11 or later")
	} else if err != nil {
		t.Fatalf("python3: %v\n%s", err, &problems)
	}
	return strings.ReplaceAll(string(out), "\r", "")
}

// TestSameAsPython compares what generated functions compute, in which order, and what they raise.
func TestSameAsPython(t *testing.T) {
	const batch = 200
	for seed := 0; seed*batch < *programs; seed++ {
		g := generator{rand.New(rand.NewPCG(uint64(seed), 14))}
		var names, functions []string
		for i := range batch {
			names = append(names, fmt.Sprint("f", i))
			functions = append(functions, g.function(names[i]))
		}
		source := generatedPrelude + strings.Join(functions, "") + "def main(): return [run(f) for f in [" + strings.Join(names, ", ") + "]]\n"
		wants := strings.Split(runPython(t, source+`print("\n".join(main()))`), "\n")
		h := newHost(t)
		text, err := h.call(t.Context(), h.function(source))
		testkit.Must(t, err)
		var gots []string
		testkit.Must(t, json.Unmarshal([]byte(text), &gots))
		wrong := 0
		for i, function := range functions {
			if gots[i] != wants[i] {
				t.Errorf("%s\n got %s\nwant %s", function, gots[i], wants[i])
				if wrong++; wrong == 5 {
					t.FailNow()
				}
			}
		}
	}
}

// TestPythonPassesOurTests shows that testdata/python.star expects what Python does.
func TestPythonPassesOurTests(t *testing.T) {
	source := testkit.ReadFile(t, "testdata/python.star")
	out := runPython(t, source+"\nprint(len([fn() for name, fn in list(globals().items()) if name.startswith('test_')]))")
	if want := fmt.Sprintln(strings.Count(source, "def test_")); out != want {
		t.Errorf("python3 ran %q tests, want %q", out, want)
	}
}
