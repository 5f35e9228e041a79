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
	"time"

	"github.com/mcpscript/mcpscript/internal/sys/samepath"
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

// Sources returns a function that lists every script in and below the folders of
// paths: tests, servers and libraries. Other files are left out, since tests may write them.
func Sources(paths []string) func() []string {
	var scripts []string
	var stale time.Time
	return func() []string {
		start := time.Now()
		if start.Before(stale) {
			return scripts
		}
		scripts = nil
		for _, path := range paths {
			if scriptname.IsScript(path) {
				path = filepath.Dir(path)
			}
			if folder, err := samepath.Abs(path); err == nil {
				scripts = append(scripts, scriptsBelow(folder)...)
			}
		}
		const rest = 20 // times as long as a walk took, so that a large tree costs little
		stale = time.Now().Add(rest * time.Since(start))
		return scripts
	}
}

// scriptsBelow also finds the libraries whose names start with an underscore.
func scriptsBelow(folder string) (scripts []string) {
	_ = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".": // what cannot be read cannot be watched
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
			if entry.IsDir() {
				return fs.SkipDir
			}
		case scriptname.IsScript(path):
			scripts = append(scripts, filepath.Join(folder, path))
		}
		return nil
	})
	return scripts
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
