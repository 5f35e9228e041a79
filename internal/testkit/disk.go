package testkit

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// IgnoringCase skips a test unless temporary folders ignore case. Under .ci/caseless they must.
func IgnoringCase(t testing.TB) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(filepath.Dir(WriteFile(t, "probe", "")), "PROBE")); err == nil {
		return
	}
	if os.Getenv("MCPSCRIPT_TEST_CASELESS") != "" {
		t.Fatal("the temporary folder is not on the disk that ignores case")
	}
	t.Skip("this disk tells upper case from lower")
}

// Symlink makes a symbolic link, or skips the test on a Windows that makes none:
// most users lack the right, and Wine only reports success.
func Symlink(t testing.TB, target, name string) {
	t.Helper()
	err := os.Symlink(target, name)
	if err == nil {
		_, err = os.Readlink(name)
	}
	if err != nil && runtime.GOOS == "windows" {
		t.Skip("no symbolic links here:", err)
	}
	Must(t, err)
}
