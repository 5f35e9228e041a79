//go:build !unix

package install

import (
	"io/fs"
	"os"
)

// keepOwner has nothing to do: a new file takes its rights from its folder.
func keepOwner(*os.File, fs.FileInfo) {}
