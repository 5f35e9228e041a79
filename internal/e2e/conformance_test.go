package e2e

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestConformance(t *testing.T) {
	node, testdata := testkit.Program(t, "node"), filepath.Join(testkit.Root(), "testdata")
	suite := filepath.Join(testdata, "conformance", "node_modules", "@modelcontextprotocol", "conformance")
	if _, err := os.Stat(suite); err != nil {
		testkit.Missing(t, "`npm ci` in testdata/conformance")
	}
	revisions := []struct {
		name     string
		required int
		unscored []string // which we pass too
	}{
		{"2025-11-25", 30, []string{"server-session-lifecycle", "json-schema-2020-12"}},
		{"2026-07-28", 37, []string{"http-header-validation", "http-custom-header-server-validation", "json-schema-2020-12"}},
	}
	// The suite itself skips tasks-status-notifications.
	tasks := map[string][]string{"2026-07-28": {
		"tasks-lifecycle", "tasks-capability-negotiation", "tasks-wire-fields", "tasks-request-state-removal", "tasks-mrtr-input",
		"tasks-request-headers", "tasks-dispatch-and-envelope", "tasks-required-task-error", "tasks-mrtr-composition",
	}}
	for _, revision := range revisions {
		for _, fixture := range []string{"conformance.star", "conformance.lua", "mounted/conformance.star", "mounted/conformance.lua"} {
			t.Run(revision.name+"/"+fixture, func(t *testing.T) {
				t.Parallel() // much of a run is waiting
				script := filepath.Join(testdata, filepath.Base(fixture))
				if strings.HasPrefix(fixture, "mounted/") {
					script = mounting(t, testkit.Binary(t), "serve", script)
				}
				_, server := testkit.ServeHTTP(t, nil, script)
				ctx, cancel := context.WithTimeout(t.Context(), 5*testkit.Patience)
				defer cancel()
				results := t.TempDir()
				cmd := exec.CommandContext(ctx, node, filepath.Join(suite, "dist", "index.js"),
					"server", "--url", server.URL, "--requirements", revision.name, "--output-dir", results)
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Errorf("%v\n%s", err, out)
				}

				var required struct{ Server []string }
				decodeFile(t, filepath.Join(suite, "requirements", revision.name+".yaml"), yaml.Unmarshal, &required)
				passed := countPassed(t, results, required.Server)
				t.Logf("passed %d of %d", passed, len(required.Server))
				if passed != revision.required || len(required.Server) != revision.required {
					t.Errorf("want %d of %[1]d", revision.required)
				}
				countPassed(t, results, revision.unscored)
				if !strings.HasPrefix(fixture, "mounted/") { // a list of tools does not say which are tasks
					countPassed(t, results, tasks[revision.name])
				}
			})
		}
	}
}

// countPassed is stricter than the suite: a warning or a skipped check fails.
func countPassed(t *testing.T, results string, scenarios []string) (passed int) {
	type check struct{ ID, Status, ErrorMessage string }
	for _, scenario := range scenarios {
		files, _ := filepath.Glob(filepath.Join(results, "server-"+scenario+"-[0-9][0-9][0-9][0-9]-*", "checks.json"))
		if len(files) != 1 {
			t.Errorf("%s left %d results", scenario, len(files))
			continue
		}
		var checks []check
		decodeFile(t, files[0], json.Unmarshal, &checks)
		checks = slices.DeleteFunc(checks, func(c check) bool { return c.Status == "INFO" })
		if len(checks) == 0 || slices.ContainsFunc(checks, func(c check) bool { return c.Status != "SUCCESS" }) {
			t.Errorf("%s: %+v", scenario, checks)
			continue
		}
		passed++
	}
	return passed
}

func decodeFile(t *testing.T, path string, decode func([]byte, any) error, into any) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = decode(data, into)
	}
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
}
