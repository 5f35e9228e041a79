package fs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

var option = moduletest.Option

func script(t *testing.T, names ...string) moduletest.Script {
	s := moduletest.NewScript(t, Module(), backend.Grants{Write: []string{"."}})
	for _, name := range names {
		s.Call("append", name, name).Is("null")
	}
	return s
}

var encodings = map[string]encoding.Encoding{
	"utf8": unicode.UTF8, "utf8-bom": unicode.UTF8BOM, "windows-1252": charmap.Windows1252,
	"utf16le":      unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"utf16be":      unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	"utf16le-bare": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
}

func encoded(t *testing.T, name, text string) value.Bytes {
	data, err := encodings[name].NewEncoder().String(text)
	testkit.Must(t, err)
	return value.Bytes(data)
}

func TestHeadAndTailInEveryEncoding(t *testing.T) {
	s := script(t)
	var lines []string
	for i := range 5000 {
		lines = append(lines, fmt.Sprintf("n° %d %s\r\n", i, strings.Repeat("€", i%7)))
	}
	for name := range encodings {
		s.Call("write", name, encoded(t, name, strings.Join(lines, ""))).Is("null")
		s.Call("read", name).IsText(strings.Join(lines, ""))
		for _, n := range []int{0, 1, 3, 2500, 4999, 5000, 9999} {
			s.Call("read", name, option("head", n)).IsText(strings.Join(lines[:min(n, len(lines))], ""))
			s.Call("read", name, option("tail", n)).IsText(strings.Join(lines[max(0, len(lines)-n):], ""))
		}
	}
	s.Call("write", "open", "a\n\nb").Is("null")
	s.Call("read", "open", option("tail", 2)).IsText("\nb")
	s.Call("read", "open", option("head", 3)).IsText("a\n\nb")
	s.Call("read", "open", 1, 1).Fails("not both")
	s.Call("read", "open", -1).Fails("negative")
}

func TestAHugeFileIsReadInParts(t *testing.T) {
	s := script(t)
	s.Call("write", "huge", "first\n").Is("null")
	testkit.Must(t, os.Truncate(filepath.Join(s.Dir, "huge"), 4*limits.FileReadBytes))
	s.Call("append", "huge", "\nlast\n").Is("null")
	s.Call("read", "huge").Fails("huge: too large", "64 MiB", "head or tail")
	s.Call("read_bytes", "huge").Fails("too large")
	s.Call("read", "huge", option("head", 1)).IsText("first\n")
	s.Call("read", "huge", option("tail", 1)).IsText("last\n")
	for want, got := range map[value.Bytes]moduletest.Outcome{
		"irs": s.Call("read_bytes", "huge", 1, 3), "last\n": s.Call("read_bytes", "huge", -5), "": s.Call("read_bytes", "huge", 1<<40),
	} {
		if got.Value != want {
			t.Errorf("read_bytes gave %q (%v), want %q", got.Value, got.Err, want)
		}
	}
}

func TestErrorsNameThePathAsWritten(t *testing.T) {
	s := script(t, "dir/a", "b")
	s.Call("read", "dir/none").Fails("fs.read: dir/none: ")
	s.Call("read", "dir").Fails("dir is a folder")
	s.Call("read", "").Fails("empty")
	s.Call("read", "a\x00b").Fails("NUL")
	s.Call("read", strings.Repeat("a/", limits.PathBytes)).Fails("longer than")
	s.Call("write", "dir", "x").Fails("fs.write: dir: ")
	s.Call("write", "b/c", "x").Fails("fs.write: b/c: ")
	s.Call("list", "b").Fails("fs.list: b: ")
	s.Call("stat", "none").Fails("fs.stat: none: ")
	s.Call("mkdir", "b").Fails("fs.mkdir: b: ")
	s.Call("remove", "dir").Fails("fs.remove: dir: ")
	s.Call("remove", "none", true).Fails("fs.remove: none: ")
	s.Call("move", "none", "c").Fails("fs.move: none: ")
	s.Call("move", "b", "dir/a").Fails("dir/a: file already exists")
	s.Call("move", "dir", "dir/sub").Fails("into itself")
	s.Call("move", "b", "new/").Fails("new/: the slash at its end names a folder")
	s.Call("write", "new/", "x").Fails("names a folder")
	s.Call("append", "new/", "x").Fails("names a folder")
	s.Call("exists", "../x").Fails("--allow-read")
	s.Call("glob", "**").Is(`["b","dir","dir/a"]`)
}

