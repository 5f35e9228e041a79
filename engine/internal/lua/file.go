package lua

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51"
)

// A file is what io.open returns, or a standard stream. Those have no disk file:
// input is empty, and output joins the call's lines on stderr.
type file struct {
	name     string
	disk     *os.File
	reader   *bufio.Reader
	owner    *files
	writable bool
	closed   string // the way out, once it is closed
}

func (f *file) String() string {
	if f.closed != "" {
		return "file (closed)"
	}
	return "file (" + f.name + ")"
}

func fileIn(v lua.LValue) *file {
	if held, ok := v.(*lua.LUserData); ok {
		f, _ := held.Value.(*file)
		return f
	}
	return nil
}

func anyFile(l *lua.LState, v lua.LValue) *file {
	f := fileIn(v)
	if f == nil {
		raisef(l, "want a file, got a %s\ncall a file's methods with a colon, as in file:read()", v.Type())
	}
	return f
}

func openFile(l *lua.LState, v lua.LValue) *file {
	f := anyFile(l, v)
	if f.closed != "" {
		raisef(l, "attempt to use a closed file%s", f.closed)
	}
	return f
}

func (f *file) close() error {
	if f.disk == nil {
		return errors.New("cannot close standard file")
	}
	delete(f.owner.open, f)
	f.closed, f.reader = ": "+f.name, nil
	return f.disk.Close()
}

// unread gives back what was read ahead, before a write or a seek.
func (f *file) unread() error {
	if f.reader == nil || f.reader.Buffered() == 0 {
		return nil
	}
	_, err := f.disk.Seek(-int64(f.reader.Buffered()), io.SeekCurrent)
	f.reader.Reset(f.disk)
	return err
}

func write(l *lua.LState, handle lua.LValue, first int) int {
	f := openFile(l, handle)
	pieces := make([]string, 0, usualArguments)
	for i := first; i <= l.GetTop(); i++ {
		if !lua.LVCanConvToString(l.Get(i)) {
			return raisef(l, "bad argument #%d to 'write' (string expected, got %s)", i-first+1, l.Get(i).Type())
		}
		pieces = append(pieces, lua51.ToString(l, l.Get(i)))
	}
	var err error
	switch text := strings.Join(pieces, ""); {
	case !f.writable:
		err = fmt.Errorf("%s is not open for writing", f.name)
	case f.disk == nil:
		callOf(l).Write(text)
	default:
		if err = f.unread(); err == nil {
			_, err = f.disk.WriteString(text)
		}
	}
	if err != nil {
		return outcome(l, "write", err)
	}
	return push(l, handle)
}

func (f *file) seek(l *lua.LState) int {
	whence := slices.Index([]string{io.SeekStart: "set", io.SeekCurrent: "cur", io.SeekEnd: "end"}, l.OptString(2, "cur"))
	if whence < 0 {
		return raisef(l, `bad argument #1 to 'seek' (want "set", "cur" or "end")`)
	}
	if f.disk == nil {
		return outcome(l, "seek", errors.New("cannot seek in "+f.name))
	}
	failure := f.unread()
	at, err := f.disk.Seek(l.OptInt64(3, 0), whence)
	if err = cmp.Or(failure, err); err != nil {
		return outcome(l, "seek", err)
	}
	return push(l, lua.LNumber(at))
}
