// Package scripttest runs tests that are written in a script's own language
// against a server, through the protocol.
//
// A test function runs in a worker like any tool. Its test.* builtins arrive
// here as questions.
package scripttest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/text/scriptname"
)

// sibling returns stem with the extension that exists, preferring ext, or "".
func sibling(stem, ext string) string {
	for _, ext := range append([]string{ext}, scriptname.Extensions()...) {
		if _, err := os.Stat(stem + ext); err == nil && scriptname.IsScript(stem+ext) {
			return stem + ext
		}
	}
	return ""
}

// scriptOf returns the script that a test file tests.
func scriptOf(test string) (string, error) {
	ext := filepath.Ext(test)
	stem := strings.TrimSuffix(scriptname.Stem(test), scriptname.TestSuffix)
	if script := sibling(stem, ext); script != "" {
		return script, nil
	}
	return "", fmt.Errorf("there is no %s beside it to test\nrename one of them, or use --against", filepath.Base(stem)+ext)
}

// Find returns the test files for paths: a test file itself, the test beside a
// script, or those in and below a folder.
func Find(paths []string) ([]string, error) {
	var tests []string
	for _, path := range paths {
		info, err := os.Stat(path)
		switch ext := filepath.Ext(path); {
		case err != nil:
			return nil, err
		case info.IsDir():
			below, err := findBelow(path)
			if err != nil {
				return nil, err
			}
			tests = append(tests, below...)
		case scriptname.IsTest(path):
			tests = append(tests, filepath.Clean(path))
		default:
			stem := strings.TrimSuffix(filepath.Clean(path), ext) + scriptname.TestSuffix
			if sibling(stem, ext) == "" {
				return nil, fmt.Errorf("no tests for %s: there is no %s", path, stem+ext)
			}
			tests = append(tests, sibling(stem, ext))
		}
	}
	slices.Sort(tests)
	return slices.Compact(tests), nil
}

func findBelow(folder string) (tests []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		hidden := scriptname.IsHidden(entry.Name()) || entry.Name() == "node_modules"
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if !hidden && !entry.IsDir() && scriptname.IsTest(path) {
			tests = append(tests, filepath.Join(folder, path))
		}
		return nil
	})
	return tests, err
}
