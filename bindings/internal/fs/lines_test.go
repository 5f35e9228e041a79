package fs

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/testkit"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

func packed(t *testing.T, data value.Bytes) value.Bytes {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write([]byte(data))
	testkit.Must(t, err)
	testkit.Must(t, w.Close())
	return value.Bytes(out.String())
}

func TestLinesInEveryEncodingAndLineEnd(t *testing.T) {
	s := script(t)
	want := []string{"", strings.Repeat("é ", blockBytes)}
	for i := range 20_000 {
		want = append(want, fmt.Sprintf("n° %d %s", i, strings.Repeat("€", i%7)))
	}
	for name := range encodings {
		for end, last := range map[string]string{"\n": "", "\r\n": "\r\n", "\r": "\r"} {
			data := encoded(t, name, strings.Join(want, end)+last)
			if end == "\n" {
				data = packed(t, data[:1000]) + packed(t, data[1000:])
			}
			s.Call("write", "log", data).Is("null")
			got := s.Call("lines", "log")
			if items, _ := got.Value.(value.List); !slices.Equal(items, value.Strings(want)) {
				t.Errorf("%s, %q: got %d lines, %v", name, end, len(items), got.Err)
			}
		}
	}
}

func TestLinesAtTheEdges(t *testing.T) {
	s := script(t)
	long := strings.Repeat("x", textfile.SampleBytes-1)
	for data, want := range map[value.Bytes]string{
		"": `[]`, "\n": `[""]`, "a\n\n": `["a",""]`, "\ufeff": `[]`, value.Bytes(long + "\r\nb"): `["` + long + `","b"]`,
		packed(t, "a\n") + packed(t, "") + packed(t, "b\n") + "\x00\x00\x00": `["a","b"]`,
	} {
		s.Call("write", "log", data).Is("null")
		s.Call("lines", "log").Is(want)
	}
	var many strings.Builder
	for i := range 30_000 {
		fmt.Fprintln(&many, i)
	}
	whole := packed(t, value.Bytes(many.String()))
	for data, want := range map[value.Bytes]string{
		whole[:len(whole)-9]:                            "cut short",
		whole + "\x00\x00 and then some more":           "invalid header",
		packed(t, "%PDF-1.4"):                           "log: this is a PDF",
		value.Bytes(many.String() + "\xc4\xe0\xf2\xe0"): "log: line 30001: the text is not UTF-8",
		packed(t, value.Bytes(strings.Repeat("x", limits.FileLineBytes+blockBytes+1))): "line 1 is longer than the limit",
	} {
		s.Call("write", "log", data).Is("null")
		s.Call("lines", "log").Fails(want)
	}
}

func TestANamedEncoding(t *testing.T) {
	s, cyrillic := script(t), option("encoding", "windows-1251")
	s.Call("write", "a", value.Bytes("\xc4\xe0\xf2\xe0\n\xe4\xe0\n")).Is("null")
	for _, part := range [][]any{{"a"}, {"a", option("head", 1)}, {"a", option("tail", 1)}} {
		s.Call("read", part...).Fails("a: ", `Дата in "windows-1251"`)
	}
	s.Call("update", "a", adding("нет")).Fails("option encoding")
	s.Call("update", "a", adding("日本"), cyrillic).Fails("windows-1251, which lacks")
	s.Call("update", "a", adding("нет"), cyrillic).Is("null")
	s.Call("read", "a", cyrillic).IsText("Дата\nда\nнет")
	s.Call("read", "a", cyrillic, option("head", 1)).IsText("Дата\n")
	s.Call("read", "a", cyrillic, option("tail", 1)).IsText("нет")
	s.Call("lines", "a", cyrillic).Is(`["Дата","да","нет"]`)

	s.Call("write", "a.gz", packed(t, "text")).Is("null")
	s.Call("read", "a.gz").Fails("a.gz: this is gzip data", "fs.lines")
	s.Call("read", "a.gz", option("tail", 1)).Fails("gzip")
	s.Call("update", "a.gz", adding("!")).Fails("gzip")
}

func TestCopy(t *testing.T) {
	s := script(t, "a", "b", "folder/c")
	s.Call("copy", "a", "new/a").Is("null")
	s.Call("read", "new/a").IsText("a")
	s.Call("copy", "a", "b").Fails("already exists", "replace")
	s.Call("copy", "a", "./a", true).Fails("the same file")
	s.Call("copy", "a", "folder").Fails("add the file's name")
	s.Call("copy", "folder", "other").Fails("is a folder")
	s.Call("copy", "a", "../a").Fails("writing ../a is not allowed")
	stopped, stop := context.WithCancel(t.Context())
	stop()
	s.CallContext(stopped, "copy", "a", "b", true).Fails("canceled")
	s.Call("read", "b").IsText("b")
	s.Call("copy", "a", "b", true).Is("null")
	s.Call("read", "b").IsText("a")
}

func TestNamesFollowTheDisk(t *testing.T) {
	s := script(t, "notes/private/s.txt", "cafe\u0301.md")
	_, err := os.Stat(filepath.Join(s.Dir, "notes", "PRIVATE"))
	s.Call("inside", "notes/PRIVATE/s.txt", "notes/private").Is(fmt.Sprint(err == nil))
	s.Call("inside", filepath.Join(s.Dir, "notes", "new"), "notes").Is("true")
	s.Call("glob", "caf\u00e9*").Is("[\"cafe\u0301.md\"]")
	s.Call("glob", "*.md", option("exclude", "caf\u00e9*")).Is("[]")
	s.Call("move", "notes/private/s.txt", "notes/private/S.txt").Is("null")
	s.Call("list", "notes/private").Is(`["S.txt"]`)
}

func TestAnUpdateWaitsForOneUnderAnotherName(t *testing.T) {
	s := script(t, "a")
	if err := os.Link(filepath.Join(s.Dir, "a"), filepath.Join(s.Dir, "b")); err != nil {
		t.Skip("no hard links here:", err)
	}
	s.Call("update", "a", moduletest.Callback(func(string) (value.Value, error) {
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		s.CallContext(ctx, "update", "b", adding("never")).Fails("deadline")
		return value.String("new"), nil
	})).Is("null")
	s.Call("read", "b").IsText("new")
}
