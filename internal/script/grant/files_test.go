package grant

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

// tree makes a folder from entries: "dir/", "link -> target", or a file that holds its own name.
func tree(t *testing.T, entries ...string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	testkit.Must(t, err)
	for _, entry := range entries {
		name, target, isLink := strings.Cut(entry, " -> ")
		path := filepath.Join(root, name)
		testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		switch {
		case isLink:
			testkit.Symlink(t, filepath.FromSlash(strings.ReplaceAll(target, "$ROOT", root)), path)
		case strings.HasSuffix(name, "/"):
			testkit.Must(t, os.MkdirAll(path, 0o777))
		default:
			testkit.Must(t, os.WriteFile(path, []byte(name), 0o666))
		}
	}
	return root
}

// contents describes everything below root.
func contents(t *testing.T, root string) map[string]string {
	t.Helper()
	all := map[string]string{}
	testkit.Must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if all[path] = "folder"; err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			all[path] = string(data)
		} else if err == nil && !entry.IsDir() {
			all[path], _ = os.Readlink(path)
		}
		return err
	}))
	return all
}

func granted(t *testing.T, config Config, grants backend.Grants) *Set {
	t.Helper()
	s, err := New(config)
	testkit.Must(t, err)
	testkit.Must(t, s.Allow(grants))
	return s
}

func refused(t *testing.T, what string, err error, parts ...string) {
	t.Helper()
	if _, ok := errors.AsType[*Refusal](err); !ok {
		t.Errorf("%s: got %v, want a refusal", what, err)
		return
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("%s: %q does not say %q", what, err, part)
		}
	}
}

func readAll(s *Set, name string) (string, error) {
	file, err := s.OpenFile(name, os.O_RDONLY, 0)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(file)
	return string(data), err
}

func write(s *Set, name string) error { return s.WriteFile(name, strings.NewReader("changed"), 0o666) }

func opener(s *Set, flag int) func(string) error {
	return func(name string) error {
		file, err := s.OpenFile(name, flag, 0o666)
		if err == nil {
			_ = file.Close()
		}
		return err
	}
}

func reads(s *Set) map[string]func(string) error {
	return map[string]func(string) error{
		"open": opener(s, os.O_RDONLY),
		"path": func(name string) error { _, err := s.Path(name, Read); return err },
	}
}

// writes are the routes that follow a link to change what it leads to.
func writes(s *Set) map[string]func(string) error {
	return map[string]func(string) error{
		"write":    func(name string) error { return write(s, name) },
		"append":   func(name string) error { return s.AppendFile(name, "changed") },
		"truncate": opener(s, os.O_RDONLY|os.O_TRUNC),
		"create":   opener(s, os.O_WRONLY|os.O_CREATE),
		"update":   opener(s, os.O_RDWR),
		"path":     func(name string) error { _, err := s.Path(name, Write); return err },
	}
}

// renames are the routes that act on the name itself. They need a writable file data/spare.
func renames(s *Set) map[string]func(string) error {
	return map[string]func(string) error{
		"remove":     s.Remove,
		"remove all": s.RemoveAll,
		"move away":  func(name string) error { return s.Rename(name, "data/moved", true) },
		"move onto":  func(name string) error { return s.Rename("data/spare", name, true) },
	}
}

func allRefused(t *testing.T, routes map[string]func(string) error, names ...string) {
	t.Helper()
	for route, try := range routes {
		for _, name := range names {
			refused(t, route+" "+name, try(name))
		}
	}
}

func unchanged(t *testing.T, root string) {
	before := contents(t, root)
	t.Cleanup(func() {
		if after := contents(t, root); !maps.Equal(before, after) {
			t.Errorf("the files changed from\n%v\nto\n%v", before, after)
		}
	})
}

func TestNothingLeavesAGrantedFolder(t *testing.T) {
	root := tree(t, "data/spare", "data/sub/", "data-old/x", "secret", "home/x", "elsewhere/deep/",
		"data/up -> ..", "data/out -> $ROOT/secret", "data/dangling -> ../new", "data/chain -> out", "data/deep -> ../elsewhere/deep")
	t.Setenv("HOME", filepath.Join(root, "home"))
	t.Setenv("USERPROFILE", filepath.Join(root, "home"))
	s := granted(t, Config{Dir: root}, backend.Grants{Write: []string{"data"}})
	unchanged(t, root)
	outside := []string{
		"secret", "data/../secret", "data/sub/../../secret", "data/none/../../secret", "data-old/x", "~/x", "~",
		filepath.Join(root, "secret"), "data/up/secret", "data/up/new", "data/deep/../x", "data/none/../up/secret",
	}
	allRefused(t, renames(s), outside...)
	outside = append(outside, "data/out", "data/dangling", "data/chain", "data/out/")
	allRefused(t, reads(s), outside...)
	allRefused(t, writes(s), outside...)
	allRefused(t, map[string]func(string) error{
		"mkdir":   s.MkdirAll,
		"stat":    func(name string) error { _, _, err := s.Stat(name); return err },
		"resolve": func(name string) error { _, err := s.Resolve(name); return err },
	}, outside...)
}

