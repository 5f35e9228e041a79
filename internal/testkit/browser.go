package testkit

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Browser runs a script of testdata/browser with Node, and returns its output.
// The script drives Chromium through withPage of browser.mjs. Without Node,
// Chromium or the folder's packages, Browser calls Missing.
func Browser(t testing.TB, script string, args ...string) string {
	t.Helper()
	node, chromium := Program(t, "node"), Program(t, "chromium")
	dir := filepath.Join(root, "testdata", "browser")
	if _, err := os.Stat(filepath.Join(dir, "node_modules")); err != nil {
		Missing(t, "`npm ci` in testdata/browser")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 4*Patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, node, append([]string{filepath.Join(dir, script)}, args...)...)
	cmd.Env = append(os.Environ(), "MCPSCRIPT_TEST_CHROMIUM="+chromium)
	// On an interrupt Playwright closes the browser, which a kill would leave running.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "passed\n") {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}
