package pyos

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// Open returns the builtin open.
func Open() *pyval.Func {
	return pyval.NewFunc("open(file, mode=, buffering=, encoding=, errors=, newline=)", open)
}

// A file holds no descriptor. It is read whole when it is opened, and each
// write is an append, so one that is never closed loses nothing.
type file struct {
	pyval.Mutable
	path, mode, encoding, errors string
	binary, reads, closed        bool
	content                      string
	place                        int
	lines                        *pyval.Iterator
	inBlock                      bool // of a with, whose end writes what is pending
	pending                      []byte
}

func open(a pyval.Args) starlark.Value {
	f := &file{path: a.Str(0), mode: a.StrOr(1, "r"), encoding: a.StrOr(3, ""), errors: a.StrOr(4, "strict")}
	f.binary = strings.Contains(f.mode, "b")
	switch path := a.Get(0); strings.Trim(f.mode, "bt") {
	case "r":
		f.reads, f.content = true, f.load(a)
		if !f.binary && a.Given(5) == nil {
			f.content = textfile.WithLF(f.content)
		}
	case "x":
		if stat(a) != nil {
			a.Raise(pyerr.FileExistsError, "%s exists", f.path)
		}
		fallthrough
	case "w":
		pyval.Must(a.Ours("fs", "write", path, pycore.Encode("", cmp.Or(f.encoding, "utf-8"), f.errors)))
	case "a":
		pycore.Encode("", cmp.Or(f.encoding, "utf-8"), f.errors)
		pyval.Must(a.Ours("fs", "append", path, starlark.Bytes("")))
	default:
		a.Raise(pyerr.ValueError, "there is no mode %.20q\nwrite r, w, a or x, with b for bytes; fs.update changes a file in place", f.mode)
	}
	f.lines = f.newLines(a)
	return f
}

func (f *file) newLines(a pyval.Args) *pyval.Iterator {
	return a.Generate(func(*starlark.Thread) starlark.Value {
		if line := f.readLine(); line != "" {
			return f.piece(line)
		}
		return nil
	})
}

func (f *file) isUTF8() bool {
	return f.encoding == "" || strings.HasPrefix(strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(f.encoding)), "utf8")
}

func (f *file) load(a pyval.Args) string {
	path := starlark.Tuple{a.Get(0)}
	switch {
	case f.binary:
		return string(pyval.Must(a.Ours("fs", "read_bytes", path...)).(starlark.Bytes))
	case f.errors != "strict":
		return string(pycore.Decode(string(pyval.Must(a.Ours("fs", "read_bytes", path...)).(starlark.Bytes)), cmp.Or(f.encoding, "utf-8"), f.errors))
	case f.isUTF8(): // as people write without thinking, so a BOM or UTF-16 still reads
		return pyval.Str(pyval.Must(a.Ours("fs", "read", path...)))
	}
	return pyval.Str(pyval.Must(a.OursWith("fs", "read", path, []starlark.Tuple{{starlark.String("encoding"), starlark.String(f.encoding)}})))
}

func (f *file) use(forReading bool) {
	switch f.Change("file"); {
	case f.closed:
		pyval.Raise(pyerr.ValueError, "%s is closed", f.path)
	case f.reads != forReading:
		pyval.Raise(pyerr.OSError, "%s is open in the mode %q, which cannot do that", f.path, f.mode)
	}
}

func (f *file) piece(text string) starlark.Value {
	if f.binary {
		return starlark.Bytes(text)
	}
	return starlark.String(text)
}

func (f *file) take(size int) string {
	f.place += size
	return f.content[f.place-size : f.place]
}

func (f *file) readLine() string {
	f.use(true)
	rest := f.content[f.place:]
	return f.take(cmp.Or(strings.IndexByte(rest, '\n')+1, len(rest)))
}

func (f *file) read(count int) string {
	f.use(true)
	rest := f.content[f.place:]
	switch {
	case count < 0 || count >= len(rest):
		return f.take(len(rest))
	case f.binary:
		return f.take(count)
	}
	for size := range rest {
		if count--; count < 0 {
			return f.take(size)
		}
	}
	return f.take(len(rest))
}

