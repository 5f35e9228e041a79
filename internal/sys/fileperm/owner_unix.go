//go:build unix

package fileperm

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner does its best: only root may give a file away.
func copyOwner(to *os.File, from fs.FileInfo) {
	stat := from.Sys().(*syscall.Stat_t)
	if to.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = to.Chown(-1, int(stat.Gid))
	}
}
