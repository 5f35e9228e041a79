package http

import (
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// trickle sends back the request's body a byte at a time, and then does what the path says.
func trickle(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if charset := r.URL.Query().Get("charset"); charset != "" {
		w.Header().Set("Content-Type", "text/plain; charset="+charset)
	}
	if r.URL.Path == "/refuse" {
		w.WriteHeader(http.StatusForbidden)
	}
	for i := range body {
		_, _ = w.Write(body[i : i+1])
		_ = http.NewResponseController(w).Flush()
	}
	switch r.URL.Path {
	case "/drop":
		panic(http.ErrAbortHandler)
	case "/stay":
		<-r.Context().Done()
	}
}

func TestStreams(t *testing.T) {
	address, base := serve(t, trickle)
	s := script(t, address)
	collect := func(kind, path, body, want string) moduletest.Outcome {
		t.Helper()
		var got []byte
		outcome := s.Call("get", base+path, option("body", body), option("retries", 1), option(kind, goFunction(func(_ *builtin.Call, v value.Value) (_ value.Value, err error) {
			if v == value.Value(value.String("fail")) {
				return nil, errors.New("the function failed")
			}
			got, err = value.AppendJSON(got, v)
			return value.Bool(v != value.Value(value.String("enough"))), err
		})))
		if string(got) != want {
			t.Errorf("%s of %q:\n got %s\nwant %s", kind, body, got, want)
		}
		return outcome
	}
	collect("on_line", "/", "\ufeffé\r\n\nb\rc", `"é""""b""c"`).Attr("ok").Is("true")
	collect("on_line", "/", "\xff\xfea\x00\r\x00\n\x00\n\x01", `"a""Ċ"`).Attr("ok").Is("true")
	collect("on_line", "/?charset=utf-16be", "\x00a\x00\n\x00b", `"a""b"`).Attr("ok").Is("true")
	collect("on_line", "/?charset=windows-1251", "a\n\xc4\xe0\n", `"a""Да"`).Attr("ok").Is("true")
	collect("on_line", "/", "", "").Attr("ok").Is("true")
	collect("on_line", "/stay", "a\nenough\nb\n", `"a""enough"`).Attr("ok").Is("true")
	collect("on_line", "/stay", "fail\n", "").Fails("the function failed")
	collect("on_line", "/drop", "a\nhal", `"a"`).Fails("the connection closed")
	collect("on_line", "/refuse", "why\n", "").Attr("text").IsText("why\n")
	collect("on_event", "/", ": note\nevent: add\nid: 7\ndata: a\ndata:  b\n\nevent: empty\n\ndata\n\ndata: unfinished",
		`{"event":"add","data":"a\n b","id":"7"}{"event":"message","data":"","id":"7"}`).Attr("ok").Is("true")
}

func TestOnlyAWholeDownloadReplacesAFile(t *testing.T) {
	address, base := serve(t, trickle)
	s := moduletest.NewScript(t, Module(), backend.Grants{Net: []string{address}, Write: []string{"out"}})
	save := func(path, body, to string) moduletest.Outcome {
		return s.Call("get", base+path, option("body", body), option("save_to", to))
	}
	save("/", "good", "out/file").Attr("text").IsText("")
	save("/drop", "half", "out/file").Fails("the connection closed")
	save("/refuse", "why", "out/file").Attr("text").IsText("why")
	save("/", "good", "elsewhere").Fails("save_to", "not allowed")
	files, _ := os.ReadDir(filepath.Join(s.Dir, "out"))
	if data, err := os.ReadFile(filepath.Join(s.Dir, "out", "file")); string(data) != "good" || len(files) != 1 {
		t.Errorf("the folder has %v, and the file %q, %v", files, data, err)
	}
}
