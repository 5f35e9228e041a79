package star

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpscript/mcpscript/bindings"
	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pylib"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

var (
	librarySeed  = flag.Uint64("library-seed", 1, "the seed of TestLibraryAgreesWithPython")
	libraryDraws = flag.Int("library-draws", 8, "how many cases it draws of each expression")
)

// runWithBindings loads text with the real builtins, and returns its last function's result as JSON.
func runWithBindings(ctx context.Context, t testing.TB, text string) (string, error) {
	h := newHost(t)
	c, err := builtin.Begin(ctx, h.script, nil, nil)
	if err != nil {
		return "", err
	}
	p, err := Language().Load(c, source("t.star", text), script.Environment{Modules: bindings.Modules(), Open: h.open})
	if c.End(); err != nil {
		return "", err
	}
	return h.call(ctx, p.Functions[len(p.Functions)-1].Function)
}

// runInBoth returns the strings that a program's main gives here, and in Python.
func runInBoth(t *testing.T, program string) (got, want []string) {
	if runtime.GOOS == "windows" {
		t.Skip("the paths are Unix's, and Python has no time zones here")
	}
	testkit.Must(t, json.Unmarshal([]byte(runPython(t, program+"print(json.dumps(main()))")), &want))
	result, err := runWithBindings(t.Context(), t, program)
	if err != nil {
		t.Fatal(describe(err))
	}
	testkit.Must(t, json.Unmarshal([]byte(result), &got))
	return got, want
}

func TestEverydayTools(t *testing.T) {
	got, want := runInBoth(t, testkit.ReadFile(t, "testdata/everyday.py"))
	if len(want) != 20 || !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// libraryTemplates returns the lines of library.txt, once for each choice of their «words».
func libraryTemplates(t *testing.T) (templates []string) {
	for todo := strings.Split(strings.ReplaceAll(testkit.ReadFile(t, "testdata/library.txt"), "\r", ""), "\n"); len(todo) > 0; todo = todo[1:] {
		before, rest, several := strings.Cut(todo[0], "«")
		words, after, _ := strings.Cut(rest, "»")
		switch {
		case before == "" && !several || strings.HasPrefix(before, "#"):
		case !several:
			templates = append(templates, before)
		default:
			for word := range strings.SplitSeq(words, " ") {
				todo = append(todo, before+word+after)
			}
		}
	}
	return templates
}

func TestLibraryAgreesWithPython(t *testing.T) {
	d := drawer{rand.New(rand.NewPCG(*librarySeed, 0))}
	var cases []string
	for _, template := range libraryTemplates(t) {
		for range *libraryDraws {
			cases = append(cases, d.fill(template))
		}
	}
	program := testkit.ReadFile(t, "testdata/library.py") + "\nCASES = [\nlambda: " + strings.Join(cases, ",\nlambda: ") +
		"]\ndef main(): return [json.dumps(outcome(case)) for case in CASES]\n"
	got, want := runInBoth(t, program)
	raised := 0
	for i := 0; i < len(cases); i++ {
		if strings.HasPrefix(want[i], `["raises"`) {
			raised++
		}
		if got[i] != want[i] {
			t.Errorf("%s\n got %.200s\nwant %.200s", cases[i], got[i], want[i])
			i += *libraryDraws - 1 - i%*libraryDraws // one for each expression is enough
		}
	}
	if t.Logf("%d cases, of which %d raise", len(cases), raised); raised > len(cases)/4 {
		t.Error("too many cases compare only an exception")
	}
}

// TestEveryMemberIsCompared keeps library.txt complete.
func TestEveryMemberIsCompared(t *testing.T) {
	// These touch files, variables or the log, as the scenario python-library does, or came after Python 3.11.
	const elsewhere = `open load dump environ getenv getcwd listdir makedirs rename exists isfile isdir getsize getmtime
		abspath realpath expanduser stdout stderr batched`
	words := regexp.MustCompile(`\w+`).FindAllString(strings.Join(libraryTemplates(t), " ")+testkit.ReadFile(t, "testdata/library.py")+elsewhere, -1)
	names := slices.DeleteFunc(pylib.BuiltinNames(), pyerr.Builtins().Has)
	for _, module := range pylib.ModuleNames() {
		members, _ := pylib.Members(module)
		names = append(names, members...)
	}
	for _, table := range pycore.Methods() {
		names = append(names, table.Names()...)
	}
	for _, name := range names {
		if !slices.Contains(words, name) {
			t.Errorf("library.txt has no case of %s", name)
		}
	}
}

// An impatient context ends once it has been asked a few times.
type impatient struct {
	context.Context
	asked atomic.Int32
}

func (c *impatient) Err() error {
	if c.asked.Add(1) > 20 {
		return context.Canceled
	}
	return nil
}

// Each piece of work is small and ends by itself, so one that never looks at its context succeeds.
func TestLibraryStopsWithItsCall(t *testing.T) {
	const start = "import collections, functools, itertools, json, math, random, re, statistics\nN = 1 << 18\n"
	for _, work := range []string{
		"set(range(N))", "sorted([1, 0] * N)", "sum(itertools.repeat(1, N))", "max(range(N))", "list(range(N))",
		`"".join([""] * N)`, `("a " * N).split()`, "dict.fromkeys(range(N))", "N in itertools.count()", "zip(range(N), range(N))",
		"all(itertools.permutations(range(9)))", "next(itertools.islice(itertools.count(), N, None))",
		"list(itertools.chain.from_iterable([[]] * N))", `collections.Counter("ab" * N)`, "collections.deque(range(N), 1)",
		"functools.reduce(max, range(N))", "math.prod([1] * N)", "statistics.mean(range(N))", "random.shuffle([0] * N)",
		`re.search(r"(a*)*\1[^a]", "a" * 20)`, "json.dumps([0] * N)", `json.loads("[" + "0," * N + "0]")`,
	} {
		_, err := runWithBindings(&impatient{Context: t.Context()}, t, start+"def main():\n    try: "+work+"\n    except Exception: pass\n")
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, want a cancellation", work, err)
		}
	}
}
