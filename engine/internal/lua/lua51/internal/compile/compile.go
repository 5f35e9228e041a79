// Package compile translates Lua source to gopher-lua's bytecode.
//
// gopher-lua's own compiler gets ordinary programs wrong (multiple assignment,
// "and" and "or" into a local, long constructors, goto, closures in loops), and
// its parser knows neither 5.3's operators nor its escapes.
package compile

import (
	"fmt"
	"strings"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
)

// Chunk is a compiled script. Any number of states may share it.
type Chunk struct {
	Proto   *lua.FunctionProto
	Globals []Global // every mention of a global variable, in source order
}

// Global is one place where a script names a global variable.
type Global struct {
	Name         string
	Line, Column int
	Assigned     bool // it is set here, not read
}

// SyntaxError is a script that does not compile.
type SyntaxError struct {
	File         string
	Line, Column int
	Message      string
	Hint         string // what to write instead; may be empty
}

func (e *SyntaxError) Error() string {
	if e.Hint == "" {
		return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
	}
	return fmt.Sprintf("%s:%d: %s; %s", e.File, e.Line, e.Message, e.Hint)
}

// Operator names an operation that the VM lacks or gets wrong. Compiled code
// calls a Go function for it.
type Operator int

// The operators that are calls.
const (
	Concat Operator = iota // takes any number of operands
	Length
	FloorDivide
	Power
	BitAnd
	BitOr
	BitXor
	BitNot
	ShiftLeft
	ShiftRight
	ForBounds   // turns a numeric for's three values into numbers
	Record      // makes a table from a userdata that holds its keys, and their values
	BeforeStore // takes a table and a key that is about to be set
	operatorCount
)

// Operators holds the function for each Operator.
type Operators [operatorCount]*lua.LFunction

// Unnamed is the name of a callee that has none. A proto's DbgCalls hold, for
// an instruction, its callee's name and then a description of each operand.
const Unnamed = "?"

// Compile translates a script. Its error is always a *SyntaxError. pace is
// called often, and may panic to end the work.
func Compile(source, name string, operators *Operators, pace func()) (chunk *Chunk, err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case *SyntaxError:
			thrown.File, err = name, thrown
		default:
			panic(thrown)
		}
	}()
	p := newParser(strings.TrimPrefix(source, "\ufeff"), pace)
	main := p.chunk()
	return &Chunk{Proto: generate(main, &unit{name, operators, pace}).proto(), Globals: p.globals}, nil
}

// position is where a token starts. Columns count characters from 1.
type position struct{ line, column int }

func (at position) fail(hint, format string, args ...any) {
	message := strings.ToValidUTF8(fmt.Sprintf(format, args...), string(utf8.RuneError))
	panic(&SyntaxError{Line: at.line, Column: at.column, Message: message, Hint: hint})
}
