package replacefile

import (
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// Retry runs a rename or a removal, and again for a short while if another
// program holds the file, as Windows' virus scanners and sync clients do.
func Retry(change func() error) error { return retry(change, blocksChange) }

// RetryOpen is Retry for opening a file.
func RetryOpen(open func() error) error { return retry(open, blocksOpen) }

func retry(try func() error, isBusy func(error) bool) error {
	const longestPause = 100 * time.Millisecond
	var waited time.Duration
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		if err := try(); err == nil || !isBusy(err) || waited >= limits.BusyFileWait {
			return err
		}
		time.Sleep(pause)
		waited += pause
	}
}
