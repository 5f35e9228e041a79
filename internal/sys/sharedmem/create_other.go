//go:build unix && !linux

package sharedmem

import "os"

func create() (*os.File, error) { return createUnlinked() }
