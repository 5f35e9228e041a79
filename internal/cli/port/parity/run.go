package parity

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/cli/port/bridge"
)

type testID struct{ File, Name string }

func (id testID) String() string { return strings.TrimSpace(filepath.Base(id.File) + " " + id.Name) }

// A report is one line of `mcpscript test --json`.
type report struct {
	testID
	Status, Message, Stderr string
	Dir                     string
	Exchanges               []exchange
}

type exchange struct {
	Method         string
	Params, Result json.RawMessage
	Error          string
}

// exchange returns the test's request i, or nothing if it did not get that far.
func (r report) exchange(i int) exchange {
	if i < len(r.Exchanges) {
		return r.Exchanges[i]
	}
	return exchange{}
}

func sortedIDs(reports map[testID]report) []testID {
	return slices.SortedFunc(maps.Keys(reports), func(a, b testID) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Name, b.Name))
	})
}

// runTests runs the tests of each of the script's paths that has some.
func runTests(t *testing.T, script bridge.Script, flags ...string) map[testID]report {
	reports := map[testID]report{}
	for _, path := range script.Paths {
		cmd, err := bridge.Script{Paths: []string{path}, Flags: script.Flags}.Command("test", append(flags, "--json")...)
		if err != nil {
			t.Fatal(err)
		}
		var stderr bytes.Buffer
		cmd.Env, cmd.Stderr = append(os.Environ(), serveVariable+"=1"), &stderr
		out, err := cmd.Output()
		if err != nil && len(out) == 0 && !strings.HasPrefix(stderr.String(), "mcpscript: no tests") {
			t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
		}
		target := cmd.Args[len(cmd.Args)-1]
		for line := range bytes.Lines(out) {
			var r report
			if err := json.Unmarshal(line, &r); err != nil {
				t.Fatalf("%s: %v", cmd, err)
			}
			// The tests deeper in a folder are those of scripts that it does not serve.
			if folder := filepath.Dir(r.File); folder == target || folder == filepath.Dir(target) {
				reports[r.testID] = r
			}
		}
	}
	return reports
}
