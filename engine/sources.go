package engine

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/extension"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// sources finds and reads scripts, and remembers what it read.
type sources struct {
	earlier *backend.Snapshot // read in place of the disk; may be nil
	own     *embedded         // read in place of both; may be nil

	mu      sync.Mutex // Lua may require a library during a call
	now     backend.Snapshot
	folders []string
	files   []script.File
	lines   map[string][]string // by a file's name, once a message has needed one
	written map[string]bool     // the real paths that this load has written; nil once it is over
}

func newSources(config backend.Config) *sources {
	s := &sources{earlier: config.Snapshot, lines: map[string][]string{}, now: backend.Snapshot{Files: map[string][]byte{}}}
	s.written = map[string]bool{}
	if config.Embedded && len(config.Paths) > 0 {
		s.own = &embedded{extension.Installed().Scripts, filepath.Dir(config.Paths[0])}
	}
	return s
}

func (s *sources) snapshot() *backend.Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return &backend.Snapshot{Served: s.now.Served, Files: maps.Clone(s.now.Files), Missing: slices.Clone(s.now.Missing)}
}

func (s *sources) opened() []script.File {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.files)
}

func (s *sources) lineAt(at backend.Position) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	lines, split := s.lines[at.File]
	if !split {
		i := slices.IndexFunc(s.files, func(f script.File) bool { return f.Name == at.File })
		if i < 0 {
			return ""
		}
		lines = strings.Split(s.files[i].Text, "\n")
		s.lines[at.File] = lines
	}
	if at.Line < 1 || at.Line > len(lines) {
		return ""
	}
	return lines[at.Line-1]
}

func (s *sources) protected() (files, folders []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	files = slices.AppendSeq(slices.Clone(s.now.Missing), maps.Keys(s.now.Files))
	for _, path := range s.now.Served { // later ones have not been read yet
		files = append(files, s.absolute(path))
	}
	return files, s.folders
}

// expand turns the command line's files and folders into the files to serve.
func (s *sources) expand(paths []string) (served []string, failures []error) {
	if s.own != nil {
		served, paths = s.own.served(), nil
	}
	for _, path := range paths {
		found := []string{path}
		if entries, err := os.ReadDir(path); err == nil {
			found, s.folders = scriptname.Servers(path, entries), append(s.folders, absolute(path))
		} else if languageOf(path) == nil {
			found, failures = nil, append(failures, notAScript(path))
		}
		for _, file := range found {
			if !slices.ContainsFunc(served, func(other string) bool { return absolute(other) == absolute(file) }) {
				served = append(served, file)
			}
		}
	}
	if s.earlier != nil {
		served, failures = s.earlier.Served, nil
	}
	s.now.Served = served
	return served, failures
}

func notAScript(path string) error {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		_, err = os.ReadDir(path)
	}
	if err != nil {
		return unreadable(path, err)
	}
	return fmt.Errorf("%s: not a script\nthe name must end in .star for Starlark or .lua for Lua", path)
}

// unreadable words a failure to read path. It wraps fs.ErrNotExist when that is the cause.
func unreadable(path string, err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		if onPath, ok := errors.AsType[*fs.PathError](err); ok {
			err = onPath.Err
		}
		return fmt.Errorf("%s: %w", path, err)
	}
	entries, _ := os.ReadDir(filepath.Dir(path))
	var alike []string
	for _, entry := range entries {
		if languageOf(entry.Name()) != nil || filepath.Ext(entry.Name()) == filepath.Ext(path) {
			alike = append(alike, entry.Name())
		}
	}
	return fmt.Errorf("%s: %w%s\nlooked in %s", path, fs.ErrNotExist, suggest.Hint(filepath.Base(path), alike), filepath.Dir(absolute(path)))
}

// openLibrary opens what a script names in load or require.
func (s *sources) openLibrary(grants *grant.Set, from script.File, name string) (script.File, error) {
	if language := languageOf(from.Path); languageOf(name) != language {
		return script.File{}, fmt.Errorf("%s: not a %s file\nthe name must end in %s", name, language.Name, language.Extension)
	}
	path := filepath.FromSlash(name)
	if !filepath.IsAbs(path) {
		folder := s.folderOf(from)
		if short := filepath.Dir(from.Name); s.absolute(short) == folder {
			folder = short
		}
		path = filepath.Join(folder, path)
	}
	if s.own == nil {
		if err := grants.CheckLoad(absolute(path)); err != nil {
			return script.File{}, err
		}
	}
	return s.open(path)
}

// open reads a script however it was saved. Within one load a file never changes.
func (s *sources) open(name string) (script.File, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	path := s.absolute(name)
	if i := slices.IndexFunc(s.files, func(f script.File) bool { return f.Path == path }); i >= 0 {
		return s.files[i], nil
	}
	data, err := s.record(name, path)
	if err != nil {
		return script.File{}, err
	}
	file := script.File{Name: name, Path: path, Text: clean(data)}
	s.files = append(s.files, file)
	return file, nil
}

// record reads a file into the snapshot. It needs s.mu.
func (s *sources) record(name, path string) ([]byte, error) {
	data, err := s.read(path)
	if err == nil {
		s.now.Files[path] = data
	}
	if err == nil || s.own != nil {
		return data, err
	}
	if !slices.Contains(s.now.Missing, path) {
		s.now.Missing = append(s.now.Missing, path)
	}
	return nil, unreadable(name, err)
}

func (s *sources) read(path string) ([]byte, error) {
	if s.own != nil {
		return s.own.read(path)
	}
	if s.earlier != nil {
		if data, ok := s.earlier.Files[path]; ok {
			return data, nil
		}
	}
	// Opening a FIFO would wait for ever.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, limits.ScriptBytes+1))
	if len(data) > limits.ScriptBytes {
		return nil, fmt.Errorf("larger than %d MiB\nmove the data to a file of its own and read that", limits.ScriptBytes>>20)
	}
	return data, err
}

func clean(data []byte) string {
	text := textfile.WithLF(textfile.Decode(data))
	if strings.HasPrefix(text, "#!") {
		_, rest, _ := strings.Cut(text, "\n")
		return "\n" + rest
	}
	return text
}

// line returns the source at a position, and its column: where the line starts,
// if the interpreter gave none.
func (s *sources) line(at backend.Position) (source string, col int) {
	if source = s.lineAt(at); source != "" && at.Col == 0 {
		return source, len(source) - len(strings.TrimLeft(source, " \t")) + 1
	}
	return source, at.Col
}

// folderOf returns where a script's relative paths start. For a symlink that is
// beside its target, where its libraries and data are.
func (s *sources) folderOf(file script.File) string {
	if info, err := os.Lstat(file.Path); err == nil && s.own == nil && info.Mode()&fs.ModeSymlink != 0 {
		if target, err := filepath.EvalSymlinks(file.Path); err == nil {
			return filepath.Dir(target)
		}
	}
	return filepath.Dir(file.Path)
}

// absolute returns the path of the script that messages call name.
func (s *sources) absolute(name string) string {
	if s.own != nil {
		return s.own.absolute(name)
	}
	return absolute(name)
}

func absolute(path string) string {
	if abs, err := samepath.Abs(path); err == nil {
		return abs
	}
	return path // the working directory is gone, so reading it will fail and say so
}
