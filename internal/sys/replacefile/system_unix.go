//go:build unix

package replacefile

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// neverWait keeps open from waiting on a pipe.
const neverWait = syscall.O_NONBLOCK | syscall.O_NOCTTY

func blocksOpen(error) bool       { return false }
func blocksChange(error) bool     { return false }
func isMountPoint(err error) bool { return errors.Is(err, syscall.EBUSY) }

func linkCount(file *os.File) uint64 {
	var stat unix.Stat_t
	if unix.Fstat(int(file.Fd()), &stat) != nil {
		return 1
	}
	return uint64(stat.Nlink)
}

// copyAttributes reports whether to now has from's owner, group, mode and
// extended attributes, which include Linux's access lists.
func copyAttributes(to, from *os.File) bool {
	want, wantErr := from.Stat()
	have, haveErr := to.Stat()
	if wantErr != nil || haveErr != nil {
		return false
	}
	complete := copyExtended(int(to.Fd()), int(from.Fd()))
	w, h := want.Sys().(*syscall.Stat_t), have.Sys().(*syscall.Stat_t)
	if (w.Uid != h.Uid || w.Gid != h.Gid) && to.Chown(int(w.Uid), int(w.Gid)) != nil {
		complete = false // only root may give a file away
		_ = to.Chown(-1, int(w.Gid))
	}
	// Some file systems have no modes to set.
	err := to.Chmod(want.Mode())
	return complete && (err == nil || errors.Is(err, errors.ErrUnsupported))
}

func copyExtended(to, from int) bool {
	wanted := extendedNames(from)
	for _, name := range extendedNames(to) {
		if !slices.Contains(wanted, name) && strings.HasPrefix(name, "system.posix_acl") { // inherited from the folder
			_ = unix.Fremovexattr(to, name)
		}
	}
	for _, name := range wanted {
		data, err := extended(from, name)
		if err != nil {
			return false
		}
		if present, err := extended(to, name); (err != nil || !bytes.Equal(present, data)) && unix.Fsetxattr(to, name, data, 0) != nil {
			return false
		}
	}
	return true
}

// extendedNames leaves out the attributes that the system ties to the old content.
func extendedNames(fd int) []string {
	list, _ := sized(func(buffer []byte) (int, error) { return unix.Flistxattr(fd, buffer) }) // many disks have none
	return slices.DeleteFunc(strings.Split(string(list), "\x00"), func(name string) bool {
		return slices.Contains([]string{
			"", "security.capability", "security.ima", "security.evm", "com.apple.decmpfs", "com.apple.provenance", "com.apple.macl",
		}, name)
	})
}

func extended(fd int, name string) ([]byte, error) {
	return sized(func(buffer []byte) (int, error) { return unix.Fgetxattr(fd, name, buffer) })
}

// sized asks for the size first.
func sized(read func([]byte) (int, error)) ([]byte, error) {
	size, err := read(nil)
	if err != nil || size == 0 {
		return nil, err
	}
	buffer := make([]byte, size)
	if size, err = read(buffer); err != nil {
		return nil, err
	}
	return buffer[:size], nil
}
