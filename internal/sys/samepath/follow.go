package samepath

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
)

const separator = string(filepath.Separator)

// Abs is filepath.Abs, except that ".." leads where the system takes it. On Unix
// that is the parent of a link's target, and the working directory may be a link.
func Abs(path string) (string, error) {
	last := strings.LastIndex("/"+path+"/", "/../")
	if last < 0 || runtime.GOOS == "windows" {
		return filepath.Abs(path)
	}
	up, rest := path[:last+len("..")], path[last+len(".."):]
	if !filepath.IsAbs(up) {
		here, err := os.Getwd()
		if err != nil {
			return "", err
		}
		up = here + separator + up
	}
	// Where both agree, the path keeps the spelling that its user knows.
	if reached := Real(up); reached != Real(filepath.Clean(up)) {
		up = reached
	}
	return filepath.Join(up, rest), nil
}

// Real returns the absolute form of a path, with its links followed. The path
// need not exist. One that cannot be followed comes back as it is.
func Real(path string) string {
	abs := filepath.FromSlash(path)
	if !filepath.IsAbs(abs) {
		var err error
		if abs, err = Abs(path); err != nil {
			return path
		}
	}
	followed, err := Follow(abs, true, func(Step) error { return nil })
	if err != nil {
		return abs
	}
	return followed
}

// A Step is a name that a path passes through, or ends at.
type Step struct {
	Path     string      // absolute, with no link before its last element
	Info     fs.FileInfo // nil when nothing is there
	Followed bool        // it is a link, and the path goes on at its target
}

// Follow returns where an absolute path leads, and shows visit each step. Unlike
// filepath.EvalSymlinks it goes on past what does not exist, so a dangling link
// leads to the file that writing to it would create.
func Follow(abs string, followLast bool, visit func(Step) error) (string, error) {
	at, rest := splitRoot(abs)
	for hops := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, separator)
		if rest = strings.TrimLeft(rest, separator); name == "" || name == "." || name == ".." {
			at = filepath.Join(at, name)
			continue
		}
		step := Step{Path: filepath.Join(at, name)}
		step.Info = lstat(step.Path)
		target, isLink := Link(step.Path, step.Info)
		step.Followed = isLink && (rest != "" || followLast)
		if err := visit(step); err != nil {
			return "", err
		}
		if !step.Followed {
			at = step.Path
			continue
		}
		if hops++; hops > limits.SymlinkHops {
			return "", errors.New("too many levels of symbolic links")
		}
		if filepath.IsAbs(target) {
			at, target = splitRoot(target)
		}
		rest = strings.TrimSuffix(target+separator+rest, separator)
	}
	return at, nil
}

func splitRoot(abs string) (root, rest string) {
	volume := filepath.VolumeName(abs)
	rest = abs[len(volume):]
	if len(volume) == len("C:") {
		volume = strings.ToUpper(volume)
	}
	return volume + separator, rest
}

// Link returns the target of a link. It also reads Windows junctions, which Go
// reports as irregular files. info is nil when nothing is at path.
func Link(path string, info fs.FileInfo) (target string, ok bool) {
	if info == nil || info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
		return "", false
	}
	target, err := os.Readlink(path)
	return target, err == nil
}

func lstat(path string) fs.FileInfo {
	info, err := os.Lstat(path)
	if err != nil {
		return nil
	}
	return info
}
