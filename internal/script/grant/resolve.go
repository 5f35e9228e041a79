package grant

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
)

const (
	onWindows = runtime.GOOS == "windows"
	separator = string(filepath.Separator)
)

// Abs returns the absolute form of a script's path, without looking at the disk.
// It keeps "..", whose meaning depends on the links before it.
func (s *Set) Abs(name string) (string, error) {
	switch {
	case name == "":
		return "", errors.New(`the path is empty; "." is the script's folder`)
	case len(name) > limits.PathBytes:
		return "", fmt.Errorf("the path is longer than %d bytes", limits.PathBytes)
	case strings.ContainsRune(name, 0):
		return "", fmt.Errorf("the path %s holds a NUL character", shown(name))
	case startsAtHome(name):
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%s: %w", shown(name), err)
		}
		return filepath.FromSlash(home + name[1:]), nil
	case filepath.IsAbs(name):
		return filepath.FromSlash(name), nil
	case filepath.VolumeName(name) != "":
		return "", fmt.Errorf("%s has a drive but no root; write it in full", shown(name))
	case os.IsPathSeparator(name[0]):
		return filepath.VolumeName(s.config.Dir) + filepath.FromSlash(name), nil
	}
	return s.config.Dir + separator + filepath.FromSlash(name), nil
}

func startsAtHome(name string) bool {
	return name == "~" || len(name) > 1 && name[0] == '~' && os.IsPathSeparator(name[1])
}

// An entry is a name in a folder, whether or not something is there.
type entry struct {
	path string      // absolute, with no link before its last element
	info fs.FileInfo // nil when nothing is there
}

// A route is how the system finds a path.
type route struct {
	entry         // where it ends
	via   []entry // every folder and link on the way, and the end
}

// trace follows an absolute path as the system would, also past what does not exist.
func trace(abs string, followLast bool) (route, error) {
	var r route
	at, err := samepath.Follow(abs, followLast, func(step samepath.Step) error {
		r.via = append(r.via, entry{step.Path, step.Info})
		if dir := filepath.Dir(step.Path); step.Followed && filepath.Base(dir) == "fd" && onProcfs(dir) {
			return errDescriptor
		}
		return nil
	})
	if err != nil {
		return r, err
	}
	if n := len(r.via); n > 0 && r.via[n-1].path == at {
		r.entry = r.via[n-1]
	} else {
		r.entry = lookAt(at)
	}
	return r, nil
}

var errDescriptor = errors.New("is an open file of a process")

func lookAt(path string) entry {
	info, err := os.Lstat(path)
	if err != nil {
		return entry{path: path}
	}
	return entry{path, info}
}

func (e entry) isDir() bool     { return e.info != nil && e.info.IsDir() }
func (e entry) isRegular() bool { return e.info != nil && e.info.Mode().IsRegular() }

// Inside reports whether a script's path is folder or lies below it, once links
// are followed. Neither need exist, or be granted.
func (s *Set) Inside(path, folder string) (bool, error) {
	var real [2]string
	for i, name := range []string{path, folder} {
		abs, err := s.Abs(name)
		if err != nil {
			return false, err
		}
		if s.isForeignShare(abs) {
			rel, err := filepath.Rel(folder, path)
			return err == nil && filepath.IsLocal(rel), nil
		}
		real[i] = samepath.Real(abs)
	}
	return inside(real[0], real[1]), nil
}

func inside(path, folder string) bool {
	_, ok := samepath.Inside(path, folder)
	return ok
}
