// Package parity runs a script's tests on the script and on its Go port, and
// compares the answers to each request that they make.
//
// `mcpscript port` copies this package into each module that it writes.
package parity

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/cli/port/bridge"
)

// serveVariable makes the test binary the server, which spares building another.
const serveVariable = "MCPSCRIPT_PARITY_SERVE"

// Main is the body of TestMain. serve is the server's main.
func Main(m *testing.M, serve func()) {
	if os.Getenv(serveVariable) != "" {
		serve()
		return
	}
	m.Run()
}

// A finding is what the tests showed of one handler.
type finding struct {
	agreed, unreached int
	diffs, notes      []string
}

// Check has a subtest for each handler. It passes only if the handler is ported,
// a test calls it, and every answer is the script's. It is skipped if the
// handler is still forwarded or no test calls it.
func Check(t *testing.T, server *bridge.Server) {
	if _, err := server.Script.Command("test"); err != nil && !slices.ContainsFunc(server.Items(), server.IsForwarded) {
		t.Skipf("everything is ported, and there is no script to compare with: %v", err)
	}
	findings := replay(t, server)
	counts := map[string]int{}
	for _, item := range server.Items() {
		t.Run(string(item.Kind)+"/"+item.Name, func(t *testing.T) {
			f := findings[item]
			verdict, detail := f.verdict(item, server.IsForwarded(item))
			counts[verdict]++
			// Unlike a skip's message, this shows without -v.
			fmt.Printf("%-11s %s %q%s\n", verdict, item.Kind, item.Name, detail)
			for _, note := range f.notes {
				t.Log(note)
			}
			switch verdict {
			case differs:
				t.Error(strings.Join(f.diffs, "\n"))
			case notPorted, notTested:
				t.Skip(verdict)
			}
		})
	}
	fmt.Printf("%d %s, %d differ, %d %s, %d %s\n", counts[same], same, counts[differs], counts[notPorted], notPorted, counts[notTested], notTested)
}

const (
	same      = "same"
	differs   = "DIFFERS"
	notPorted = "not ported"
	notTested = "not tested"
)

func (f *finding) verdict(item bridge.Item, forwarded bool) (verdict, detail string) {
	calls := f.agreed + f.unreached + len(f.diffs)
	switch {
	case forwarded && calls == 0:
		return notPorted, ": it has a server.Forward line, and no test calls it"
	case forwarded:
		return notPorted, ": it has a server.Forward line"
	case len(f.diffs) > 0:
		return differs, fmt.Sprintf(": in %d of %d calls", len(f.diffs), calls)
	case calls == 0:
		return notTested, ": no test calls this " + string(item.Kind)
	case f.unreached > 0:
		return notTested, fmt.Sprintf(": the tests ended before %d of its %d calls", f.unreached, calls)
	case len(f.notes) > 0:
		return same, fmt.Sprintf(": in %d of %d calls, apart from what -v shows", calls, calls)
	}
	return same, fmt.Sprintf(": in %d of %d calls", calls, calls)
}

func replay(t *testing.T, server *bridge.Server) map[bridge.Item]*finding {
	findings := map[bridge.Item]*finding{}
	for _, item := range server.Items() {
		findings[item] = &finding{}
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	script, ported := runTests(t, server.Script), runTests(t, server.Script, "--against", self)
	// Since this run comes last, a clock that moved before the port's has moved for it too.
	var again map[testID]report
	for _, id := range sortedIDs(script) {
		want, got := script[id], ported[id]
		if want.Status == "failed" {
			t.Errorf("%s fails on the script itself:\n%s", id, want.Message)
		} else if got.Status != want.Status {
			t.Errorf("%s %s on the script, but %s on the Go server:\n%s\n%s", id, want.Status, got.Status, got.Message, got.Stderr)
		}
		for i, e := range want.Exchanges {
			item, ok := server.Route(e.Method, e.Params)
			if !ok {
				continue
			}
			f := findings[item]
			if other, _ := server.Route(got.exchange(i).Method, got.exchange(i).Params); other != item || server.IsForwarded(item) {
				f.unreached++
				continue
			}
			f.compare(fmt.Sprintf("%s: %s %s", id, e.Method, e.Params), want.answer(i), got.answer(i), func() any {
				if again == nil {
					again = runTests(t, server.Script)
				}
				return again[id].answer(i)
			})
		}
	}
	return findings
}