func (f *file) write(a pyval.Args, v starlark.Value) (count int) {
	f.use(false)
	text, isText := v.(starlark.String)
	switch data, isData := v.(starlark.Bytes); {
	case f.binary && isData:
		f.pending, count = append(f.pending, data...), len(data)
	case f.binary || !isText:
		a.Raise(pyerr.TypeError, "got %s, want %s", v.Type(), f.piece("").Type())
	case f.isUTF8():
		f.pending, count = append(f.pending, text...), utf8.RuneCountInString(string(text))
	default:
		f.pending, count = append(f.pending, pycore.Encode(string(text), f.encoding, f.errors)...), utf8.RuneCountInString(string(text))
	}
	if !f.inBlock || len(f.pending) > limits.PythonFileBuffer {
		f.flush(a)
	}
	return count
}

func (f *file) flush(a pyval.Args) {
	if len(f.pending) == 0 {
		return
	}
	var data starlark.Value = starlark.String(f.pending) // fs.append keeps text in the file's own encoding
	if f.binary || !f.isUTF8() {
		data = starlark.Bytes(f.pending)
	}
	f.pending = f.pending[:0]
	pyval.Must(a.Ours("fs", "append", starlark.String(f.path), data))
}

var fileMembers pyval.Lazy[pyval.Table]

func (f *file) String() string             { return fmt.Sprintf("<file %q, mode %q>", f.path, f.mode) }
func (f *file) Type() string               { return "file" }
func (f *file) Truth() starlark.Bool       { return true }
func (f *file) Hash() (uint32, error)      { return starlark.String(f.path).Hash() }
func (f *file) Held() []starlark.Value     { return []starlark.Value{f.lines} }
func (f *file) Iterator() *pyval.Iterator  { return f.lines }
func (f *file) Iterate() starlark.Iterator { return f.lines.Iterate() }
func (f *file) Attr(name string) (starlark.Value, error) {
	return fileMembers.Get(fileMethods).Attr(f, name)
}
func (f *file) AttrNames() []string { return fileMembers.Get(fileMethods).Names() }

func fileMethods() pyval.Table {
	self := func(a pyval.Args) *file { return a.Self.(*file) }
	finish := func(a pyval.Args) starlark.Value {
		f := self(a)
		if f.Change("file"); a.Name() != "flush" {
			f.closed, f.content, f.place = true, "", 0
		}
		f.flush(a)
		return nil
	}
	return pyval.NewTable(pyval.Defs{
		"close()": finish, "__exit__()": finish, "flush()": finish,
		"name":        func(a pyval.Args) starlark.Value { return starlark.String(self(a).path) },
		"closed":      func(a pyval.Args) starlark.Value { return starlark.Bool(self(a).closed) },
		"read(size=)": func(a pyval.Args) starlark.Value { return self(a).piece(self(a).read(a.IntOr(0, -1))) },
		"readline()":  func(a pyval.Args) starlark.Value { return self(a).piece(self(a).readLine()) },
		"readlines()": func(a pyval.Args) starlark.Value { return starlark.NewList(pyval.Must(pyval.Items(a.T, a.Self))) },
		"write(text)": func(a pyval.Args) starlark.Value { return starlark.MakeInt(self(a).write(a, a.Get(0))) },
		"writelines(lines)": func(a pyval.Args) starlark.Value {
			for line := range a.All(a.Iterable(0)) {
				self(a).write(a, line)
			}
			return nil
		},
		"tell()": func(a pyval.Args) starlark.Value {
			self(a).use(true)
			return starlark.MakeInt(self(a).place)
		},
		"seek(offset)": func(a pyval.Args) starlark.Value {
			f := self(a)
			f.use(true)
			f.place = max(0, min(a.Int(0), len(f.content)))
			f.lines = f.newLines(a)
			return starlark.MakeInt(f.place)
		},
		"__enter__()": func(a pyval.Args) starlark.Value {
			self(a).use(self(a).reads)
			self(a).inBlock = true
			return a.Self
		},
	})
}
