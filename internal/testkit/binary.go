// Package testkit runs the built binary for tests.
package testkit

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// Root returns the top folder of the checkout.
func Root() string { return root }

func findRoot() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "cmd", "mcpscript")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// root is taken before any test changes the working directory.
var root = findRoot()

// Binary returns the path of mcpscript, built from this checkout. With
// MCPSCRIPT_TEST_RACE set, it is built with the race detector. Where there is
// no Go, as under Wine, MCPSCRIPT_TEST_BINARY names one that is built already.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

var build = sync.OnceValues(func() (string, error) {
	if path := os.Getenv("MCPSCRIPT_TEST_BINARY"); path != "" {
		return path, nil
	}
	noteSources()
	args := []string{"build"}
	if os.Getenv("MCPSCRIPT_TEST_RACE") != "" {
		args = append(args, "-race")
	}
	// At a fixed path the packages under test share one link, and leave one file behind.
	id := sha256.Sum256(fmt.Append(nil, root, args, os.Getuid()))
	path := filepath.Join(os.TempDir(), fmt.Sprintf("mcpscript-test-%x", id[:6]), "mcpscript")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	cmd := exec.Command("go", append(args, "-o", path, "./cmd/mcpscript")...)
	cmd.Dir = root
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building mcpscript: %w\n%s", err, out)
	}
	return path, nil
})

// noteSources touches each source file, so that `go test` does not reuse a
// cached result after the binary has changed.
func noteSources() {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return filepath.SkipDir
		case !entry.IsDir() && !strings.HasSuffix(path, "_test.go"):
			_, _ = os.Stat(path)
		}
		return nil
	})
}

// Missing skips a test that needs something from outside. In CI, where
// MCPSCRIPT_TEST_ALL is set, it fails the test instead.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("MCPSCRIPT_TEST_ALL") != "" {
		t.Fatalf("this test needs %s", what)
	}
	t.Skipf("this test needs %s", what)
}

// Program returns the path of an outside program, or calls Missing.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name)
	}
	return path
}

// WriteFile writes a file in a new temporary folder, and returns its path.
func WriteFile(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}
