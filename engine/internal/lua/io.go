package lua

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"weak"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51"
	"github.com/mcpscript/mcpscript/internal/limits"
)

// files is a script's io library.
type files struct {
	meta          *lua.LTable
	stdin, stdout *lua.LUserData
	input, output *lua.LUserData // the defaults
	open          map[*file]weak.Pointer[lua.LUserData]
}

func (in *interpreter) openIO() {
	fs := &files{open: map[*file]weak.Pointer[lua.LUserData]{}}
	fs.meta = in.newTable(member{"__tostring", func(l *lua.LState) int { return push(l, lua.LString(anyFile(l, l.Get(1)).String())) }})
	fs.meta.RawSetString("__index", in.newTable(
		member{"read", func(l *lua.LState) int { return openFile(l, l.Get(1)).read(l, formats(l, 2)) }},
		member{"write", func(l *lua.LState) int { return write(l, l.Get(1), 2) }},
		member{"lines", func(l *lua.LState) int { return lines(l, l.Get(1), false) }},
		member{"seek", func(l *lua.LState) int { return openFile(l, l.Get(1)).seek(l) }},
		member{"close", func(l *lua.LState) int { return outcome(l, "close", openFile(l, l.Get(1)).close()) }},
		member{"flush", unbuffered},
		member{"setvbuf", unbuffered},
	))
	fs.stdin, fs.stdout = fs.wrap(&file{name: "stdin"}), fs.wrap(&file{name: "stdout", writable: true})
	fs.input, fs.output = fs.stdin, fs.stdout

	in.register(in.globals, member{"print", printLine})
	library := in.register(in.library("io", 14),
		member{"open", fs.ioOpen},
		member{"lines", fs.ioLines},
		member{"read", func(l *lua.LState) int { return openFile(l, fs.input).read(l, formats(l, 1)) }},
		member{"write", func(l *lua.LState) int { return write(l, fs.output, 1) }},
		member{"input", func(l *lua.LState) int { return fs.choose(l, "io.input", &fs.input, "r") }},
		member{"output", func(l *lua.LState) int { return fs.choose(l, "io.output", &fs.output, "w") }},
		member{"close", func(l *lua.LState) int {
			return outcome(l, "io.close", openFile(l, l.OptUserData(1, fs.output)).close())
		}},
		member{"flush", func(l *lua.LState) int { return push(l, fs.output) }},
		member{"type", ioType},
		member{"popen", unavailable("io.popen", useExec)},
		member{"tmpfile", unavailable("io.tmpfile", useOwnFile)},
	)
	library.RawSetString("stdin", fs.stdin)
	library.RawSetString("stdout", fs.stdout)
	library.RawSetString("stderr", fs.wrap(&file{name: "stderr", writable: true}))
}

func printLine(l *lua.LState) int {
	var line strings.Builder
	for i := 1; i <= l.GetTop(); i++ {
		if i > 1 {
			line.WriteByte('\t')
		}
		line.WriteString(lua51.ToString(l, l.Get(i)))
	}
	line.WriteByte('\n')
	callOf(l).Write(line.String())
	return 0
}

// unbuffered is flush and setvbuf, which have nothing to do.
func unbuffered(l *lua.LState) int {
	openFile(l, l.Get(1))
	return push(l, l.Get(1))
}

func (fs *files) wrap(f *file) *lua.LUserData { return &lua.LUserData{Value: f, Metatable: fs.meta} }

func (fs *files) ioOpen(l *lua.LState) int {
	handle, err := fs.openPath(l, l.CheckString(1), l.OptString(2, "r"))
	if err != nil {
		return outcome(l, "io.open", err)
	}
	return push(l, handle)
}

func (fs *files) mustOpen(l *lua.LState, builtinName, mode string) *lua.LUserData {
	handle, err := fs.openPath(l, l.CheckString(1), mode)
	if err != nil {
		raisef(l, "%s: %w", builtinName, err)
	}
	return handle
}

func (fs *files) ioLines(l *lua.LState) int {
	if l.Get(1) == lua.LNil {
		return lines(l, fs.input, false)
	}
	return lines(l, fs.mustOpen(l, "io.lines", "r"), true)
}

// choose is io.input and io.output.
func (fs *files) choose(l *lua.LState, builtinName string, current **lua.LUserData, mode string) int {
	if handle, ok := l.Get(1).(*lua.LUserData); ok {
		openFile(l, handle)
		*current = handle
	} else if l.Get(1) != lua.LNil {
		*current = fs.mustOpen(l, builtinName, mode)
	}
	return push(l, *current)
}

func ioType(l *lua.LState) int {
	switch f := fileIn(l.CheckAny(1)); {
	case f == nil:
		return push(l, lua.LNil)
	case f.closed != "":
		return push(l, lua.LString("closed file"))
	}
	return push(l, lua.LString("file"))
}

func openFlags(mode string) (flags int, ok bool) {
	switch strings.TrimRight(strings.Replace(mode, "b+", "+", 1), "bt") {
	case "r":
		return os.O_RDONLY, true
	case "r+":
		return os.O_RDWR, true
	case "w":
		return os.O_WRONLY | os.O_CREATE | os.O_TRUNC, true
	case "w+":
		return os.O_RDWR | os.O_CREATE | os.O_TRUNC, true
	case "a":
		return os.O_WRONLY | os.O_CREATE | os.O_APPEND, true
	case "a+":
		return os.O_RDWR | os.O_CREATE | os.O_APPEND, true
	}
	return 0, false
}

// openPath opens a file. One that a call opens ends with that call.
func (fs *files) openPath(l *lua.LState, name, mode string) (*lua.LUserData, error) {
	flags, ok := openFlags(mode)
	if !ok {
		raisef(l, "io.open: invalid mode %q\nthe modes are r, w, a, r+, w+ and a+", mode)
	}
	if err := fs.makeRoom(); err != nil {
		raise(l, err)
	}
	c := callOf(l)
	opened, err := c.Script.Grants.OpenFile(name, flags, 0o666)
	if err != nil {
		return nil, err
	}
	f := &file{name: name, disk: opened, owner: fs, writable: flags != os.O_RDONLY}
	handle := fs.wrap(f)
	fs.open[f] = weak.Make(handle)
	if !c.Loading() {
		c.Defer(func() { fs.endOfCall(f) })
	}
	return handle, nil
}

func (fs *files) endOfCall(f *file) {
	if f.closed == "" {
		_ = f.close() // the call has its answer; writes were not buffered
		f.closed = "\nit was closed when the call that opened it ended; to keep a file, open it at the top level"
	}
	if fs.input.Value == f {
		fs.input = fs.stdin
	}
	if fs.output.Value == f {
		fs.output = fs.stdout
	}
}

// makeRoom closes the files that the script has dropped, once it has too many.
func (fs *files) makeRoom() error {
	if len(fs.open) < limits.LuaOpenFiles {
		return nil
	}
	runtime.GC()
	for f, handle := range fs.open {
		if handle.Value() == nil {
			_ = f.close() // nobody is left to tell
		}
	}
	if len(fs.open) == limits.LuaOpenFiles {
		return fmt.Errorf("io.open: the script has %d files open\nclose each one with file:close()", limits.LuaOpenFiles)
	}
	return nil
}
