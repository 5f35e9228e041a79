// Package pattern matches Lua's patterns. Its recursion is bounded by the
// pattern's length, never by the subject's.
package pattern

import (
	"strings"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51/internal/lexical"
	"github.com/mcpscript/mcpscript/internal/limits"
)

// Host is what a match reports to. Neither method returns if the match must end.
type Host interface {
	Malformed(problem string)
	Pace() // called now and then during a long match
}

// Capture is a part of the subject, or with IsPosition just the offset Start.
type Capture struct {
	Start, End int
	IsPosition bool
}

// Matcher matches one pattern against one subject.
type Matcher struct {
	Host     Host
	Subject  string
	Pattern  string // without a leading ^
	Captures []Capture

	depth int
	work  int
}

const (
	// NoMatch is the end of a match that failed.
	NoMatch = -1

	open      = -1 // the End of a capture whose ) has not come yet
	paceEvery = 1 << 16
)

// at matches at one offset, and returns where the match ends.
func (m *Matcher) at(start int) int {
	m.Captures, m.depth = m.Captures[:0], 0
	return m.match(start, 0)
}

// Finished reports whether the pattern closed the capture.
func (c Capture) Finished() bool { return c.End != open }

// Find returns the first match that starts at from or, unless anchored, later.
func (m *Matcher) Find(from int, anchored bool) (start, end int) {
	first, literal := m.firstByte()
	class := m.firstClass()
	for start = from; start <= len(m.Subject); start++ {
		if literal && !anchored {
			skip := strings.IndexByte(m.Subject[start:], first)
			if skip < 0 {
				break
			}
			start += skip
		}
		if class != "" && !anchored && !m.holds(class, start) {
			m.Spend(1)
			continue
		}
		if end = m.at(start); end != NoMatch || anchored {
			return start, end
		}
	}
	return 0, NoMatch
}

// firstByte returns the byte that every match starts with, if there is one.
func (m *Matcher) firstByte() (byte, bool) {
	if m.Pattern == "" || strings.IndexByte("$().[%", m.Pattern[0]) >= 0 {
		return 0, false
	}
	repeat := m.patternAt(1)
	return m.Pattern[0], repeat != '*' && repeat != '-' && repeat != '?'
}

// firstClass returns the class, such as %d, that every match starts with, or "".
func (m *Matcher) firstClass() string {
	p := 0
	if m.patternAt(0) == '(' {
		p++
	}
	if m.patternAt(p) != '%' || strings.IndexByte("adlpsuwxS", m.patternAt(p+1)) < 0 || strings.IndexByte("*-?", m.patternAt(p+2)) >= 0 {
		return ""
	}
	return m.Pattern[p : p+2]
}

func (m *Matcher) patternAt(p int) byte {
	if p < len(m.Pattern) {
		return m.Pattern[p]
	}
	return 0
}

// Spend counts work, and lets the Host end a match that has done much.
func (m *Matcher) Spend(work int) {
	if m.work += work; m.work >= paceEvery {
		m.work = 0
		m.Host.Pace()
	}
}

// match matches the subject from s against the pattern from p.
func (m *Matcher) match(s, p int) int {
	if m.depth++; m.depth > limits.LuaPatternDepth {
		m.Host.Malformed("pattern too complex")
	}
	for p < len(m.Pattern) && s != NoMatch {
		m.Spend(1)
		s, p = m.step(s, p)
	}
	m.depth--
	return s
}

// step matches one item. One that may have to backtrack matches the rest too.
func (m *Matcher) step(s, p int) (nextS, nextP int) {
	finished := len(m.Pattern)
	switch c, following := m.Pattern[p], m.patternAt(p+1); {
	case c == '(':
		return m.openCapture(s, p+1), finished
	case c == ')':
		return m.closeCapture(s, p+1), finished
	case c == '$' && p+1 == finished:
		if s != len(m.Subject) {
			s = NoMatch
		}
		return s, finished
	case c == '%' && following == 'b':
		return m.balanced(s, p+2), p + 4
	case c == '%' && following == 'f':
		return m.frontier(s, p+2)
	case c == '%' && lexical.IsDigit(following):
		return m.backReference(s, int(following-'0')), p + 2
	}
	return m.repeat(s, p)
}

