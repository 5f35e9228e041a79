package lua51

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51/internal/lexical"
	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51/internal/pattern"
)

// A search is a pattern applied to a subject, with its latest match.
type search struct {
	pattern.Matcher
	l          *lua.LState
	anchored   bool
	start, end int
	room       [4]pattern.Capture
}

func (s *search) Malformed(problem string) { fail(s.l, "%s", problem) }
func (s *search) Pace()                    { threadOf(s.l).checkCancelled() }

func newSearch(l *lua.LState) *search {
	s := &search{l: l}
	s.Host, s.Subject, s.Captures = s, checkString(l, 1), s.room[:0]
	s.Pattern, s.anchored = strings.CutPrefix(checkString(l, 2), "^")
	return s
}

func (s *search) find(from int) bool {
	s.start, s.end = s.Find(from, s.anchored)
	return s.end != pattern.NoMatch
}

// after is where the next search starts: past the match, or past a byte if it was empty.
func (s *search) after() int { return max(s.end, s.start+1) }

// capture returns a capture by index; without any, the first is the whole match.
func (s *search) capture(index int) lua.LValue {
	if index >= len(s.Captures) {
		if index > 0 {
			s.Malformed("invalid capture index")
		}
		return lua.LString(s.Subject[s.start:s.end])
	}
	c := s.Captures[index]
	if !c.Finished() {
		s.Malformed("unfinished capture")
	}
	if c.IsPosition {
		return lua.LNumber(c.Start + 1)
	}
	return lua.LString(s.Subject[c.Start:c.End])
}

func (s *search) pushCaptures(atLeast int) int {
	count := max(len(s.Captures), atLeast)
	for i := range count {
		s.l.Push(s.capture(i))
	}
	return count
}

// searchStart reads the optional position at which find and match begin.
func searchStart(l *lua.LState, subject string) int {
	return min(max(absolute(optInt(l, 3, 1), len(subject)), 1)-1, len(subject))
}

func stringFind(l *lua.LState) int {
	subject, wanted := checkString(l, 1), checkString(l, 2)
	from := searchStart(l, subject)
	if lua.LVAsBool(l.Get(4)) || !strings.ContainsAny(wanted, "^$*+?.([%-") {
		if offset := strings.Index(subject[from:], wanted); offset >= 0 {
			return pushInt(l, from+offset+1) + pushInt(l, from+offset+len(wanted))
		}
	} else if s := newSearch(l); s.find(from) {
		return pushInt(l, s.start+1) + pushInt(l, s.end) + s.pushCaptures(0)
	}
	return push(l, lua.LNil)
}

func stringMatch(l *lua.LState) int {
	if s := newSearch(l); s.find(searchStart(l, s.Subject)) {
		return s.pushCaptures(1)
	}
	return push(l, lua.LNil)
}

func stringGmatch(l *lua.LState) int {
	s := newSearch(l)
	s.Pattern, s.anchored = checkString(l, 2), false // here ^ is an ordinary byte
	from := searchStart(l, s.Subject)
	return push(l, l.NewFunction(func(l *lua.LState) int {
		if s.l = l; !s.find(from) {
			return 0
		}
		from = s.after()
		return s.pushCaptures(1)
	}))
}

func stringGsub(l *lua.LState) int {
	s, replacement := newSearch(l), l.Get(3)
	template, isTemplate := asString(replacement)
	if kind := replacement.Type(); !isTemplate && kind != lua.LTTable && kind != lua.LTFunction {
		badArgument(l, 3, "string/function/table expected")
	}
	most := optInt(l, 4, maxExact)
	if s.anchored {
		most = min(most, 1)
	}
	var out boundedText
	count, copied := 0, 0
	for from := 0; count < most && s.find(from); from = s.after() {
		pace(l, count)
		out.add(s.Subject[copied:s.start])
		if isTemplate {
			s.expand(&out, template)
		} else {
			out.add(s.lookUp(replacement))
		}
		count, copied = count+1, s.end
	}
	if count == 0 {
		return pushString(l, s.Subject) + pushInt(l, 0)
	}
	out.add(s.Subject[copied:])
	return pushString(l, out.String()) + pushInt(l, count)
}

func (s *search) expand(out *boundedText, template string) {
	for {
		s.Spend(1)
		plain, rest, found := strings.Cut(template, "%")
		out.add(plain)
		switch {
		case !found:
			return
		case rest == "":
			s.Malformed("invalid use of '%' in replacement string; write '%%' for a percent sign")
		case rest[0] == '0':
			out.add(s.Subject[s.start:s.end])
		case lexical.IsDigit(rest[0]):
			text, _ := asString(s.capture(int(rest[0] - '1')))
			out.add(text)
		default:
			out.add(rest[:1])
		}
		template = rest[1:]
	}
}

// lookUp asks a table or a function for the text that replaces the match.
func (s *search) lookUp(replacement lua.LValue) string {
	var value lua.LValue
	if l := s.l; replacement.Type() == lua.LTTable {
		value = l.GetTable(replacement, s.capture(0))
	} else {
		l.Push(replacement)
		l.Call(s.pushCaptures(1), 1)
		value = l.Get(-1)
		l.Pop(1)
	}
	if lua.LVIsFalse(value) {
		return s.Subject[s.start:s.end]
	}
	text, ok := asString(value)
	if !ok {
		fail(s.l, "invalid replacement value (a %s)", value.Type())
	}
	return text
}
