package lua51

import (
	"errors"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"
)

// Compile translates a script. Its error is always a *SyntaxError.
func Compile(source, name string) (*Chunk, error) {
	statements, err := parse.Parse(strings.NewReader(source), name)
	if syntax := (*parse.Error)(nil); errors.As(err, &syntax) {
		return nil, &SyntaxError{File: name, Line: syntax.Pos.Line, Column: syntax.Pos.Column, Message: syntax.Message}
	}
	proto, err := lua.Compile(statements, name)
	if err != nil {
		return nil, &SyntaxError{File: name, Line: 1, Message: err.Error()}
	}
	return &Chunk{Proto: proto}, nil
}

func (s *State) openRest() {
	s.openTable()
	lua.OpenString(s.L)
	lua.OpenMath(s.L)
	s.L.SetTop(0)
	s.library("os", nil)
}
