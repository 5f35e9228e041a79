// Package scriptname says what a file is from its name: a server, a test or a
// library, and in which language. An extension may be in any case.
package scriptname

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// The extension of each language.
const (
	Starlark = ".star"
	Lua      = ".lua"
)

// TestSuffix ends the stem of a test file: tools_test.star tests tools.star.
const TestSuffix = "_test"

// Extensions returns the extension of every language.
func Extensions() []string { return []string{Starlark, Lua} }

// Extension returns Starlark or Lua for a script's path, and "" for any other.
func Extension(path string) string {
	if ext := strings.ToLower(filepath.Ext(path)); slices.Contains(Extensions(), ext) {
		return ext
	}
	return ""
}

// IsScript reports whether path is named like a file of either language.
func IsScript(path string) bool { return Extension(path) != "" }

// Stem returns path without a script's extension. It keeps any other.
func Stem(path string) string { return path[:len(path)-len(Extension(path))] }

// IsTest reports whether path is named like a test file.
func IsTest(path string) bool { return IsScript(path) && strings.HasSuffix(Stem(path), TestSuffix) }

// IsHidden reports whether a search of a folder passes over this entry, as it
// does over libraries and editors' files.
func IsHidden(name string) bool { return strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") }

// IsServer reports whether serving a folder loads its file of this name.
func IsServer(name string) bool { return IsScript(name) && !IsHidden(name) && !IsTest(name) }

// Servers returns the paths of those entries of a folder that serving it loads.
func Servers(folder string, entries []fs.DirEntry) (paths []string) {
	for _, entry := range entries {
		if !entry.IsDir() && IsServer(entry.Name()) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}
