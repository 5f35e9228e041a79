package lua

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// formats returns the arguments of read from index first on.
func formats(l *lua.LState, first int) []lua.LValue {
	var given []lua.LValue
	for i := first; i <= l.GetTop(); i++ {
		given = append(given, l.Get(i))
	}
	if given == nil {
		return []lua.LValue{lua.LString("l")}
	}
	return given
}

func lines(l *lua.LState, handle lua.LValue, closeAtEnd bool) int {
	openFile(l, handle)
	wanted := formats(l, 2)
	return push(l, l.NewFunction(func(l *lua.LState) int {
		f := openFile(l, handle)
		count := f.read(l, wanted)
		if l.Get(-count) != lua.LNil {
			return count
		}
		if count > 1 {
			return raisef(l, "%s", l.Get(-count+1).String())
		}
		if closeAtEnd {
			_ = f.close() // it was only read
		}
		return count
	}))
}

var errLongRead = errors.New("too long")

func (f *file) read(l *lua.LState, formats []lua.LValue) int {
	if f.reader == nil && f.disk == nil {
		f.reader = bufio.NewReader(strings.NewReader(""))
	} else if f.reader == nil {
		f.reader = bufio.NewReader(f.disk)
	}
	for i, format := range formats {
		v, err := f.readOne(l, format)
		switch {
		case errors.Is(err, errLongRead):
			return raisef(l, "read: %s: more than %d MiB at once\nread it in pieces, as in file:read(65536)", f.name, limits.LuaReadBytes>>20)
		case errors.Is(err, io.EOF):
			return i + push(l, lua.LNil)
		case err != nil:
			return outcome(l, "read", err)
		}
		l.Push(v)
	}
	return len(formats)
}

// readOne gives io.EOF for what Lua calls nil.
func (f *file) readOne(l *lua.LState, format lua.LValue) (lua.LValue, error) {
	if count, ok := format.(lua.LNumber); ok && count >= 0 {
		if _, err := f.reader.Peek(1); err != nil {
			return nil, err
		}
		return f.readUpTo(int64(min(count, limits.LuaReadBytes+1)))
	}
	switch name := strings.TrimPrefix(lua.LVAsString(format), "*") + " "; name[0] {
	case 'a':
		return f.readUpTo(limits.LuaReadBytes + 1)
	case 'l', 'L':
		return f.readLine(name[0] == 'L')
	case 'n':
		return f.readNumber()
	}
	raisef(l, `bad argument to 'read' (invalid format %q)`+"\n"+`the formats are "l", "L", "n", "a" and a number of bytes`, format.String())
	return nil, nil
}

func (f *file) readUpTo(count int64) (lua.LValue, error) {
	var text strings.Builder
	if _, err := io.Copy(&text, io.LimitReader(f.reader, count)); err != nil {
		return nil, err
	}
	if text.Len() > limits.LuaReadBytes {
		return nil, errLongRead
	}
	return lua.LString(text.String()), nil
}

func (f *file) readLine(keepEnd bool) (lua.LValue, error) {
	var line []byte
	for {
		piece, err := f.reader.ReadSlice('\n')
		line = append(line, piece...)
		switch {
		case len(line) > limits.LuaReadBytes:
			return nil, errLongRead
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case err != nil && (!errors.Is(err, io.EOF) || len(line) == 0):
			return nil, err
		case keepEnd:
			return lua.LString(line), nil
		}
		return lua.LString(bytes.TrimSuffix(line, []byte("\n"))), nil
	}
}

// readNumber takes the longest number that follows any spaces.
func (f *file) readNumber() (lua.LValue, error) {
	const longest = 200 // as in Lua
	for {
		next, err := f.reader.Peek(1)
		if err != nil {
			return nil, err
		}
		if len(bytes.TrimSpace(next)) > 0 {
			break
		}
		_, _ = f.reader.Discard(1) // it was peeked
	}
	ahead, _ := f.reader.Peek(longest) // a short file gives less
	for n := len(ahead) - len(bytes.TrimLeft(ahead, "+-.0123456789abcdefABCDEFxX")); n > 0; n-- {
		text := string(ahead[:n])
		if strings.ContainsAny(text, "xX") {
			text += "p0"
		}
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			_, _ = f.reader.Discard(n)
			return lua.LNumber(number), nil
		}
	}
	return nil, io.EOF
}
