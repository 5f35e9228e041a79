package bundle

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/sys/samepath"
)

// A Tree is a server's files, each as far from the first script as the author had it.
//
// That script's folder always has the server's name, whatever else is packed, so
// that every version finds what the last one stored. Its neighbours are beside it.
type Tree struct {
	name   string
	origin string            // the author's folder of the first script
	files  map[string]File   // by a path with slashes, such as "notes/tools.star" or "lib/text.star"
	folded map[string]string // their origins, by such a path in lower case
}

// NewTree returns an empty Tree for a server whose first script is in an absolute folder.
func NewTree(server, folder string) *Tree {
	return &Tree{name: folderName(server), origin: folder, files: map[string]File{}, folded: map[string]string{}}
}

// Relative returns a path of the author's from the first script's folder, with slashes.
func (t *Tree) Relative(file string) (string, error) {
	abs, err := samepath.Abs(file)
	if err != nil {
		return "", err
	}
	for _, pair := range [][2]string{{t.origin, abs}, {samepath.Real(t.origin), samepath.Real(abs)}} {
		if rel, err := filepath.Rel(pair[0], pair[1]); err == nil && filepath.IsLocal(filepath.Join("folder", rel)) {
			return filepath.ToSlash(rel), nil
		}
	}
	return "", fmt.Errorf("%s is too far from the first script: a bundle holds only what is in %s\nmove it there, or link to it from there",
		file, filepath.Dir(t.origin))
}

// Add enters a file, unless it is there already.
func (t *Tree) Add(file File) error {
	rel, err := t.Relative(file.Origin)
	if err != nil {
		return err
	}
	name := path.Join(t.name, rel)
	if before, ok := t.files[name]; ok && sameFile(before.Origin, file.Origin) {
		return nil
	}
	if other, ok := t.folded[strings.ToLower(name)]; ok {
		return fmt.Errorf("%s and %s could be one file where the bundle is installed\nrename one of them", other, file.Origin)
	}
	for part := range strings.SplitSeq(name, "/") {
		if !isPortable(part) {
			return fmt.Errorf("%s: not every system allows the name %q\nrename it", file.Origin, part)
		}
	}
	t.files[name], t.folded[strings.ToLower(name)] = file, file.Origin
	return nil
}

// Files returns the files in the order of their paths.
func (t *Tree) Files() (files []File) {
	for _, name := range slices.Sorted(maps.Keys(t.files)) {
		files = append(files, t.files[name])
	}
	return files
}

// Lacks reports whether a path of the author's could be packed, and nothing in it is.
func (t *Tree) Lacks(file string) bool {
	rel, err := t.Relative(file)
	if err != nil {
		return false
	}
	wanted := path.Join(t.name, rel)
	for name := range t.files {
		if wanted == "." || strings.HasPrefix(name+"/", wanted+"/") {
			return false
		}
	}
	return true
}

// CopyTo writes the files in an empty folder, and returns where the first script is.
func (t *Tree) CopyTo(folder string) (string, error) {
	for name, file := range t.files {
		if err := put(filepath.Join(folder, name), file.Content, file.Executable); err != nil {
			return "", err
		}
	}
	start := filepath.Join(folder, t.name)
	return start, os.MkdirAll(start, 0o700)
}

// folderName makes a server's or an author's name fit for any disk.
func folderName(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	if name = cmp.Or(fmt.Sprintf("%.60s", strings.Join(words, "-")), "server"); !isPortable(name) {
		return name + "_"
	}
	return name
}

// isPortable goes by the rules of Windows, which are the strictest.
func isPortable(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	isPort := len(stem) == 4 && (strings.HasPrefix(stem, "com") || strings.HasPrefix(stem, "lpt")) && unicode.IsDigit(rune(stem[3]))
	return utf8.ValidString(name) && !strings.ContainsAny(name, `<>:"\|?*`) && !strings.ContainsFunc(name, unicode.IsControl) &&
		strings.TrimRight(name, ". ") == name && !isPort && !slices.Contains([]string{"con", "prn", "aux", "nul"}, stem)
}
