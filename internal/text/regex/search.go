package regex

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// An Anchor says how much of the text a match must cover.
type Anchor int

// The anchors of search, match and fullmatch.
const (
	Anywhere Anchor = iota
	AtStart
	Whole
)

// A Search finds the matches in one text, in order.
//
// It backtracks, as Python does, which is quickest for ordinary patterns. Once it
// has done far more work than the text is long, it remembers each choice that
// failed at each place, and so ends in linear time. Only lookarounds and
// backreferences can defeat that; then it runs until it is stopped.
type Search struct {
	pattern *Pattern
	text    string
	anchor  Anchor
	stopped func() error
	err     error

	from           int
	noEmptyAt      int // where the last match was empty, or -1
	registers      []int
	trail          []choice
	work, nextLook int
	tried          []uint64 // a bit for each choice at each place; nil while there is no need
}

// A choice is a way that is still open, or a register to restore if pc is negative.
type choice struct{ pc, at, least int }

const (
	workPerLook  = 1 << 14 // between two looks at stopped
	workPerByte  = 64      // past this, remembering pays
	mostMemoBits = 1 << 30
)

// Reset starts a search of text from a place on, and keeps the memory of any earlier one.
func (s *Search) Reset(p *Pattern, text string, from int, anchor Anchor, stopped func() error) {
	*s = Search{pattern: p, text: text, anchor: anchor, stopped: stopped, from: from, noEmptyAt: -1,
		registers: slices.Grow(s.registers[:0], p.registers)[:p.registers], trail: s.trail[:0], nextLook: workPerLook}
}

// Next returns where each group of the next match starts and ends, with -1 for one
// that took no part, or nil after the last. The next call overwrites the result.
func (s *Search) Next() ([]int, error) {
	p, text := s.pattern, s.text
	for i := range s.registers {
		s.registers[i] = -1
	}
	for start := s.from; start <= len(text) && s.err == nil; start = nextCharacter(text, start) {
		if first := p.first; first != nil && s.anchor == Anywhere {
			for start < len(text) && !first[text[start]] {
				start++
			}
		}
		if end := s.run(0, start, false); end >= 0 {
			s.registers[0], s.registers[1], s.trail = start, end, s.trail[:0]
			if s.from, s.noEmptyAt = end, -1; start == end {
				s.noEmptyAt = end
			}
			s.forget(end)
			return s.registers[:2*len(p.Names)], s.err
		}
		if s.anchor != Anywhere || p.code[0].assertion == syntax.OpBeginText {
			break
		}
		if p.leading != nil {
			start = p.leading.span(text, start)
		}
	}
	s.from = len(text) + 1
	return nil, s.err
}

func nextCharacter(text string, at int) int {
	if at >= len(text) || text[at] < utf8.RuneSelf {
		return at + 1
	}
	_, size := utf8.DecodeRuneInString(text[at:])
	return at + size
}

// look stops a search that should end, and starts the memo of one that is slow.
func (s *Search) look() bool {
	s.nextLook = s.work + workPerLook
	if s.err = s.stopped(); len(s.trail) > limits.PatternChoices {
		s.err = fmt.Errorf("a group repeats too often: the limit is %d open choices\nrepeat a class such as [^x]* instead", limits.PatternChoices)
	}
	bits := s.pattern.choices * (len(s.text) + 1)
	if s.tried == nil && s.pattern.remembers && s.work > workPerByte*len(s.text) && bits <= mostMemoBits {
		s.tried = make([]uint64, bits/64+1)
	}
	return s.err == nil
}

// wasTried notes a visit to a choice at a place, and reports whether there was one before.
func (s *Search) wasTried(in *instruction, at int) bool {
	if in.memo < 0 {
		return false
	}
	bit := at*s.pattern.choices + in.memo
	before := s.tried[bit/64]
	s.tried[bit/64] |= 1 << (bit % 64)
	return before == s.tried[bit/64]
}

// forget clears the end of a match, where some choices succeeded and the next match starts.
func (s *Search) forget(at int) {
	for bit := at * s.pattern.choices; s.tried != nil && bit < (at+1)*s.pattern.choices; bit++ {
		s.tried[bit/64] &^= 1 << (bit % 64)
	}
}

