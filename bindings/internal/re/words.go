package re

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// A wordMachine runs a pattern that has \b or \B, for which package regexp
// knows only ASCII letters. It steps regexp's own program, in linear time too.
type wordMachine struct {
	prog  *syntax.Prog
	spans int // two for each group
}

// newWordMachine returns nil for an expression without word boundaries. expr has compiled before.
func newWordMachine(expr string, groups int) *wordMachine {
	tree, _ := syntax.Parse(expr, syntax.Perl)
	prog, _ := syntax.Compile(tree.Simplify())
	if !slices.ContainsFunc(prog.Inst, func(inst syntax.Inst) bool {
		return inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&(syntax.EmptyWordBoundary|syntax.EmptyNoWordBoundary) != 0
	}) {
		return nil
	}
	return &wordMachine{prog, 2 * (groups + 1)}
}

func isWideLetter(r rune) bool {
	return r >= utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsNumber(r))
}

// findAll has the rules of regexp's FindAllStringSubmatchIndex.
func (m *wordMachine) findAll(text string, n int) (found [][]int) {
	s := wordSearch{wordMachine: m, text: text, visited: make([]int, len(m.prog.Inst))}
	for at, lastEnd := 0, -1; at <= len(text) && len(found) < n; {
		spans := s.from(at)
		if spans == nil {
			break
		}
		if spans[1] != lastEnd {
			found = append(found, spans)
		}
		if lastEnd = spans[1]; lastEnd > at {
			at = lastEnd
		} else {
			_, width := utf8.DecodeRuneInString(text[at:])
			at += max(1, width)
		}
	}
	return found
}

// A thread is one way that the pattern may still match. Threads share spans until one changes them.
type thread struct {
	inst  *syntax.Inst
	start int
	spans []int
}

type wordSearch struct {
	*wordMachine
	text          string
	at            int
	context       syntax.EmptyOp // what holds at that place
	step          int
	visited       []int // for each instruction, the last step that reached it
	current, next []thread
}

// from returns the spans of the first match at or after a place, or nil.
func (s *wordSearch) from(at int) (best []int) {
	unset := slices.Repeat([]int{-1}, s.spans)
	s.next = s.next[:0]
	for s.moveTo(at); best == nil || len(s.next) > 0; {
		if best == nil {
			s.add(uint32(s.prog.Start), thread{start: s.at, spans: unset})
		}
		s.current, s.next = s.next, s.current[:0]
		here := s.at
		r, width := utf8.DecodeRuneInString(s.text[here:])
		s.moveTo(here + width)
		for _, t := range s.current {
			if t.inst.Op == syntax.InstMatch {
				best = append([]int{t.start, here}, t.spans[2:]...)
				break // the remaining threads are less preferred
			}
			if width > 0 && t.inst.MatchRune(r) {
				s.add(t.inst.Out, t)
			}
		}
		if width == 0 {
			break
		}
	}
	return best
}

func (s *wordSearch) moveTo(at int) {
	asASCII := func(r rune, width int) rune {
		if width == 0 {
			return -1
		} else if isWideLetter(r) {
			return 'a'
		}
		return r
	}
	s.at, s.step = at, s.step+1
	s.context = syntax.EmptyOpContext(asASCII(utf8.DecodeLastRuneInString(s.text[:at])), asASCII(utf8.DecodeRuneInString(s.text[at:])))
}

// add queues t at each instruction that it reaches from pc without reading, in order of preference.
func (s *wordSearch) add(pc uint32, t thread) {
	if s.visited[pc] == s.step {
		return
	}
	s.visited[pc] = s.step
	switch t.inst = &s.prog.Inst[pc]; t.inst.Op {
	case syntax.InstFail:
	case syntax.InstAlt, syntax.InstAltMatch:
		s.add(t.inst.Out, t)
		s.add(t.inst.Arg, t)
	case syntax.InstEmptyWidth:
		if syntax.EmptyOp(t.inst.Arg)&^s.context == 0 {
			s.add(t.inst.Out, t)
		}
	case syntax.InstCapture:
		t.spans = slices.Clone(t.spans)
		t.spans[t.inst.Arg] = s.at
		s.add(t.inst.Out, t)
	case syntax.InstNop:
		s.add(t.inst.Out, t)
	default:
		s.next = append(s.next, t)
	}
}
