//go:build unix

package exec

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

var option = moduletest.Option

func script(t *testing.T) moduletest.Script {
	return moduletest.NewScript(t, Module(), backend.Grants{Run: []string{"sh", "cat", "echo", "no-such-program", "./tool"}, Env: []string{"GRANTED"}})
}

func argv(words ...string) value.List { return value.Strings(words) }
func sh(command string) value.List    { return argv("sh", "-c", command) }

func TestResults(t *testing.T) {
	s := script(t)
	s.Call("run", sh("echo out; echo err >&2; exit 3")).Is(`{"code":3,"stdout":"out\n","stderr":"err\n"}`)
	s.Call("run", sh("kill -9 $$")).Attr("code").Is("-9")
	s.Call("run", append(argv("echo", "$HOME;", "*", "a  b"), value.Int(7))).Attr("stdout").IsText("$HOME; * a  b 7\n")
	big := strings.Repeat("x", 1<<20)
	s.Call("run", argv("cat"), option("input", big)).Attr("stdout").IsText(big)
	s.Call("run", argv("echo"), option("input", big)).Attr("code").Is("0")
}

func TestStdinIsNotInherited(t *testing.T) {
	ours, err := os.Open(testkit.WriteFile(t, "stdin", "not for the program"))
	testkit.Must(t, err)
	defer func(before *os.File) { os.Stdin, _ = before, ours.Close() }(os.Stdin)
	os.Stdin = ours
	script(t).Call("run", argv("cat")).Is(`{"code":0,"stdout":"","stderr":""}`)
}

func TestOutputThatIsNotUTF8(t *testing.T) {
	s := script(t)
	latin1 := s.Call("run", sh(`printf 'caf\351'`))
	latin1.Attr("stdout").IsText("café")
	latin1.Attr("bytes").Is(`"Y2Fm6Q=="`)
	s.Call("run", sh(`printf '\211PNG\000'`)).Attr("stdout").IsText("\x89PNG\x00")
}

func TestEnvironmentAndFolder(t *testing.T) {
	t.Setenv("GRANTED", "yes")
	t.Setenv("SECRET", "no")
	s := script(t)
	env := option("env", value.Dict{value.F("EXTRA", value.Int(1))})
	s.Call("run", sh("echo $GRANTED/$SECRET/$EXTRA/$PATH"), env).Attr("stdout").IsText("yes//1/" + os.Getenv("PATH") + "\n")

	if err := errors.Join(os.Mkdir(filepath.Join(s.Dir, "sub"), 0o777), os.WriteFile(filepath.Join(s.Dir, "tool"), []byte("#!/bin/sh\necho *"), 0o777)); err != nil {
		t.Fatal(err)
	}
	s.Call("run", argv("./tool")).Attr("stdout").IsText("sub tool\n")
	s.Call("run", argv("./tool"), option("cwd", "sub")).Attr("stdout").IsText("*\n")
}

func TestErrors(t *testing.T) {
	s := script(t)
	s.Call("run", argv("no-such-program")).Fails("no-such-program was not found in PATH=" + os.Getenv("PATH"))
	s.Call("run", argv("./tool")).Fails("./tool: no such file")
	s.Call("run", argv("ls")).Fails(`mcp.allow(run=["ls"])`)
	s.Call("run", "echo hi").Fails("there is no shell")
	s.Call("run", argv()).Fails("empty")
	s.Call("run", append(argv("echo"), value.Null{})).Fails("argv", "got null")
	s.Call("run", argv("echo", "a\x00")).Fails("NUL")
	s.Call("run", argv("echo"), option("cwd", "none")).Fails("cwd: none is not a folder")
	s.Call("run", argv("echo"), option("timeout", 0)).Fails("timeout")
	s.Call("run", argv("echo"), option("env", value.Dict{value.F("A=B", value.String(""))})).Fails("env")
	s.Call("run", argv("cat", "/dev/zero")).Fails("cat wrote too much output", "32 MiB")
}

// withGrandchild starts a grandchild that holds the output pipes and a FIFO. The
// function that it returns waits until the FIFO closes, which shows that it has ended.
func withGrandchild(t *testing.T, s moduletest.Script, then string) (command value.List, awaitEnd func()) {
	fifo := filepath.Join(s.Dir, "alive")
	if err := syscall.Mkfifo(fifo, 0o666); err != nil {
		t.Fatal(err)
	}
	alive, err := os.OpenFile(fifo, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		t.Fatal(err)
	}
	return sh("exec 3>alive; trap '' TERM; sleep 3600 & echo started; " + then), func() {
		defer func() { _ = alive.Close() }()
		if _, err := io.ReadAll(alive); err != nil {
			t.Error(err)
		}
	}
}

func TestTheWholeGroupEnds(t *testing.T) {
	t.Run("on timeout", func(t *testing.T) {
		s := script(t)
		command, awaitEnd := withGrandchild(t, s, "wait")
		s.Call("run", command, option("timeout", 0.3)).Fails("sh timed out after 300ms")
		awaitEnd()
	})
	t.Run("on cancellation", func(t *testing.T) {
		s := script(t)
		command, awaitEnd := withGrandchild(t, s, "wait")
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		s.CallContext(ctx, "run", command, option("on_line", moduletest.Callback(func(string) (value.Value, error) {
			cancel()
			awaitEnd()
			return nil, nil
		}))).Fails("canceled")
	})
	t.Run("when on_line fails", func(t *testing.T) {
		s := script(t)
		command, awaitEnd := withGrandchild(t, s, "wait")
		s.Call("run", command, option("on_line", moduletest.Callback(func(line string) (value.Value, error) {
			return nil, errors.New(line)
		}))).Fails("started")
		awaitEnd()
	})
	t.Run("when the program exits", func(t *testing.T) {
		s := script(t)
		command, awaitEnd := withGrandchild(t, s, "exit 0")
		s.Call("run", command).Attr("stdout").IsText("started\n")
		awaitEnd()
	})
}

func TestADaemonThatHoldsThePipesDoesNotHoldTheCall(t *testing.T) {
	testkit.Program(t, "setsid")
	output := script(t).Call("run", sh(`mkfifo left; setsid sh -c 'echo $$ >left; exec sleep 3600' & cat left`)).Attr("stdout").Text()
	pid, err := strconv.Atoi(strings.TrimSpace(output))
	if err == nil {
		err = syscall.Kill(pid, syscall.SIGKILL)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestLinesArriveWhileTheProgramRuns(t *testing.T) {
	s := script(t)
	var lines []string
	s.Call("run", sh(`printf 'one\r\ntw'; until [ -e go ]; do sleep 0.01; done; printf 'o\nend'`),
		option("on_line", moduletest.Callback(func(line string) (value.Value, error) {
			lines = append(lines, line)
			return nil, os.WriteFile(filepath.Join(s.Dir, "go"), nil, 0o666)
		}))).Attr("stdout").IsText("one\r\ntwo\nend")
	if want := []string{"one", "two", "end"}; !slices.Equal(lines, want) {
		t.Errorf("got %q, want %q", lines, want)
	}
}
