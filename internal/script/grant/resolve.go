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

// trace follows an absolute path as the system would. Unlike
// filepath.EvalSymlinks it goes on past what does not exist, so a dangling link
// leads to the file that writing to it would create.
func trace(abs string, followLast bool) (route, error) {
	var r route
	at, rest := splitRoot(abs)
	for hops := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, separator)
		if rest = strings.TrimLeft(rest, separator); name == "" || name == "." || name == ".." {
			at = filepath.Join(at, name)
			continue
		}
		next := lookAt(filepath.Join(at, name))
		r.via = append(r.via, next)
		target, isLink := next.link()
		if !isLink || rest == "" && !followLast {
			at = next.path
			continue
		}
		if hops++; hops > limits.SymlinkHops {
			return r, errors.New("too many levels of symbolic links")
		}
		if filepath.Base(at) == "fd" && onProcfs(at) {
			return r, errDescriptor
		}
		if filepath.IsAbs(target) {
			at, target = splitRoot(target)
		}
		rest = strings.TrimSuffix(target+separator+rest, separator)
	}
	if n := len(r.via); n > 0 && r.via[n-1].path == at {
		r.entry = r.via[n-1]
	} else {
		r.entry = lookAt(at)
	}
	return r, nil
}

var errDescriptor = errors.New("is an open file of a process")

func splitRoot(abs string) (root, rest string) {
	volume := filepath.VolumeName(abs)
	return volume + separator, abs[len(volume):]
}

func lookAt(path string) entry {
	info, err := os.Lstat(path)
	if err != nil {
		return entry{path: path}
	}
	return entry{path, info}
}

// link also reads Windows junctions, which Go reports as irregular files.
func (e entry) link() (target string, ok bool) {
	if e.info == nil || e.info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
		return "", false
	}
	target, err := os.Readlink(e.path)
	return target, err == nil
}

func (e entry) isDir() bool     { return e.info != nil && e.info.IsDir() }
func (e entry) isRegular() bool { return e.info != nil && e.info.Mode().IsRegular() }

// within reports whether a clean path is dir or lies below it.
func within(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || strings.HasSuffix(dir, separator) || os.IsPathSeparator(rest[0]))
}
