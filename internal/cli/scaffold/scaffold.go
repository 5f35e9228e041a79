// Package scaffold writes the files that a new server starts from.
package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/cli/reference"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

//go:embed starter
var starters embed.FS

// A File is one file to write.
type File struct{ Path, Text string }

// CheckName reports why a server cannot have this file name.
func CheckName(script string) error {
	ext := filepath.Ext(script)
	switch {
	case !slices.Contains(scriptname.Extensions(), ext):
		return fmt.Errorf("%s: the name must end in .star for Starlark or .lua for Lua, as in tools.star", script)
	case filepath.Base(script) == ext || scriptname.IsTest(script):
		return fmt.Errorf("%s: name the server, as in tools%s; its test is written beside it", script, ext)
	}
	return nil
}

// Starter returns an example server named script, its test and editor stubs.
func Starter(script string) ([]File, error) {
	source, err := fs.Sub(starters, "starter")
	if err != nil {
		return nil, err
	}
	return Copy(script, source, "tools")
}

// Copy returns the named server of source under the name script, then its test,
// the libraries that they load, and editor stubs.
func Copy(script string, source fs.FS, name string) ([]File, error) {
	dir, ext := filepath.Dir(script), filepath.Ext(script)
	stem := strings.TrimSuffix(name, ext)
	if !slices.Contains(servers(source), stem+ext) {
		return nil, notFound(source, script, name)
	}
	var files []File
	add := func(from, to string) {
		if text, err := fs.ReadFile(source, from); err == nil {
			files = append(files, File{to, string(text)})
		}
	}
	add(stem+ext, script)
	add(stem+scriptname.TestSuffix+ext, scriptname.Stem(script)+scriptname.TestSuffix+ext)
	libraries, _ := fs.Glob(source, "_*"+ext)
	for i := 0; i < len(files); i++ { // a library may load another
		libraries = slices.DeleteFunc(libraries, func(library string) bool {
			loaded := mentions(files[i].Text, library)
			if loaded {
				add(library, filepath.Join(dir, library))
			}
			return loaded
		})
	}
	return append(files, stubs(script)...), nil
}

func stubs(script string) (files []File) {
	for _, stub := range reference.Builtins().Stubs(filepath.Ext(script)) {
		files = append(files, File{filepath.Join(filepath.Dir(script), stub.Name), stub.Text})
	}
	return files
}

// mentions reports whether text quotes a library's name, as load or require would.
func mentions(text, library string) bool {
	return strings.Contains(text, `"`+library+`"`) || strings.Contains(text, `"`+withoutExt(library)+`"`)
}

func withoutExt(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// servers lists the file names of the servers in source.
func servers(source fs.FS) []string {
	all, _ := fs.Glob(source, "*")
	return slices.DeleteFunc(all, func(name string) bool { return !scriptname.IsServer(name) })
}

// Names lists the servers in source, whatever their language.
func Names(source fs.FS) []string {
	var names []string
	for _, file := range servers(source) {
		names = append(names, withoutExt(file))
	}
	return slices.Compact(names)
}

func notFound(source fs.FS, script, name string) error {
	all := servers(source)
	for _, file := range all {
		if file == name || withoutExt(file) == withoutExt(name) && path.Ext(file) != path.Ext(script) {
			return fmt.Errorf("%s is in the other language; name the new file %s", file, withoutExt(script)+path.Ext(file))
		}
	}
	return fmt.Errorf("no server is named %q%s\nthere are: %s", name, suggest.Hint(name, Names(source)), strings.Join(all, ", "))
}

// Create writes f and its folder. If something has that name, it is left as it
// is and the error wraps fs.ErrExist.
func (f File) Create() error {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o755); err != nil {
		return fmt.Errorf("cannot make the folder of %s: %s", f.Path, err.Error())
	}
	out, err := os.OpenFile(f.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = out.WriteString(f.Text)
	if err = errors.Join(err, out.Close()); err != nil {
		_ = os.Remove(f.Path) // half a file would block the next try
	}
	return err
}