func TestLinksAndDotsThatStayInsideWork(t *testing.T) {
	root := tree(t, "real/a", "real/sub/", "data -> real", "real/abs -> $ROOT/real/a", "real/other -> ../second/b", "second/b", "real/loop -> loop")
	t.Setenv("HOME", root)
	t.Setenv("USERPROFILE", root)
	s := granted(t, Config{Dir: root}, backend.Grants{Write: []string{"data/"}, Read: []string{"~/second"}})
	for name, want := range map[string]string{
		"data/a": "real/a", "real/a": "real/a", "./data//sub/../a": "real/a", "data/abs": "real/a", "~/data/a": "real/a", "data/other": "second/b",
	} {
		if got, err := readAll(s, name); got != want {
			t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
		}
	}
	refused(t, "a link into a read grant", write(s, "data/other"), "it leads to")
	if _, err := readAll(s, "data/loop"); err == nil || !strings.Contains(err.Error(), "too many levels") {
		t.Errorf("a loop of links: %v", err)
	}
	testkit.Must(t, write(s, "data/abs"))
	testkit.Must(t, s.Remove("data/abs"))
	if got, err := readAll(s, "data/a"); got != "changed" {
		t.Errorf("after writing through a link and removing it, its target holds %q (%v)", got, err)
	}
}

// The system is the oracle: whatever opens must be the file that it would open, and inside.
func TestRandomPathsAgreeWithTheSystem(t *testing.T) {
	if onWindows {
		t.Skip("Windows drops .. before it follows links")
	}
	root := tree(t, "in/f", "in/d/f", "out/f", "out/d/f", "f", "in/l -> ../out/d", "in/d/l -> ..", "out/l -> $ROOT/in/d", "l -> in/l")
	s := granted(t, Config{Dir: root}, backend.Grants{Read: []string{"in"}})
	random, opened := rand.New(rand.NewPCG(1, 2)), 0
	for range 5000 {
		name := "."
		for range random.IntN(5) {
			name += "/" + []string{"in", "out", "d", "l", "..", ""}[random.IntN(6)]
		}
		name += "/f"
		want, systemErr := os.ReadFile(root + "/" + name)
		got, err := readAll(s, name)
		switch inside := strings.HasPrefix(string(want), "in/"); {
		case err == nil && !strings.HasPrefix(got, "in/"), systemErr == nil && inside && got != string(want), systemErr == nil && !inside && err == nil:
			t.Fatalf("%s gave %q (%v); the system gives %q", name, got, err, want)
		case err == nil:
			opened++
		}
	}
	if opened < 100 {
		t.Errorf("only %d paths opened", opened)
	}
}

func TestReadDoesNotIncludeWrite(t *testing.T) {
	root := tree(t, "docs/a", "data/spare")
	s := granted(t, Config{Dir: root}, backend.Grants{Read: []string{"docs"}, Write: []string{"data"}})
	unchanged(t, root)
	allRefused(t, writes(s), "docs/a", "docs/new")
	allRefused(t, renames(s), "docs/a", "docs")
}

func TestGrantOfAFolderToCome(t *testing.T) {
	for route := range writes(nil) {
		root := tree(t)
		s := granted(t, Config{Dir: root}, backend.Grants{Write: []string{"var/data"}})
		if _, err := readAll(s, "var/data/x"); !errors.Is(err, fs.ErrNotExist) || len(contents(t, root)) != 1 {
			t.Errorf("reading first: %v, %v", err, contents(t, root))
		}
		if err := writes(s)[route]("var/data/x"); err != nil && route != "truncate" && route != "update" {
			t.Errorf("%s: %v", route, err)
		}
		refused(t, "beside it", write(s, "var/x"))
	}
}

func TestGrantOfOneFile(t *testing.T) {
	root := tree(t, "notes.txt", "notes.txt.bak", "data/spare")
	s := granted(t, Config{Dir: root}, backend.Grants{Write: []string{"notes.txt", "new/log.txt", "data"}})
	testkit.Must(t, write(s, "notes.txt"))
	testkit.Must(t, s.AppendFile("new/log.txt", "line"))
	testkit.Must(t, s.Rename("notes.txt", "data/notes.txt", false))
	testkit.Must(t, s.Rename("data/notes.txt", "notes.txt", false))
	testkit.Must(t, s.Remove("new/log.txt"))
	allRefused(t, writes(s), "notes.txt.bak", "new/other")
	allRefused(t, reads(s), "notes.txt.bak", ".")
}

