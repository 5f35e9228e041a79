package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

const napper = `
def nap(seconds: float):
    print("napping")
    time.sleep(seconds)
    return "awake"

mcp.tool(nap)
`

func TestOneLinersPrintTheToolList(t *testing.T) {
	withEverything(t, "list", func(t *testing.T, script string) {
		for _, params := range []string{"", `,"params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}`} {
			cmd := serveEverything(t, script)
			cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"` + params + "}\n")
			out, err := cmd.Output()
			if err != nil || !json.Valid(out) || !bytes.Contains(out, []byte(`"tools":[{"name":"add"`)) {
				t.Errorf("%v: %s", err, out)
			}
		}
	})
}

func TestEOFAnswersEveryCallInFlight(t *testing.T) {
	t.Parallel()
	s := testkit.Serve(t, testkit.WriteFile(t, "nap.star", napper))
	short, long := s.BeginCall("nap", `{"seconds":0.2}`), s.BeginCall("nap", `{"seconds":50}`)
	s.AwaitStderr("napping")
	if code := s.Close(); code != 0 {
		t.Errorf("exit code %d", code)
	}
	if result, stopped := s.Result(short), s.Answer(long); result.Text != "awake" || !strings.Contains(stopped.Line, "shut down") {
		t.Errorf("got %s and %s", result.JSON, stopped.Line)
	}
}

func TestSignalEndsTheServerWithStdinOpen(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send these signals")
	}
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			s := testkit.Serve(t, testkit.WriteFile(t, "nap.star", napper))
			id := s.BeginCall("nap", `{"seconds":50}`)
			s.AwaitStderr("napping")
			if err := s.Cmd.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			if answer := s.Answer(id); !strings.Contains(answer.Line, "shut down") {
				t.Errorf("got %s", answer.Line)
			}
			if code := s.Close(); code != 0 {
				t.Errorf("exit code %d", code)
			}
		})
	}
}

// piped is a server whose stdout nobody reads unless the test does.
type piped struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *os.File
	lines  *bufio.Reader
	exited chan error
}

// servePiped returns once the server has answered.
func servePiped(t *testing.T) *piped {
	p := &piped{cmd: serveEverything(t, "everything.star"), exited: make(chan error, 1)}
	out, stdout, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	p.cmd.Stdout, p.out, p.lines = stdout, out, bufio.NewReader(out)
	if p.in, err = p.cmd.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	if err := p.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_ = stdout.Close()
	go func() { p.exited <- p.cmd.Wait() }()
	t.Cleanup(func() { _, _ = p.cmd.Process.Kill(), out.Close() })
	_ = out.SetReadDeadline(time.Now().Add(testkit.Patience)) // where pipes have deadlines
	p.sendAdds(1)
	if _, err := p.lines.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *piped) sendAdds(n int) {
	w := bufio.NewWriter(p.in)
	for id := range n {
		_, _ = fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"add","arguments":{"a":%[1]d,"b":1}}}`+"\n", id)
	}
	_ = w.Flush() // a server that is gone shows in what the test reads
}

func (p *piped) awaitExit(t *testing.T) {
	t.Helper()
	select {
	case err := <-p.exited:
		if err != nil {
			t.Error(err)
		}
	case <-time.After(testkit.Patience):
		t.Fatal("the server is still running")
	}
}

func TestClosedStdoutEndsTheServer(t *testing.T) {
	for name, requests := range map[string]int{"writing": 1, "idle": 0} {
		t.Run(name, func(t *testing.T) {
			if requests == 0 && runtime.GOOS != "linux" {
				t.Skip("here a closed stdout may show only at the next write")
			}
			t.Parallel()
			p := servePiped(t)
			_ = p.out.Close()
			p.sendAdds(requests)
			p.awaitExit(t)
		})
	}
}

func TestSignalLeavesNoHalfLineInAFullPipe(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems' pipes take less in one piece")
	}
	for _, size := range []int{100, 10_000, 700_000} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			t.Parallel()
			p := servePiped(t)
			// An answer is as long as its id, and together they overfill any pipe.
			requests := 3_000_000 / size
			for id := range requests {
				_, _ = fmt.Fprintf(p.in, `{"jsonrpc":"2.0","id":"%0*d","method":"ping"}`+"\n", size, id)
			}
			if err := p.cmd.Process.Signal(syscall.SIGTERM); err != nil {
				t.Fatal(err)
			}
			p.awaitExit(t)
			rest, err := io.ReadAll(p.lines)
			if err != nil || !bytes.HasSuffix(rest, []byte("}\n")) || bytes.Count(rest, []byte("\n")) >= requests {
				t.Errorf("%v after %d bytes that end in %q", err, len(rest), rest[max(0, len(rest)-80):])
			}
		})
	}
}

func TestHundredThousandUnreadRequestsAreAllAnswered(t *testing.T) {
	const requests = 100_000
	p := servePiped(t)
	sent := make(chan struct{})
	go func() {
		p.sendAdds(requests)
		close(sent)
	}()
	select {
	case <-sent:
	case <-time.After(10 * time.Second): // the server may have stopped reading, as it is allowed to
	}
	answered := make([]bool, requests)
	for range requests {
		line, err := p.lines.ReadBytes('\n')
		var m struct {
			ID     int
			Result struct{ StructuredContent struct{ Sum int } }
		}
		if err != nil || json.Unmarshal(line, &m) != nil || m.Result.StructuredContent.Sum != m.ID+1 || answered[m.ID] {
			t.Fatalf("%v: %s", err, line)
		}
		answered[m.ID] = true
	}
}
