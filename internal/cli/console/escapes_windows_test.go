package console

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/windows"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestAConsoleIsMadeToActOnEscapes(t *testing.T) {
	if os.Getenv("OWN_CONSOLE") == "" {
		again := exec.Command(os.Args[0], "-test.run="+t.Name())
		again.Env = append(os.Environ(), "OWN_CONSOLE=1")
		again.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
		if out, err := again.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
		return
	}
	screen, err := os.OpenFile("CONOUT$", os.O_RDWR, 0)
	testkit.Must(t, err)
	defer func() { _ = screen.Close() }()
	testkit.Must(t, windows.SetConsoleMode(windows.Handle(screen.Fd()), windows.ENABLE_WRAP_AT_EOL_OUTPUT))

	EnableEscapes(screen)
	var mode uint32
	testkit.Must(t, windows.GetConsoleMode(windows.Handle(screen.Fd()), &mode))
	if want := uint32(windows.ENABLE_WRAP_AT_EOL_OUTPUT | windows.ENABLE_PROCESSED_OUTPUT | windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING); mode != want {
		t.Errorf("the mode is %#x, want %#x", mode, want)
	}
}
