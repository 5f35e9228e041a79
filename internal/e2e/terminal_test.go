//go:build unix

package e2e

import (
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

const terminalScript = `
def order():
    """Take an order."""
    mcp.progress(1, total = 2, message = "cooking")
    answer = mcp.elicit("What size?", {"type": "object", "required": ["size"], "properties": {
        "size": {"type": "integer", "minimum": 1},
        "hot": {"type": "boolean", "default": True},
    }})
    if not answer["content"]:
        return answer["action"]
    return [dict(answer["content"], dish = mcp.sample("Name a dish")["text"])]

mcp.tool(order)
mcp.tool(lambda: "said " + mcp.elicit_url("Sign in.", "https://example.com/start")["action"], name = "signin", description = "Sign in.")
mcp.tool(lambda: "a\x1b[2Jb", name = "escape")
`

// A terminal is mcpscript under a real pseudo-terminal.
type terminal struct {
	t      *testing.T
	cmd    *exec.Cmd
	tty    *os.File
	unread string
}

func onTerminal(t *testing.T, env []string, command string, args ...string) *terminal {
	return startOnTerminal(t, env, append([]string{command, testkit.WriteFile(t, "tools.star", terminalScript)}, args...)...)
}

func startOnTerminal(t *testing.T, env []string, args ...string) *terminal {
	cmd := exec.Command(testkit.Binary(t), args...)
	cmd.Env = append([]string{"TERM=xterm"}, env...)
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 100})
	if err != nil {
		t.Fatal(err)
	}
	hang := time.AfterFunc(testkit.Patience, func() { _ = cmd.Process.Kill() })
	t.Cleanup(func() {
		hang.Stop()
		_ = cmd.Process.Kill()
		_ = tty.Close()
	})
	return &terminal{t: t, cmd: cmd, tty: tty}
}

// see reads until the screen shows text, and returns all up to it.
func (s *terminal) see(text string) string {
	s.t.Helper()
	for buf := make([]byte, 4096); !strings.Contains(s.unread, text); {
		n, err := s.tty.Read(buf)
		if s.unread += string(buf[:n]); err != nil && !strings.Contains(s.unread, text) {
			s.t.Fatalf("never saw %q in %q", text, s.unread)
		}
	}
	before, after, _ := strings.Cut(s.unread, text)
	s.unread = after
	return before + text
}

func (s *terminal) press(keys string) { _, _ = io.WriteString(s.tty, keys) }

func (s *terminal) exits(want int) {
	s.t.Helper()
	if _ = s.cmd.Wait(); s.cmd.ProcessState.ExitCode() != want {
		s.t.Errorf("exit code %d, want %d", s.cmd.ProcessState.ExitCode(), want)
	}
}

func TestServeOnATerminalSaysWhatToPaste(t *testing.T) {
	t.Parallel()
	s := onTerminal(t, nil, "serve")
	s.see("waiting for an MCP client on stdin")
	s.press(regexp.MustCompile(`\{.*\}`).FindString(s.see("}\x1b[0m")) + "\n")
	s.see(`"name":"order"`)
	s.press("\x04")
	s.exits(0)
}

func TestCallOnATerminalShowsProgressAsksAndDrawsATable(t *testing.T) {
	t.Parallel()
	s := onTerminal(t, nil, "call", "order")
	s.see("[############............]  50% cooking")
	s.see("size: ")
	s.press("0\n")
	s.see("want at least 1")
	s.press("12\n")
	s.see("hot (by default true; yes or no): ")
	s.press("\n")
	s.see("user: Name a dish")
	s.press("拉麵\n")
	s.see("\x1b[1msize  hot   dish\x1b[0m\r\n12    true  拉麵\r\n")
	s.exits(0)
}

func TestCallOnATerminalShowsAURL(t *testing.T) {
	t.Parallel()
	for typed, action := range map[string]string{"y\n": "accept", "\n": "decline"} {
		s := onTerminal(t, nil, "call", "signin")
		s.see("https://example.com/start")
		s.see("Accept? [y/N] ")
		s.press(typed)
		s.see("said " + action)
		s.exits(0)
	}
}

func TestAQuestionCanBeDeclinedOrInterrupted(t *testing.T) {
	t.Parallel()
	s := onTerminal(t, nil, "call", "order")
	s.see("size: ")
	s.press("\x04")
	s.see("decline")
	s.exits(0)

	s = onTerminal(t, nil, "call", "order")
	s.see("size: ")
	s.press("\x03")
	s.see("interrupted")
	s.exits(1)
}

func TestAResultCannotDriveTheTerminal(t *testing.T) {
	t.Parallel()
	onTerminal(t, nil, "call", "escape").see("a\ufffd[2Jb")
}

func TestListOnATerminalIsATableAndHonoursNoColor(t *testing.T) {
	t.Parallel()
	onTerminal(t, nil, "list").see("\x1b[1mKIND  NAME    PARAMETERS  DESCRIPTION\x1b[0m\r\ntool  order               Take an order.")
	for command, last := range map[string]string{"list": "escape", "serve": `"tools/list"}`, "check": "1 warning"} {
		if shown := onTerminal(t, []string{"NO_COLOR=1"}, command).see(last); strings.Contains(shown, "\x1b") {
			t.Errorf("%s has colour under NO_COLOR: %q", command, shown)
		}
	}
}