func TestMoveRemoveAndStat(t *testing.T) {
	s := script(t, "dir/a", "b")
	s.Call("mkdir", "x/y").Is("null")
	s.Call("mkdir", "x/y").Is("null")
	s.Call("move", "dir", "x/z/dir/").Is("null")
	s.Call("move", "x/z/dir", "x/y/dir").Is("null")
	s.Call("move", "b", "x/y/dir/a", option("replace", true)).Is("null")
	s.Call("stat", "x/y/dir/a").Attr("size").Is("1")
	s.Call("stat", "x").Attr("is_dir").Is("true")
	s.Call("exists", "x/y/dir/a").Is("true")
	s.Call("exists", "x/y/dir/a/b").Is("false")
	s.Call("list").Is(`["x"]`)
	s.Call("remove", "x", option("recursive", true)).Is("null")
	s.Call("list").Is(`[]`)
}

func TestMoveToAnotherDisk(t *testing.T) {
	other, err := os.MkdirTemp("/dev/shm", "mcpscript")
	if err != nil {
		t.Skip("no second file system at /dev/shm")
	}
	defer func() { _ = os.RemoveAll(other) }()
	s := moduletest.NewScript(t, Module(), backend.Grants{Write: []string{".", other}})
	s.Call("write", "a", "text").Is("null")
	s.Call("move", "a", other+"/a").Is("null")
	s.Call("read", other+"/a").IsText("text")
	s.Call("exists", "a").Is("false")
}

func TestWriteIsAtomicAndKeepsTheMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes, and cannot replace a file that is being read")
	}
	s := script(t)
	versions := []string{strings.Repeat("a", 200_000), strings.Repeat("b", 100_000)}
	s.Call("write", "file", versions[0]).Is("null")
	testkit.Must(t, os.Chmod(filepath.Join(s.Dir, "file"), 0o751))
	var writers sync.WaitGroup
	for _, text := range versions {
		writers.Go(func() {
			for range 10 {
				s.Call("write", "file", text).Is("null")
			}
		})
	}
	for range 200 {
		if text := s.Call("read", "file").Text(); text != versions[0] && text != versions[1] {
			t.Errorf("read a mixture of %d bytes", len(text))
		}
	}
	writers.Wait()
	s.Call("stat", "file").Attr("mode").Is(strconv.Itoa(0o751))
	s.Call("list").Is(`["file"]`)
}

func adding(suffix string) moduletest.Callback {
	return func(text string) (value.Value, error) { return value.String(text + suffix), nil }
}

