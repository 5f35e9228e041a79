package install

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/sys/replacefile"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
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

// readFile waits a moment for a config that another program holds open.
func readFile(path string) (f *file, err error) {
	err = replacefile.RetryOpen(func() (err error) {
		f, err = readOnce(path)
		return err
	})
	return f, err
}

func readOnce(path string) (*file, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &file{path: path, target: samepath.Real(path)}, nil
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
	return &file{path, samepath.Real(path), info, data}, err
}

func (c Config) backupPath() string {
	if c.BackupDir == "" {
		return c.Path + backupSuffix
	}
	sum := sha256.Sum256([]byte(c.Path))
	return filepath.Join(c.BackupDir, fmt.Sprintf("%x-%s%s", sum[:8], filepath.Base(c.Path), backupSuffix))
}

// replace saves a backup and then swaps the new content in, so that a reader
// sees the old config or the new one and never a part.
func (f *file) replace(data []byte, backupPath string) (backup string, err error) {
	if f.info != nil && f.info.Mode().Perm()&0o222 == 0 {
		return "", errors.New("it is read-only; make it writable, or see the change with --dry-run")
	}
	if err := os.MkdirAll(filepath.Dir(f.target), 0o755); err != nil {
		return "", err
	}
	// Only one process can create this file.
	lockPath := f.target + lockSuffix
	lock, err := os.OpenFile(lockPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, privateMode)
	if errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%w; if none is, delete %s", errBusy, lockPath)
	}
	if err != nil {
		return "", err
	}
	_ = lock.Close()
	defer func() { _ = replacefile.Retry(func() error { return os.Remove(lockPath) }) }()
	err = replacefile.Path(f.target, string(data), replacefile.Options{Perm: privateMode, Ready: func() error {
		if now, err := readFile(f.path); err != nil || !bytes.Equal(now.data, f.data) {
			return errBusy
		}
		if f.info == nil {
			return nil
		}
		backup = backupPath
		if err := os.MkdirAll(filepath.Dir(backup), 0o700); err != nil {
			return err
		}
		return f.saveCopy(backup)
	}})
	return backup, err
}

// saveCopy writes what was read to path, no more readable than the config is.
func (f *file) saveCopy(path string) error {
	var config *os.File
	err := replacefile.RetryOpen(func() (err error) {
		config, err = os.Open(f.target)
		return err
	})
	if err != nil {
		return err
	}
	defer func() { _ = config.Close() }()
	// A link at path must not be written through. A folder there makes the write fail.
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return replacefile.Path(path, string(f.data), replacefile.Options{Like: config})
}
