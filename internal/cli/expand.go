package cli

import (
	"os"
	"path/filepath"
	"strings"
)

// expandPaths does what a Unix shell would have done with ~ and wildcards, since
// Windows' shells and hosts' configs do not. A name that exists is taken as it is.
func expandPaths(words []string) (paths []string) {
	for _, word := range words {
		word = expandHome(word)
		matches := wildcardMatches(word)
		if len(matches) == 0 {
			matches = []string{word}
		}
		paths = append(paths, matches...)
	}
	return paths
}

func expandHome(word string) string {
	rest, ok := strings.CutPrefix(word, "~")
	if !ok || rest != "" && !os.IsPathSeparator(rest[0]) || exists(word) {
		return word
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return word
	}
	return home + filepath.FromSlash(rest)
}

func wildcardMatches(word string) (paths []string) {
	if !strings.ContainsAny(word, "*?") || isURL(word) || exists(word) {
		return nil
	}
	// On Windows a bracket is part of a name, and cannot be escaped.
	matches, _ := filepath.Glob(strings.ReplaceAll(word, "[", "[[]"))
	for _, path := range matches {
		if !isHidden(path) || isHidden(word) {
			paths = append(paths, path)
		}
	}
	return paths
}

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }
