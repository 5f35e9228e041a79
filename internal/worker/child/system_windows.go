package child

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// claimStdio takes the link out of the standard handles, where a program could
// inherit it or something could print to it by accident.
func claimStdio() (in, out, stderr *os.File, err error) {
	in, out = os.Stdin, os.Stdout
	null, err := os.Open(os.DevNull)
	if err != nil {
		return nil, nil, nil, err
	}
	os.Stdin, os.Stdout = null, os.Stderr
	return in, out, os.Stderr, errors.Join(
		windows.SetHandleInformation(windows.Handle(in.Fd()), windows.HANDLE_FLAG_INHERIT, 0),
		windows.SetHandleInformation(windows.Handle(out.Fd()), windows.HANDLE_FLAG_INHERIT, 0),
		windows.SetStdHandle(windows.STD_INPUT_HANDLE, windows.Handle(null.Fd())),
		windows.SetStdHandle(windows.STD_OUTPUT_HANDLE, windows.Handle(os.Stderr.Fd())),
	)
}

// parent need not be watched: the worker's job ends it with the server.
func parent() int { return 0 }
