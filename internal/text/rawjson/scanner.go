// Package rawjson reads and writes JSON in place, for the paths that every
// message takes. It checks all that it passes over: syntax, UTF-8 and depth.
package rawjson

import (
	"fmt"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// A SyntaxError says where and why text is not JSON.
type SyntaxError struct {
	Offset int
	Reason string
	// TooDeep is set when the text may be JSON, but passes limits.NestingDepth.
	TooDeep bool
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%s at byte %d", e.Reason, e.Offset) }

// A Scanner is a cursor in JSON text. Each method that reads a value leaves the
// cursor after it, so a caller descends into what it needs and skips the rest,
// in one pass. Returned slices point into the text.
type Scanner struct {
	data  []byte
	pos   int
	depth int

	metLongString bool
}

// Scan returns a Scanner at the start of data.
func Scan(data []byte) Scanner { return Scanner{data: data} }

// Check reports whether data is exactly one JSON value.
func Check(data []byte) error {
	s := Scan(data)
	if _, err := s.Skip(); err != nil {
		return err
	}
	return s.End()
}

// Offset returns the position of the cursor.
func (s *Scanner) Offset() int { return s.pos }

// Peek skips white space and returns the next byte, or 0 at the end.
func (s *Scanner) Peek() byte {
	for ; s.pos < len(s.data); s.pos++ {
		if c := s.data[s.pos]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

// End checks that only white space is left.
func (s *Scanner) End() error {
	if s.Peek(); s.pos < len(s.data) {
		return s.unexpected("the end")
	}
	return nil
}

// Skip checks the next value and returns its text.
func (s *Scanner) Skip() ([]byte, error) {
	first := s.Peek()
	start := s.pos
	var err error
	switch first {
	case '"':
		_, _, err = s.quoted()
	case '{':
		err = s.Object(func([]byte) error { _, err := s.Skip(); return err })
	case '[':
		err = s.Array(func() error { _, err := s.Skip(); return err })
	case 't':
		err = s.word("true")
	case 'f':
		err = s.word("false")
	case 'n':
		err = s.word("null")
	default:
		err = s.number()
	}
	return s.data[start:s.pos], err
}

// Object reads an object. It calls member with each decoded key and the cursor
// at that key's value, which member must read.
func (s *Scanner) Object(member func(key []byte) error) error {
	more, err := s.open('{', '}', "an object")
	for more && err == nil {
		var key []byte
		if key, err = s.StringBytes(); err != nil {
			return err
		}
		if s.Peek() != ':' {
			return s.unexpected(`":"`)
		}
		s.pos++
		if err = member(key); err == nil {
			more, err = s.next('}')
		}
	}
	return err
}

// Array reads an array. It calls item with the cursor at each value, which item
// must read.
func (s *Scanner) Array(item func() error) error {
	more, err := s.open('[', ']', "an array")
	for more && err == nil {
		if err = item(); err == nil {
			more, err = s.next(']')
		}
	}
	return err
}

func (s *Scanner) open(opener, closer byte, what string) (more bool, err error) {
	if s.Peek() != opener {
		return false, s.unexpected(what)
	}
	if s.depth == limits.NestingDepth {
		return false, &SyntaxError{Offset: s.pos, Reason: fmt.Sprintf("nesting deeper than %d levels", limits.NestingDepth), TooDeep: true}
	}
	s.pos++
	if s.Peek() == closer {
		s.pos++
		return false, nil
	}
	s.depth++
	return true, nil
}

func (s *Scanner) next(closer byte) (more bool, err error) {
	switch s.Peek() {
	case ',':
		s.pos++
		return true, nil
	case closer:
		s.pos++
		s.depth--
		return false, nil
	}
	return false, s.unexpected(fmt.Sprintf(`"," or "%c"`, closer))
}

func (s *Scanner) word(word string) error {
	if end := s.pos + len(word); end <= len(s.data) && string(s.data[s.pos:end]) == word {
		s.pos = end
		return nil
	}
	return s.unexpected("a value")
}

func (s *Scanner) number() error {
	want := "a value"
	if s.accept('-') {
		want = "a digit"
	}
	if !s.accept('0') && !s.digits() {
		return s.unexpected(want)
	}
	if s.accept('.') && !s.digits() {
		return s.unexpected("a digit")
	}
	if s.accept('e') || s.accept('E') {
		_ = s.accept('+') || s.accept('-')
		if !s.digits() {
			return s.unexpected("a digit")
		}
	}
	return nil
}

func (s *Scanner) accept(c byte) bool {
	if s.pos < len(s.data) && s.data[s.pos] == c {
		s.pos++
		return true
	}
	return false
}

func (s *Scanner) digits() bool {
	start := s.pos
	for s.pos < len(s.data) && s.data[s.pos]-'0' <= 9 {
		s.pos++
	}
	return s.pos > start
}

func (s *Scanner) fail(reason string) error { return &SyntaxError{Offset: s.pos, Reason: reason} }

func (s *Scanner) unexpected(want string) error {
	if s.pos >= len(s.data) {
		return s.fail("want " + want + " but the text ends")
	}
	r, size := utf8.DecodeRune(s.data[s.pos:])
	if r == utf8.RuneError && size == 1 {
		return s.fail(notUTF8)
	}
	return s.fail(fmt.Sprintf("want %s but found %q", want, r))
}
