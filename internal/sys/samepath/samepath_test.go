package samepath

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// The right answers depend on the disk that holds the temporary folder, so the disk is asked.
func TestSpellingsAgreeWithTheDisk(t *testing.T) {
	for _, names := range [][2]string{{"private", "PRIVATE"}, {"caf\u00e9", "cafe\u0301"}, {"data", "data-old"}} {
		dir := Real(t.TempDir())
		testkit.Must(t, os.WriteFile(filepath.Join(dir, "other"), nil, 0o600))
		folder, respelt := filepath.Join(dir, names[0]), filepath.Join(dir, names[1])
		foreseen := Same(folder, respelt)
		testkit.Must(t, os.Mkdir(folder, 0o700))
		want := os.IsExist(os.Mkdir(respelt, 0o700))
		top, inside := Inside(filepath.Join(respelt, "new", "s.txt"), folder)
		if foreseen != want || Same(folder, respelt) != want || inside != want || inside && top != respelt {
			t.Errorf("%q: foreseen %v, inside %v at %q; want %v", names, foreseen, inside, top, want)
		}
		if !MayBeOneFile(Step{Path: filepath.Join(folder, "a.star")}, Step{Path: filepath.Join(folder, "A.STAR.")}) {
			t.Error("a guard must assume that case is ignored")
		}
	}
}

func TestAbsClimbsAsTheSystemDoes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows drops the name before .. without looking at it")
	}
	dir := Real(t.TempDir())
	testkit.Must(t, os.MkdirAll(dir+"/real/sub/deep", 0o700))
	testkit.Must(t, os.Symlink("real/sub", dir+"/link"))
	t.Chdir(dir + "/link")
	for path, want := range map[string]string{
		"..": "/real", "../a/b": "/real/a/b", "../..": "", dir + "/link/../a": "/real/a",
		".": "/link", "a..b/..c": "/link/a..b/..c", "deep/../a": "/link/a",
	} {
		if got, err := Abs(path); err != nil || got != dir+want {
			t.Errorf("%s: got %s, %v; want %s", path, got, err, dir+want)
		}
	}
}

func TestAHardLinkIsAnotherPathToOneFile(t *testing.T) {
	dir := Real(t.TempDir())
	a, b := filepath.Join(dir, "a"), filepath.Join(dir, "b")
	testkit.Must(t, os.WriteFile(a, nil, 0o600))
	if err := os.Link(a, b); err != nil {
		t.Skip("no hard links here:", err)
	}
	if Same(a, b) || !MayBeOneFile(Step{Path: a, Info: lstat(a)}, Step{Path: b, Info: lstat(b)}) {
		t.Error("want two paths and one file")
	}
}

func TestRealFollowsADanglingLink(t *testing.T) {
	dir := Real(t.TempDir())
	if err := os.Symlink(filepath.Join("later", "file"), filepath.Join(dir, "link")); err != nil || lstat(filepath.Join(dir, "link")) == nil {
		t.Skip("no symbolic links here:", err)
	}
	if got, want := Real(filepath.Join(dir, "link")), filepath.Join(dir, "later", "file"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
