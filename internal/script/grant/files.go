package grant

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/mcpscript/mcpscript/internal/sys/replacefile"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
)

// moving is held for writing by Rename, the one way for a script to put a link
// somewhere, and for reading between any other check and its use. Against other
// programs, os.Root keeps each operation inside its grant.
var moving sync.RWMutex

// inRoot runs do on p's name inside its granted folder. When p is itself the grant, or the
// grant is still to be made, the folder above it is used instead.
func (p place) inRoot(do func(root *os.Root, rel string) error) error {
	dir := p.top
	if p.path == dir && !p.isDir() {
		dir = filepath.Dir(dir)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return fileError(p.name, err)
	}
	defer func() { _ = root.Close() }()
	rel, err := filepath.Rel(dir, p.path)
	if err == nil {
		err = do(root, rel)
	}
	return fileError(p.name, err)
}

// createTop makes the granted folder, or the folder of a granted file.
func (p place) createTop() error {
	switch {
	case p.info != nil:
		return nil
	case p.path == p.top:
		return fileError(p.name, os.MkdirAll(filepath.Dir(p.top), 0o777))
	}
	return fileError(p.name, os.MkdirAll(p.top, 0o777))
}

// OpenFile is os.OpenFile within the grants. It opens only files and folders.
func (s *Set) OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error) {
	moving.RLock()
	defer moving.RUnlock()
	access := Read
	if flag&(os.O_WRONLY|os.O_RDWR|os.O_APPEND|os.O_CREATE|os.O_TRUNC) != 0 {
		access = Write
	}
	p, err := s.locateFile(name, access)
	if err == nil && flag&os.O_CREATE != 0 {
		err = p.createTop()
	}
	if err != nil {
		return nil, err
	}
	return p.open(flag, perm)
}

func (p place) open(flag int, perm fs.FileMode) (file *os.File, err error) {
	err = p.inRoot(func(root *os.Root, rel string) error {
		if file, err = openIn(root, rel, flag, perm); err != nil {
			return err
		}
		info, err := file.Stat()
		if err == nil {
			err = checkOpenable(p.name, info)
		}
		if err != nil {
			_ = file.Close()
			file = nil
		}
		return err
	})
	return file, err
}

func openIn(root *os.Root, rel string, flag int, perm fs.FileMode) (file *os.File, err error) {
	err = replacefile.RetryOpen(func() (err error) {
		file, err = root.OpenFile(rel, flag|neverWait, perm)
		return err
	})
	return file, err
}

// Stat is os.Stat within the grants. It also returns the real path.
func (s *Set) Stat(name string) (path string, info fs.FileInfo, err error) {
	p, err := s.locate(name, Read, true)
	if err != nil || p.info != nil {
		return p.path, p.info, err
	}
	err = p.inRoot(func(root *os.Root, rel string) error {
		info, err = root.Stat(rel)
		return err
	})
	return p.path, info, err
}

// Resolve returns the real absolute form of a path that the script may read,
// whether or not anything is there.
func (s *Set) Resolve(name string) (string, error) {
	p, err := s.locate(name, Read, true)
	return p.path, err
}

// MkdirAll is os.MkdirAll within the grants.
func (s *Set) MkdirAll(name string) error {
	moving.RLock()
	defer moving.RUnlock()
	p, err := s.locate(name, Write, true)
	if err != nil || p.isDir() {
		return err
	}
	if err := s.checkContent(p); err != nil {
		return err
	}
	if err := p.createTop(); err != nil {
		return err
	}
	return p.inRoot(func(root *os.Root, rel string) error { return root.MkdirAll(rel, 0o777) })
}

// Remove is os.Remove within the grants: it removes a file, a link or an empty folder.
func (s *Set) Remove(name string) error { return s.remove(name, (*os.Root).Remove) }

// RemoveAll removes a folder with all that it holds. A missing one is an error.
func (s *Set) RemoveAll(name string) error {
	return s.remove(name, func(root *os.Root, rel string) error {
		if _, err := root.Lstat(rel); err != nil {
			return err
		}
		return root.RemoveAll(rel)
	})
}

func (s *Set) remove(name string, remove func(*os.Root, string) error) error {
	moving.RLock()
	defer moving.RUnlock()
	p, err := s.locateName(name)
	if err != nil {
		return err
	}
	if p.path == p.top {
		p.top = filepath.Dir(p.top)
	}
	return p.inRoot(func(root *os.Root, rel string) error {
		return replacefile.Retry(func() error { return remove(root, rel) })
	})
}

// locateName is locate for removing or replacing a name, which may be a link's.
func (s *Set) locateName(name string) (place, error) {
	p, err := s.locate(name, Write, false)
	if err == nil {
		err = s.checkName(p)
	}
	return p, err
}

// ErrCrossDevice is Rename's error for a move to another disk.
var ErrCrossDevice = errors.New("cannot be moved to another disk")

// Rename is os.Rename within the grants. It creates missing folders. Unless
// replace is set, it is an error if something is at the new name.
func (s *Set) Rename(oldName, newName string, replace bool) error {
	moving.Lock()
	defer moving.Unlock()
	from, err := s.locateName(oldName)
	if err != nil {
		return err
	}
	to, err := s.locateName(newName)
	switch {
	case err != nil:
		return err
	case from.info == nil:
		_, err := os.Lstat(from.path)
		return fileError(oldName, err)
	case namesFolder(newName) && !from.isDir():
		return fileError(newName, errNamesFolder)
	case to.info != nil && !replace && !samepath.Same(from.path, to.path):
		return fileError(newName, fs.ErrExist)
	case from.isDir() && inside(filepath.Dir(to.path), from.path):
		return fileError(oldName, errors.New("a folder cannot be moved into itself"))
	}
	if err := s.checkArrival(from, to); err != nil {
		return err
	}
	if err := to.createTop(); err != nil {
		return err
	}
	if to.info == nil {
		if err := to.inRoot(func(root *os.Root, rel string) error { return root.MkdirAll(filepath.Dir(rel), 0o777) }); err != nil {
			return err
		}
	}
	if err := rename(from, to); err != nil || to.info == nil || !samepath.Same(from.path, to.path) {
		return err
	}
	return respell(to)
}

// respell finishes a change of case on the disks that take it for no change, and report success.
func respell(p place) error {
	entries, _ := os.ReadDir(filepath.Dir(p.path)) // what cannot be listed shows no case
	if len(entries) == 0 || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == filepath.Base(p.path) }) {
		return nil
	}
	aside := p
	aside.path += "." + rand.Text()[:6]
	if err := rename(p, aside); err != nil {
		return err
	}
	if err := rename(aside, p); err != nil {
		return fmt.Errorf("%w\nit is now at %s", err, aside.path)
	}
	return nil
}

// rename works in the nearest folder that holds both, since they may be in different grants.
func rename(from, to place) error {
	common := from.top
	for !samepath.SpeltInside(filepath.Dir(from.path), common) || !inside(filepath.Dir(to.path), common) {
		if common == filepath.Dir(common) {
			return fileError(from.name, ErrCrossDevice)
		}
		common = filepath.Dir(common)
	}
	to.top, _ = samepath.Inside(filepath.Dir(to.path), common)
	return to.inRoot(func(root *os.Root, newRel string) error {
		oldRel, err := filepath.Rel(common, from.path)
		if err == nil {
			err = replacefile.Retry(func() error { return root.Rename(oldRel, newRel) })
		}
		if isCrossDevice(err) {
			return ErrCrossDevice
		}
		return err
	})
}
