//go:build !unix

package stdio

import (
	"errors"
	"syscall"
)

// watchStdout does nothing here: a closed output shows at the next write.
func watchStdout(func()) {}

func isHangUp(err error) bool {
	const brokenPipe, pipeClosing, pipeNotConnected = 109, 232, 233 // as Windows numbers them
	code, _ := errors.AsType[syscall.Errno](err)
	return code == brokenPipe || code == pipeClosing || code == pipeNotConnected
}
