package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

// holding returns a script whose folder has one file, "a".
func holding(t *testing.T, data []byte) moduletest.Script {
	s := moduletest.NewScript(t, Module(), backend.Grants{Read: []string{"."}})
	testkit.Must(t, os.WriteFile(filepath.Join(s.Dir, "a"), data, 0o600))
	return s
}

// zipped and tarred take a name and a text for each member.
func zipped(t *testing.T, members ...string) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(members); i += 2 {
		to, err := w.Create(members[i])
		testkit.Must(t, err)
		_, err = io.WriteString(to, members[i+1])
		testkit.Must(t, err)
	}
	testkit.Must(t, w.Close())
	return out.Bytes()
}

func tarred(t *testing.T, members ...string) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	testkit.Must(t, w.WriteHeader(&tar.Header{Name: "link", Typeflag: tar.TypeSymlink, Linkname: "a"}))
	for i := 0; i < len(members); i += 2 {
		testkit.Must(t, w.WriteHeader(&tar.Header{Name: members[i], Size: int64(len(members[i+1]))}))
		_, err := io.WriteString(w, members[i+1])
		testkit.Must(t, err)
	}
	testkit.Must(t, w.Close())
	return out.Bytes()
}

func packed(t *testing.T, data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write(data)
	testkit.Must(t, err)
	testkit.Must(t, w.Close())
	return out.Bytes()
}

func TestEveryFormatReadsAlike(t *testing.T) {
	members := []string{"d/", "", "d/x.csv", "old", "../up", "up", "__MACOSX/d/._x.csv", "fork", "./cafe\u0301", "tea", "d/x.csv", "new"}
	for _, data := range [][]byte{zipped(t, members...), tarred(t, members...), packed(t, tarred(t, members...))} {
		s := holding(t, data)
		s.Call("list", "a").Is("[\"d/x.csv\",\"../up\",\"./cafe\u0301\"]")
		for name, want := range map[string]value.Bytes{"d/x.csv": "new", "../up": "up", "café": "tea"} {
			if got := s.Call("read", "a", name); got.Value != want {
				t.Errorf("%s holds %q, %v", name, got.Value, got.Err)
			}
		}
		s.Call("read", "a", "d/x.cvs").Fails(`did you mean "d/x.csv"`)
		s.Call("read", "a", "a").Fails("has no file")
		s.Call("list", "../a").Fails("not allowed")
		holding(t, data[:len(data)*2/3-1]).Call("read", "a", "d/x.csv").Fails("cut short")
	}
	holding(t, zipped(t, "d\\caf\x82", "")).Call("list", "a").Is(`["d/café"]`)
	holding(t, zipped(t)).Call("list", "a").Is(`[]`)
}

func TestWhatCannotBeRead(t *testing.T) {
	holding(t, tarred(t)).Call("read", "a", "link").Fails("is a link")
	holding(t, packed(t, []byte("a log"))).Call("list", "a").Fails("fs.lines")
	holding(t, []byte("7z\xbc\xaf\x27\x1c")).Call("list", "a").Fails("a 7z archive")
	holding(t, nil).Call("list", "a").Fails("empty")
	for want, header := range map[string]zip.FileHeader{
		"limit of 128 MiB": {UncompressedSize64: limits.UnpackedBytes + 1},
		"damaged":          {UncompressedSize64: 1}, // it holds more than it claims
		"password":         {Flags: 1},
		"method 14":        {Method: 14},
	} {
		var out bytes.Buffer
		w := zip.NewWriter(&out)
		header.Name, header.CompressedSize64 = "x", 4
		to, err := w.CreateRaw(&header)
		testkit.Must(t, err)
		_, err = io.WriteString(to, "data")
		testkit.Must(t, err)
		testkit.Must(t, w.Close())
		holding(t, out.Bytes()).Call("read", "a", "x").Fails(want)
	}
	var huge bytes.Buffer
	testkit.Must(t, tar.NewWriter(&huge).WriteHeader(&tar.Header{Name: "x", Size: limits.TarScanBytes + 1}))
	holding(t, packed(t, huge.Bytes())).Call("list", "a").Fails("limit of 2 GiB")
	holding(t, huge.Bytes()).Call("read", "a", "x").Fails("limit of 128 MiB")
}
