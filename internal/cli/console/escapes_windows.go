package console

import (
	"os"

	"golang.org/x/sys/windows"
)

// EnableEscapes makes a console act on colours and cursor moves, and not print them.
func EnableEscapes(f *os.File) {
	var mode uint32
	if handle := windows.Handle(f.Fd()); windows.GetConsoleMode(handle, &mode) == nil {
		_ = windows.SetConsoleMode(handle, mode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	}
}
