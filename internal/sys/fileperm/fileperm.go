// Package fileperm keeps a file's permissions when a new file takes its place.
package fileperm

import (
	"errors"
	"io/fs"
	"os"
)

// Copy gives draft the mode of original, and its owner and group as far as this
// user may.
func Copy(draft *os.File, original fs.FileInfo) error {
	copyOwner(draft, original)
	// Some file systems have no modes to set.
	if err := draft.Chmod(original.Mode()); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
