package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/sys/fileperm"
)

const (
	backupSuffix = ".mcpscript.bak"
	lockSuffix   = ".mcpscript.lock"
	privateMode  = 0o600 // of a new config, which may hold secrets
)

var errBusy = errors.New("another program is changing it")

// A file is a config as it was read.
type file struct {
	path   string
	target string      // path, with symlinks followed
	info   fs.FileInfo // nil if it does not exist
	data   []byte
}

func readFile(path string) (*file, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &file{path: path, target: followLinks(path)}, nil
	}
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file; name the config itself with --config")
	case info.Size() > limits.HostConfigBytes:
		return nil, fmt.Errorf("it is larger than %d MiB; edit it by hand", limits.HostConfigBytes>>20)
	}
	data, err := os.ReadFile(path)
	return &file{path, followLinks(path), info, data}, err
}

// followLinks returns the file that path leads to, even if that does not
// exist yet. The caller has ruled out a loop.
func followLinks(path string) string {
	for {
		dir, base := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved + string(filepath.Separator)
		}
		link, err := os.Readlink(dir + base)
		if err != nil {
			return filepath.Clean(dir + base)
		}
		if path = link; !filepath.IsAbs(link) {
			path = dir + link
		}
	}
}

// replace saves a backup and then swaps the new content in, so that a reader
// sees the old config or the new one and never a part.
func (f *file) replace(data []byte) (backup string, err error) {
	if f.info != nil && f.info.Mode().Perm()&0o222 == 0 {
		return "", errors.New("it is read-only; make it writable, or see the change with --dry-run")
	}
	if err := os.MkdirAll(filepath.Dir(f.target), 0o755); err != nil {
		return "", err
	}
	// The new content is staged in a file that only one process can create,
	// which makes that file a lock too.
	staged := f.target + lockSuffix
	out, err := os.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, privateMode)
	if errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%w; if none is, delete %s", errBusy, staged)
	}
	if err != nil {
		return "", err
	}
	err = f.commit(out, data, f.target, func() error {
		if now, err := readFile(f.path); err != nil || !bytes.Equal(now.data, f.data) {
			return errBusy
		}
		if f.info == nil {
			return nil
		}
		backup = f.path + backupSuffix
		return f.saveCopy(backup)
	})
	return backup, err
}

func (f *file) saveCopy(path string) error {
	out, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	return f.commit(out, f.data, path, func() error { return nil })
}

// commit fills out, gives it f's owner and mode, and renames it to path if
// ready agrees. Otherwise it deletes it.
func (f *file) commit(out *os.File, data []byte, path string, ready func() error) error {
	_, err := out.Write(data)
	if f.info != nil {
		err = errors.Join(err, fileperm.Copy(out, f.info))
	}
	if err = errors.Join(err, out.Sync(), out.Close()); err == nil {
		err = ready()
	}
	if err == nil {
		err = os.Rename(out.Name(), path)
	}
	if err != nil {
		_ = os.Remove(out.Name())
	}
	return err
}