// repeat matches a class and the repetition sign that may follow it.
func (m *Matcher) repeat(s, p int) (nextS, nextP int) {
	end, finished := m.classEnd(p), len(m.Pattern)
	class := m.Pattern[p:end]
	matches := m.holds(class, s)
	switch m.patternAt(end) {
	case '?':
		if matches {
			if rest := m.match(s+1, end+1); rest != NoMatch {
				return rest, finished
			}
		}
		return s, end + 1
	case '*':
		return m.longest(class, s, end+1), finished
	case '-':
		return m.shortest(class, s, end+1), finished
	case '+':
		if matches {
			return m.longest(class, s+1, end+1), finished
		}
	}
	if !matches {
		return NoMatch, finished
	}
	return s + 1, end
}

func (m *Matcher) longest(class string, s, rest int) int {
	for last := m.runEnd(class, s); last >= s; last-- {
		if end := m.match(last, rest); end != NoMatch {
			return end
		}
	}
	return NoMatch
}

func (m *Matcher) shortest(class string, s, rest int) int {
	for ; ; s++ {
		m.Spend(len(class))
		if end := m.match(s, rest); end != NoMatch || !m.holds(class, s) {
			return end
		}
	}
}

func (m *Matcher) openCapture(s, p int) int {
	if len(m.Captures) == limits.LuaPatternCaptures {
		m.Host.Malformed("too many captures")
	}
	capture := Capture{Start: s, End: open}
	if m.patternAt(p) == ')' {
		capture.End, capture.IsPosition = s, true
		p++
	}
	m.Captures = append(m.Captures, capture)
	end := m.match(s, p)
	if end == NoMatch {
		m.Captures = m.Captures[:len(m.Captures)-1]
	}
	return end
}

func (m *Matcher) closeCapture(s, p int) int {
	for i := len(m.Captures) - 1; i >= 0; i-- {
		if m.Captures[i].End == open {
			m.Captures[i].End = s
			end := m.match(s, p)
			if end == NoMatch {
				m.Captures[i].End = open
			}
			return end
		}
	}
	m.Host.Malformed("invalid pattern capture")
	return NoMatch
}

func (m *Matcher) balanced(s, p int) int {
	if p+2 > len(m.Pattern) {
		m.Host.Malformed("unbalanced pattern")
	}
	opener, closer := m.Pattern[p], m.Pattern[p+1]
	if s == len(m.Subject) || m.Subject[s] != opener {
		return NoMatch
	}
	for i, depth := s+1, 1; i < len(m.Subject); i++ {
		m.Spend(1)
		switch m.Subject[i] {
		case closer:
			if depth--; depth == 0 {
				return i + 1
			}
		case opener:
			depth++
		}
	}
	return NoMatch
}

func (m *Matcher) frontier(s, p int) (nextS, nextP int) {
	if m.patternAt(p) != '[' {
		m.Host.Malformed("missing '[' after '%f' in pattern")
	}
	end := m.classEnd(p)
	var before, after byte
	if s > 0 {
		before = m.Subject[s-1]
	}
	if s < len(m.Subject) {
		after = m.Subject[s]
	}
	if set := m.Pattern[p:end]; inSet(set, before) || !inSet(set, after) {
		return NoMatch, end
	}
	return s, end
}

func (m *Matcher) backReference(s, number int) int {
	if number < 1 || number > len(m.Captures) || m.Captures[number-1].End == open {
		m.Host.Malformed("invalid capture index")
	}
	c := m.Captures[number-1]
	m.Spend(c.End - c.Start)
	if c.IsPosition || !strings.HasPrefix(m.Subject[s:], m.Subject[c.Start:c.End]) {
		return NoMatch
	}
	return s + c.End - c.Start
}