func TestWhatTheServerLoadsIsNotWritable(t *testing.T) {
	root := tree(t, "app/tools.star", "app/lib/util.star", "served/a.lua", "data/spare", "data/folder/x.star", "data/target",
		"current -> app", "data/alias -> ../app/tools.star", "data/dir -> ../app", "served/b.star -> ../data/target", "bin/tool")
	testkit.Must(t, os.Link(filepath.Join(root, "app/tools.star"), filepath.Join(root, "data/hard")))
	in := func(name string) string { return filepath.Join(root, name) }
	s := granted(t, Config{Dir: root, Protected: func() (files, folders []string) {
		return []string{in("current/tools.star"), in("app/lib/util.star"), in("app/optional/café.star")}, []string{in("served")}
	}}, backend.Grants{Write: []string{"."}, Run: []string{"bin/tool"}})

	t.Run("refused", func(t *testing.T) {
		unchanged(t, root)
		files := []string{
			"app/tools.star", "current/tools.star", "data/dir/tools.star", "data/../app/tools.star", "app/lib/util.star", "data/hard",
			"app/optional/café.star", "APP/Optional/CAFE\u0301.star", "app/TOOLS.STAR", "app/tools.star. ",
			"served/a.lua", "served/new.star", "served/NEW.LUA", "data/target", "bin/tool",
		}
		allRefused(t, writes(s), append(files, "data/alias")...)
		allRefused(t, renames(s), append(files, "app", "app/lib", "app/optional", "current", "served", "served/b.star", ".")...)
		refused(t, "a folder in a library's place", s.Rename("data/folder", "app/optional", false), "no grant allows this")
		refused(t, "a folder named as a script", s.MkdirAll("served/x.star"))
	})
	for _, name := range []string{"app/notes.txt", "served/notes.txt", "served/sub/x.star", "data/x.lua"} {
		testkit.Must(t, write(s, name))
	}
	testkit.Must(t, s.Remove("data/alias"))
}

func TestTheExecutableIsNotWritable(t *testing.T) {
	self, err := os.Executable()
	testkit.Must(t, err)
	s := granted(t, Config{Dir: tree(t)}, backend.Grants{Write: []string{filepath.Dir(self)}})
	_, err = s.Path(self, Write)
	refused(t, "write", err, "the server's own program")
	refused(t, "move", s.Rename(self, self+".old", false), "the server's own program")
}

func TestALinkCannotBeMovedUnderAGrant(t *testing.T) {
	root := tree(t, "data/link -> ../secret", "data/box/cache -> ../../secret", "secret/x")
	s := granted(t, Config{Dir: root}, backend.Grants{Write: []string{"data", "data/var/cache"}})
	refused(t, "a link", s.Rename("data/link", "data/var", false))
	refused(t, "a folder with a link", s.Rename("data/box", "data/var", false))
}

func TestMovingALinkDuringAWriteGainsNothing(t *testing.T) {
	root := tree(t, "tools.star", "link -> tools.star")
	script := filepath.Join(root, "tools.star")
	s := granted(t, Config{Dir: root, Protected: func() (files, folders []string) { return []string{script}, nil }}, backend.Grants{Write: []string{"."}})
	var both sync.WaitGroup
	both.Go(func() {
		for range 500 {
			_ = s.Rename("link", "log", true)
			_ = s.Rename("log", "link", true)
		}
	})
	both.Go(func() {
		for range 1000 {
			_ = s.AppendFile("log", "!")
		}
	})
	both.Wait()
	if data, _ := os.ReadFile(script); string(data) != "tools.star" {
		t.Errorf("the script now holds %q", data)
	}
}

func TestLoadNeedsAGrantOnlyOutsideTheScriptsFolder(t *testing.T) {
	root := tree(t, "app/lib/a.star", "app/.env", "app/env.star -> .env", "app/out.star -> ../shared/b.star", "shared/b.star")
	in := func(name string) string { return filepath.Join(root, name) }
	s := granted(t, Config{Dir: in("app")}, backend.Grants{})
	testkit.Must(t, s.CheckLoad(in("app/lib/a.star")))
	testkit.Must(t, s.CheckLoad(in("app/missing.lua")))
	for _, name := range []string{"app/.env", "app/env.star", "app/out.star", "shared/b.star"} {
		refused(t, name, s.CheckLoad(in(name)), "--allow-read")
	}
	testkit.Must(t, s.Allow(backend.Grants{Read: []string{"../shared"}}))
	testkit.Must(t, s.CheckLoad(in("app/out.star")))
}
