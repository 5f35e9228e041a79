// Package replacefile gives a file new content, and keeps all else about it.
package replacefile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcpscript/mcpscript/internal/sys/samepath"
)

// Options are the choices of one replacement.
type Options struct {
	Perm  fs.FileMode  // of a new file, less the umask
	Like  *os.File     // the file to take attributes from, if not the one that is replaced
	Ready func() error // runs just before the file changes; an error leaves it alone
}

// Path is [In] for a path. It writes through links, and creates missing folders.
func Path(path, content string, options Options) error {
	path = samepath.Real(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	dir, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	return In(dir, filepath.Base(path), strings.NewReader(content), options)
}

// In creates or replaces the file of that name in dir.
//
// The content goes to a draft, which is then renamed, so that a reader sees the
// old content or the new and never a part. Where a rename would lose something,
// such as a second hard link or another user's ownership, the finished draft is
// copied over the file.
func In(dir *os.Root, name string, content io.Reader, options Options) error {
	// Opening it for writing refuses a read-only file, which a rename would replace.
	old, err := openExisting(dir, name)
	if err != nil {
		return err
	}
	d := draft{dir: dir, name: ".mcpscript-" + rand.Text()[:12] + ".tmp"}
	complete, err := d.write(content, cmp.Or(options.Like, old), options.Perm)
	renameKeepsAll := old == nil || complete && linkCount(old) <= 1
	var identity fs.FileInfo
	if old != nil {
		identity, _ = old.Stat() // without it, overwrite refuses
		_ = old.Close()          // Windows cannot replace an open file
	}
	if err == nil && options.Ready != nil {
		err = options.Ready()
	}
	if err == nil && renameKeepsAll {
		if err = Retry(func() error { return dir.Rename(d.name, name) }); err == nil {
			return nil
		}
		if isMountPoint(err) { // as a single file given to a container is
			err = nil
		}
	}
	if err == nil {
		return d.overwrite(name, identity)
	}
	d.discard()
	return err
}

// openExisting returns nil if there is no such file.
func openExisting(dir *os.Root, name string) (file *os.File, err error) {
	err = RetryOpen(func() (err error) {
		file, err = dir.OpenFile(name, os.O_WRONLY|neverWait, 0)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return file, err
}

// A draft holds the new content, beside the file.
type draft struct {
	dir  *os.Root
	name string
}

func (d draft) discard() { _ = d.dir.Remove(d.name) }

// write creates the draft. complete says whether it has every attribute of like, which may be nil.
func (d draft) write(content io.Reader, like *os.File, perm fs.FileMode) (complete bool, err error) {
	if like != nil {
		perm = 0o600
	}
	file, err := d.dir.OpenFile(d.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return false, err
	}
	if _, err = io.Copy(file, content); err == nil {
		complete = like == nil || copyAttributes(file, like)
		err = file.Sync()
	}
	return complete, cmp.Or(err, file.Close())
}

// overwrite copies the draft into the file. The draft stays if that fails half way.
func (d draft) overwrite(name string, identity fs.FileInfo) error {
	from, err := d.dir.Open(d.name)
	if err != nil {
		d.discard()
		return err
	}
	to, err := d.reopen(name, identity)
	if err != nil {
		_ = from.Close()
		d.discard()
		return err
	}
	size, err := io.Copy(to, from)
	if err == nil {
		err = cmp.Or(to.Truncate(size), to.Sync())
	}
	_ = from.Close()
	if err = cmp.Or(err, to.Close()); err != nil {
		return fmt.Errorf("%w\nthe file may be half written; its new content is in %s", err, from.Name())
	}
	d.discard()
	return nil
}

// reopen opens the file again, unless a link or another file has taken its name.
func (d draft) reopen(name string, identity fs.FileInfo) (*os.File, error) {
	file, err := openExisting(d.dir, name)
	if err != nil {
		return nil, err
	}
	if file != nil {
		if now, err := file.Stat(); err == nil && os.SameFile(now, identity) {
			return file, nil
		}
		_ = file.Close()
	}
	return nil, errors.New("it was moved or replaced while it was being written\ntry again")
}
