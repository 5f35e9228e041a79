//go:build !linux

package stdio

import (
	"io"
	"os"
)

func tuneInput(in io.Reader) io.Reader { return in }

func tuneOutput(out io.Writer, gone func()) io.Writer {
	if out == io.Writer(os.Stdout) {
		watchStdout(gone)
	}
	return out
}
