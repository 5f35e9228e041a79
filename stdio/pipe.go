package stdio

import (
	"io"
	"os"

	"github.com/mcpscript/mcpscript/internal/sys/rawpipe"
)

func tuneInput(in io.Reader) io.Reader {
	if in == io.Reader(os.Stdin) && rawpipe.Stdin() != nil {
		return rawpipe.Stdin()
	}
	return in
}

func tuneOutput(out io.Writer, gone func()) io.Writer {
	if out == io.Writer(os.Stdout) {
		watchStdout(gone)
		if own := rawpipe.Stdout(); own != nil {
			return own
		}
	}
	return out
}
