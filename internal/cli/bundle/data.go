package bundle

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
)

// A File is one that a bundle holds.
type File struct {
	Origin     string // where it was read
	Content    []byte
	Executable bool
	IsData     bool // the author named it, and the server may change it
}

// An Omission is a file that is left out.
type Omission struct{ Path, Why string }

// Data gathers the files that the author names.
type Data struct {
	EnvFile string // the one of --env-file, if any

	Files   []File
	Omitted []Omission
	bytes   int
}

// Include adds a file, or all that may be packed of a folder.
func (d *Data) Include(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return plainError(path, err)
	}
	if !info.IsDir() {
		why, err := d.add(path, info)
		if why != "" {
			return NeverPacked(path, why)
		}
		return err
	}
	// The separator leads through a link to the folder.
	top := path + string(filepath.Separator)
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == top {
			return plainError(path, err)
		}
		why, err := d.visit(path, entry)
		if why != "" {
			if d.Omitted = append(d.Omitted, Omission{path, why}); entry.IsDir() {
				return filepath.SkipDir
			}
		}
		return err
	})
}

// visit says why it leaves out something that it met in a folder.
func (d *Data) visit(path string, entry fs.DirEntry) (why string, err error) {
	switch name := entry.Name(); {
	case isEnvName(name) && !entry.IsDir():
		return anEnvFile, nil
	case strings.HasPrefix(name, "."):
		return "hidden, and not named", nil
	case entry.IsDir():
		return "", nil
	case !entry.Type().IsRegular():
		return "a link or a special file, and not named", nil
	case strings.EqualFold(filepath.Ext(name), ".mcpb"):
		return "a bundle", nil
	}
	info, err := entry.Info()
	if err != nil {
		return "", plainError(path, err)
	}
	return d.add(path, info)
}

func (d *Data) add(path string, info fs.FileInfo) (why string, err error) {
	if d.bytes+int(info.Size()) > limits.BundleBytes || len(d.Files) >= limits.BundleFiles {
		return "", fmt.Errorf("with %s, the data files pass the limit of %d MiB or %d files\ninclude fewer", path, limits.BundleBytes>>20, limits.BundleFiles)
	}
	content, err := readFile(path, limits.BundleBytes)
	if err != nil {
		return "", err
	}
	if why := d.Private(path, content); why != "" {
		return why, nil
	}
	if isDatabase(content) && hasPendingChanges(samepath.Real(path)) {
		return "", fmt.Errorf("%s has changes that are still in its -wal or -journal file\n"+
			"close what has it open, or include a copy made with VACUUM INTO", path)
	}
	d.bytes += len(content)
	d.Files = append(d.Files, File{Origin: path, Content: content, Executable: info.Mode()&0o100 != 0, IsData: true})
	return "", nil
}

func readFile(path string, most int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, plainError(path, err)
	case !info.Mode().IsRegular(): // opening a FIFO would wait for ever
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > most:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, most>>20)
	}
	content, err := os.ReadFile(path)
	return content, plainError(path, err)
}

// plainError drops the name of the system call.
func plainError(path string, err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", path, onPath.Err)
	}
	return err
}
