package grant

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcpscript/mcpscript/internal/sys/fileperm"
)

// WriteFile replaces a file in one step, so that a reader sees the old content or
// the new and never a part. It keeps the file's mode and owner, writes through a
// link, and creates missing folders. perm is for a new file.
func (s *Set) WriteFile(name string, content io.Reader, perm fs.FileMode) error {
	return s.create(name, func(p place, root *os.Root, rel string) error {
		if p.info != nil {
			// A rename would succeed on a file that its owner made read-only.
			existing, err := root.OpenFile(rel, os.O_WRONLY|neverWait, 0)
			if err != nil {
				return err
			}
			_ = existing.Close()
			perm = 0o600
		}
		draftName := filepath.Join(filepath.Dir(rel), ".mcpscript-"+rand.Text()[:12]+".tmp")
		draft, err := root.OpenFile(draftName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
		if err != nil {
			return err
		}
		err = fill(draft, content, p.info)
		if closeErr := draft.Close(); err == nil {
			err = closeErr
		}
		if err == nil {
			err = root.Rename(draftName, rel)
		}
		if err != nil {
			_ = root.Remove(draftName)
		}
		return err
	})
}

func fill(draft *os.File, content io.Reader, original fs.FileInfo) error {
	if _, err := io.Copy(draft, content); err != nil {
		return err
	}
	if original != nil {
		if err := fileperm.Copy(draft, original); err != nil {
			return err
		}
	}
	return draft.Sync()
}

// AppendFile adds data to the end of a file in one write, and creates the file
// and its folders if they are missing.
func (s *Set) AppendFile(name, data string) error {
	return s.create(name, func(_ place, root *os.Root, rel string) error {
		file, err := root.OpenFile(rel, os.O_WRONLY|os.O_APPEND|os.O_CREATE|neverWait, 0o666)
		if err != nil {
			return err
		}
		_, err = file.WriteString(data)
		if closeErr := file.Close(); err == nil {
			err = closeErr
		}
		return err
	})
}

var errNamesFolder = errors.New("the slash at its end names a folder\nadd the file's name")

func namesFolder(name string) bool { return os.IsPathSeparator(name[len(name)-1]) }

// create runs write once the file's folder exists.
func (s *Set) create(name string, write func(p place, root *os.Root, rel string) error) error {
	moving.RLock()
	defer moving.RUnlock()
	p, err := s.locateFile(name, Write)
	if err != nil {
		return err
	}
	if namesFolder(name) {
		return fileError(name, errNamesFolder)
	}
	if err := p.createTop(); err != nil {
		return err
	}
	return p.inRoot(func(root *os.Root, rel string) error {
		if p.info == nil {
			if err := root.MkdirAll(filepath.Dir(rel), 0o777); err != nil {
				return err
			}
		}
		return write(p, root, rel)
	})
}