func TestUpdateKeepsTheEncoding(t *testing.T) {
	s := script(t)
	for name := range encodings {
		s.Call("write", name, encoded(t, name, "café\r\n")).Is("null")
		s.Call("update", name, adding("5 €")).Is("null")
		if got, want := s.Call("read_bytes", name).Value, encoded(t, name, "café\r\n5 €"); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	s.Call("update", "windows-1252", adding("日本")).Fails("Windows-1252")
	s.Call("write", "mixed", value.Bytes("é é \xe9")).Is("null")
	s.Call("update", "mixed", adding("!")).Fails("mixes encodings")
}

func TestAppendedTextFollowsTheByteOrderMark(t *testing.T) {
	s := script(t)
	for _, name := range []string{"utf8", "utf8-bom", "utf16le", "utf16be"} {
		s.Call("write", name, encoded(t, name, "café\r\n")).Is("null")
		s.Call("append", name, "日本").Is("null")
		s.Call("append", name, value.Bytes("ab")).Is("null")
		if got, want := s.Call("read_bytes", name).Value, encoded(t, name, "café\r\n日本")+"ab"; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
	s.Call("append", "utf8", 1).Fails("data: want a string")
}

func TestParallelUpdatesLoseNothing(t *testing.T) {
	s := script(t, "n")
	var all sync.WaitGroup
	for range 30 {
		all.Go(func() { s.Call("update", "n", adding("+")).Is("null") })
	}
	all.Wait()
	s.Call("update", "n", moduletest.Callback(func(string) (value.Value, error) {
		ctx, cancel := context.WithCancel(t.Context())
		go cancel()
		s.CallContext(ctx, "update", "n", adding("never")).Fails("canceled")
		return value.String("never"), errors.New("changed my mind")
	})).Fails("changed my mind")
	s.Call("update", "n", adding(".")).Is("null")
	s.Call("read", "n").IsText("n" + strings.Repeat("+", 30) + ".")
}

func TestGlob(t *testing.T) {
	s := script(t, "a.md", ".b.md", "c.txt", "docs/d.md", "docs/deep/e.md", "docs/vendor/f.md", "[x]/g.md")
	exclude := func(patterns ...string) value.Field { return option("exclude", value.Strings(patterns)) }
	s.Call("glob", "*.md").Is(`[".b.md","a.md"]`)
	s.Call("glob", "*.{txt,png}").Is(`["c.txt"]`)
	s.Call("glob", "{docs/deep,docs}/?.md").Is(`["docs/d.md","docs/deep/e.md"]`)
	s.Call("glob", "d*/*/*.md").Is(`["docs/deep/e.md","docs/vendor/f.md"]`)
	s.Call("glob", "docs/*/").Is(`["docs/deep","docs/vendor"]`)
	s.Call("glob", "docs/d.md").Is(`["docs/d.md"]`)
	s.Call("glob", "**/*.md", exclude("vendor", ".*", `\[*`)).Is(`["a.md","docs/d.md","docs/deep/e.md"]`)
	s.Call("glob", "docs/**/*.md", exclude("deep/**", "docs/vendor")).Is(`["docs/d.md"]`)
	s.Call("glob", "**/*.md", exclude("./docs", "./*.md")).Is(`["[x]/g.md"]`)
	s.Call("glob", "[[]x]/*").Is(`["[x]/g.md"]`)
	s.Call("glob", "[{]*").Is(`[]`)
	s.Call("glob", "*", option("root", "[x]")).Is(`["g.md"]`)
	s.Call("glob", "*.*", option("exclude", "*.md")).Is(`["c.txt"]`)
	s.Call("glob", "none/*").Is(`[]`)
	s.Call("glob", "../*").Fails("--allow-read")
	s.Call("glob", "[a").Fails("not a valid pattern")
	s.Call("glob", strings.Repeat("{a,a}", 40)).Fails("groups in braces")
	if os.Symlink(s.Dir, filepath.Join(s.Dir, "docs", "loop")) == nil {
		s.Call("glob", "**/c.txt").Is(`["c.txt"]`)
	}
}

func TestPathText(t *testing.T) {
	s := script(t)
	s.Call("join", "a", "..", "b").IsText(filepath.FromSlash("a/../b"))
	s.Call("join", "a", s.Dir).IsText(s.Dir)
	s.Call("join", "a", "~/b").IsText("~/b")
	s.Call("basename", "a/b.txt").IsText("b.txt")
	s.Call("dirname", "a/b.txt").IsText("a")
	for path, want := range map[string]string{"/a": "true", "/a/b": "true", "/a/..b": "true", "/ab": "false", "/a/../b": "false", "a": "false"} {
		s.Call("inside", path, "/a").Is(want)
	}
}