// run returns where a match from pc ends, or -1.
func (s *Search) run(pc, at int, inLook bool) int {
	code, text, base := s.pattern.code, s.text, len(s.trail)
	for {
		in, ok := &code[pc], true
		if s.work++; s.work > s.nextLook && !s.look() {
			return -1
		}
		switch pc++; in.op {
		case opMatch:
			if ok = inLook || at != s.noEmptyAt && (s.anchor != Whole || at == len(text)); ok {
				return at
			}
		case opText:
			ok, at = strings.HasPrefix(text[at:], in.text), at+len(in.text)
		case opClass:
			if at < len(text) && text[at] < utf8.RuneSelf {
				ok, at = in.class.ascii[text[at]], at+1
			} else {
				size := in.class.width(text, at)
				ok, at = size > 0, at+size
			}
		case opRun:
			end := s.runEnd(in, at)
			if ok = end >= 0; in.keepsAll {
				ok = ok && in.follow.admits(text, end)
			} else if end > at {
				s.trail = append(s.trail, choice{pc, end, at})
			}
			at = end
		case opSplit:
			if ok = s.tried == nil || !s.wasTried(in, at); !in.follow.admits(text, at) {
				pc = in.other
			} else if pc = in.next; ok {
				s.trail = append(s.trail, choice{in.other, at, at})
			}
		case opJump:
			pc = in.next
		case opSave:
			s.trail = append(s.trail, choice{-1 - in.other, s.registers[in.other], 0})
			s.registers[in.other] = at
		case opLoop:
			if at != s.registers[in.other] {
				pc = in.next
			}
		case opAssert:
			ok = s.holds(in.assertion, at)
		case opDollar:
			ok = at == len(text) || text[at:] == "\n"
		case opSame:
			at, ok = s.same(in.other, at)
		case opLook:
			at, ok = s.lookAround(in, pc, at)
			pc = in.next
		}
		if !ok {
			if pc, at = s.back(base); pc < 0 {
				return -1
			}
		}
	}
}

// runEnd returns the furthest untried end of an opRun, or -1.
func (s *Search) runEnd(in *instruction, at int) int {
	if s.tried == nil {
		end := in.class.span(s.text, at)
		s.work += end - at
		return end
	}
	end := -1
	for size := 1; size > 0 && !s.wasTried(in, at); at += size {
		end, size = at, in.class.width(s.text, at)
		s.work++
	}
	return end
}

// back returns to the latest open choice above base, or gives -1.
func (s *Search) back(base int) (pc, at int) {
	for s.err == nil && len(s.trail) > base {
		top := &s.trail[len(s.trail)-1]
		if top.pc >= 0 && top.at > top.least { // a run gives back what lets the rest go on
			follow := s.pattern.code[top.pc-1].follow
			for top.at--; top.at > top.least && (!follow.admits(s.text, top.at) || !utf8.RuneStart(s.text[top.at])); {
				top.at--
			}
			if top.at > top.least {
				return top.pc, top.at
			}
		}
		if s.trail = s.trail[:len(s.trail)-1]; top.pc >= 0 {
			return top.pc, top.at
		}
		s.registers[-1-top.pc] = top.at
	}
	return -1, 0
}

func (s *Search) holds(assertion syntax.Op, at int) bool {
	switch text := s.text; assertion {
	case syntax.OpBeginText:
		return at == 0
	case syntax.OpEndText:
		return at == len(text)
	case syntax.OpBeginLine:
		return at == 0 || text[at-1] == '\n'
	case syntax.OpEndLine:
		return at == len(text) || text[at] == '\n'
	}
	before, _ := utf8.DecodeLastRuneInString(s.text[:at])
	after, _ := utf8.DecodeRuneInString(s.text[at:])
	return s.text != "" && (s.isWord(before) != s.isWord(after)) == (assertion == syntax.OpWordBoundary)
}

func (s *Search) isWord(r rune) bool {
	return syntax.IsWordChar(r) || r >= utf8.RuneSelf && s.pattern.Flags&ASCII == 0 && (unicode.IsLetter(r) || unicode.IsNumber(r))
}

func (s *Search) same(group, at int) (end int, ok bool) {
	from, to := s.registers[2*group], s.registers[2*group+1]
	if end = at + to - from; from < 0 || to < from || end > len(s.text) {
		return 0, false
	}
	s.work += to - from
	return end, s.text[from:to] == s.text[at:end] || s.pattern.Flags&IgnoreCase != 0 && strings.EqualFold(s.text[from:to], s.text[at:end])
}

func (s *Search) lookAround(in *instruction, pc, at int) (_ int, ok bool) {
	wanted, start, base := in.text != markNotAhead && in.text != markNotBehind, at, len(s.trail)
	for range in.other {
		if start == 0 {
			return at, !wanted
		}
		_, size := utf8.DecodeLastRuneInString(s.text[:start])
		start -= size
	}
	end := s.run(pc, start, true)
	// Its choices are closed, but its groups still go back if a later part fails.
	s.trail = s.trail[:base+len(slices.DeleteFunc(s.trail[base:], func(c choice) bool { return c.pc >= 0 }))]
	if in.text == markAtomic {
		at = end
	}
	return at, (end >= 0) == wanted && s.err == nil
}
