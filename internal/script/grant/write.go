package grant

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcpscript/mcpscript/internal/sys/replacefile"
)

// WriteFile gives a file new content, as [replacefile.In] does. It writes through
// a link, and creates missing folders. perm is for a new file.
func (s *Set) WriteFile(name string, content io.Reader, perm fs.FileMode) error {
	var dir *os.Root
	var base string
	// The folder is held open, so that a long copy does not keep every move waiting.
	err := s.create(name, func(root *os.Root, rel string) (err error) {
		base = filepath.Base(rel)
		dir, err = root.OpenRoot(filepath.Dir(rel))
		return err
	})
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	// A link that was moved there meanwhile must not be written through.
	stillAllowed := func() error {
		if info, err := dir.Lstat(base); err == nil && !info.Mode().IsRegular() {
			return errors.New("something else took its place while it was being written")
		}
		return nil
	}
	return fileError(name, replacefile.In(dir, base, content, replacefile.Options{Perm: perm, Ready: stillAllowed}))
}

// AppendFile adds data to the end of a file in one write, and creates the file
// and its folders if they are missing.
func (s *Set) AppendFile(name, data string) error {
	return s.create(name, func(root *os.Root, rel string) error {
		file, err := openIn(root, rel, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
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
func (s *Set) create(name string, write func(root *os.Root, rel string) error) error {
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
		return write(root, rel)
	})
}
