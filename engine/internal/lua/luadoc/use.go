package luadoc

import (
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
)

// A Use is one mention of a variable, with what surrounds it.
type Use struct {
	At, MemberAt backend.Position
	Member       string // in name.member
	SetsMember   bool
	Probed       bool   // only its presence matters, as in `if name then` and `name or other`
	Argument     string // in name("argument")
	// Keys are the names in a table that is written as the last argument, which is
	// argument LastIndex from 0.
	Keys      []string
	LastIndex int
}

// Use describes the mention of name that is nearest to a column of a line.
func (s *Source) Use(name string, line, column int) Use {
	use := Use{At: backend.Position{File: s.name, Line: line, Col: column}}
	found, nearest := -1, len(s.text)
	first, end := s.onLine(line)
	for i := first; i < end && nearest > 0; i++ {
		if s.at(i) == name && !s.isMember(i) {
			if distance := s.column(s.tokens[i].offset) - column; max(distance, -distance) < nearest {
				found, nearest = i, max(distance, -distance)
			}
		}
	}
	if found < 0 {
		return use
	}
	use.At = s.position(found)
	next := found + 1
	if s.isMember(found+2) && s.isWord(found+2) {
		use.Member, use.MemberAt, next = s.at(found+2), s.position(found+2), found+3
		use.SetsMember = s.at(found-1) == "function" || s.at(next) == "="
	}
	use.Probed = s.isProbed(s.at(found-1), next)
	use.Keys, use.LastIndex = s.trailingKeys(next)
	if s.at(next) == "(" {
		next++
	}
	if argument := strings.Trim(s.at(next), `"'`); argument != s.at(next) {
		use.Argument = argument
	}
	return use
}

// trailingKeys reads the arguments that start at token i. It gives up at a
// function, whose commas and assignments are its own.
func (s *Source) trailingKeys(i int) (keys []string, index int) {
	if s.at(i) != "(" {
		return nil, 0
	}
	depth, inTable := 0, false
	for ; i < len(s.tokens) && s.at(i) != "function"; i++ {
		switch s.at(i) {
		case "(", "{", "[":
			if depth++; depth == 2 {
				inTable = s.at(i) == "{" && (s.at(i-1) == "," || s.at(i-1) == "(")
			}
		case ")", "}", "]":
			if depth--; depth == 0 {
				return keys, index
			}
		case ",":
			if depth == 1 {
				keys, index = nil, index+1
			}
		case "=":
			if depth == 2 && inTable && s.isWord(i-1) {
				keys = append(keys, s.at(i-1))
			}
		}
	}
	return nil, 0
}

func (s *Source) isProbed(before string, next int) bool {
	switch s.at(next) {
	case "or", "and", "then":
		return slices.Contains([]string{"if", "elseif", "not", "and", "or", "=", "(", ",", "return"}, before)
	case "==", "~=":
		return s.at(next+1) == "nil"
	}
	return false
}

func (s *Source) isMember(i int) bool { return s.at(i-1) == "." || s.at(i-1) == ":" }

func (s *Source) position(i int) backend.Position {
	return backend.Position{File: s.name, Line: s.tokens[i].line, Col: s.column(s.tokens[i].offset)}
}

const keywords = " and break do else elseif end false for function goto if in local nil not or repeat return then true until while "

// Names returns the words that may be variables, each once.
func (s *Source) Names() []string {
	var names []string
	for i, t := range s.tokens {
		if s.isWord(i) && t.text[0] > '9' && !s.isMember(i) && !strings.Contains(keywords, " "+t.text+" ") {
			names = append(names, t.text)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// LocalAfter returns the first line after the given one that starts by
// declaring name as a local, or 0.
func (s *Source) LocalAfter(name string, line int) int {
	if s.locals == nil {
		s.locals = map[string][]int{}
		for i, t := range s.tokens {
			if t.text == "local" && (t.offset == 0 || s.text[t.offset-1] == '\n') {
				declared := s.at(i + 1)
				if declared == "function" {
					declared = s.at(i + 2)
				}
				s.locals[declared] = append(s.locals[declared], t.line)
			}
		}
	}
	if i, _ := slices.BinarySearch(s.locals[name], line+1); i < len(s.locals[name]) {
		return s.locals[name][i]
	}
	return 0
}
