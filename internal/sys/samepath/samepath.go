// Package samepath says whether two paths are one, or one lies inside the other.
// It asks the disk, since many ignore case or the form of accents.
//
// Its comparisons take real paths, as [Real] and [Follow] return them.
package samepath

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Same reports whether a and b are one name in one folder, or will be once it
// is created. Two hard links to a file are two paths: removing one leaves the other.
func Same(a, b string) bool {
	if a == b {
		return true
	}
	infoA, infoB := lstat(a), lstat(b)
	if (infoA == nil) != (infoB == nil) {
		return false
	}
	oneFile := infoA != nil && os.SameFile(infoA, infoB)
	if oneFile && infoA.IsDir() {
		return true
	}
	dirA, dirB, nameA, nameB := filepath.Dir(a), filepath.Dir(b), filepath.Base(a), filepath.Base(b)
	shortName := oneFile && runtime.GOOS == "windows" && strings.Contains(nameA+nameB, "~") // PROGRA~1
	if dirA == a || dirB == b || !shortName && !alike(nameA, nameB) || !Same(dirA, dirB) {
		return false
	}
	switch {
	case nameA == nameB || oneFile:
		return true
	case infoA != nil: // some network and FUSE disks number each spelling of a file anew
		names := namesIn(dirA, -1)
		return names != nil && (!slices.Contains(names, nameA) || !slices.Contains(names, nameB))
	}
	return (runtime.GOOS == "darwin" || strings.EqualFold(nameA, nameB)) && (norm.NFC.String(nameA) == norm.NFC.String(nameB) || ignoresCase(dirA))
}

// Inside reports whether path is folder or lies below it, and returns the start
// of path that names the folder.
func Inside(path, folder string) (top string, ok bool) {
	if SpeltInside(path, folder) {
		return folder, true
	}
	for top = path; !Same(top, folder); top = filepath.Dir(top) {
		if top == filepath.Dir(top) {
			return "", false
		}
	}
	return top, true
}

// SpeltInside is the quick half of Inside: a yes is final, and a no is not.
func SpeltInside(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || strings.HasSuffix(folder, separator) || os.IsPathSeparator(rest[0]))
}

// MayBeOneFile is for guards, which must err towards yes. It accepts hard links,
// and for what does not exist yet it assumes the most forgiving disk.
func MayBeOneFile(a, b Step) bool {
	if a.Info != nil && b.Info != nil && os.SameFile(a.Info, b.Info) {
		return true
	}
	if !strings.EqualFold(PlainName(a.Path), PlainName(b.Path)) {
		return false
	}
	if a.Info != nil && b.Info != nil {
		return Same(a.Path, b.Path)
	}
	dirA, dirB := filepath.Dir(a.Path), filepath.Dir(b.Path)
	return dirA == dirB || dirA != a.Path && dirB != b.Path && MayBeOneFile(Step{Path: dirA, Info: lstat(dirA)}, Step{Path: dirB, Info: lstat(dirB)})
}

// PlainName is the last element of path without what some disk ignores: the
// form of its accents, a stream's name, and dots and spaces at the end.
func PlainName(path string) string {
	name := filepath.Base(path)
	if runtime.GOOS == "windows" {
		name, _, _ = strings.Cut(name, ":")
	}
	return norm.NFC.String(strings.TrimRight(name, ". "))
}

// Listed returns a path that has one identity however path is spelt: on a disk
// that numbers each spelling anew, it has each name as its folder lists it.
func Listed(path string) string {
	dir, name := filepath.Dir(path), filepath.Base(path)
	if dir == path {
		return path
	}
	dir = Listed(dir)
	if numbersEachSpelling(dir, name) {
		names := namesIn(dir, -1)
		if i := slices.IndexFunc(names, func(listed string) bool { return alike(listed, name) }); i >= 0 && !slices.Contains(names, name) {
			name = names[i]
		}
	}
	return filepath.Join(dir, name)
}

// numbersEachSpelling reports whether name is also found in the other case, as what seems another file.
func numbersEachSpelling(dir, name string) bool {
	other := lstat(filepath.Join(dir, otherCase(name)))
	return other != nil && !os.SameFile(other, lstat(filepath.Join(dir, name)))
}

func alike(a, b string) bool { return strings.EqualFold(norm.NFC.String(a), norm.NFC.String(b)) }

// ignoresCase looks for a name in the other case, in dir or else in the nearest folder above that has one.
func ignoresCase(dir string) bool {
	const sampled = 16
	for ; ; dir = filepath.Dir(dir) {
		for _, name := range namesIn(dir, sampled) {
			if other := otherCase(name); other != name {
				return Same(filepath.Join(dir, name), filepath.Join(dir, other))
			}
		}
		if dir == filepath.Dir(dir) {
			return runtime.GOOS != "linux"
		}
	}
}

func otherCase(name string) string {
	if lower := strings.Map(unicode.ToLower, name); lower != name {
		return lower
	}
	return strings.Map(unicode.ToUpper, name)
}

// namesIn returns nil for what is not a folder that can be read.
func namesIn(dir string, most int) []string {
	if info := lstat(dir); info == nil || !info.IsDir() {
		return nil
	}
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer func() { _ = folder.Close() }()
	names, _ := folder.Readdirnames(most)
	return names
}
