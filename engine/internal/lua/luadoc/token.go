// Package luadoc reads what a Lua file says beyond its code: comments,
// annotations, the names of functions, and where each word stands.
package luadoc

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// A Source is a scanned file. Scanning never fails: the compiler finds the errors.
type Source struct {
	// Peers returns the other files whose aliases and classes this one may name. It may be nil.
	Peers func() []*Source

	name, text string
	tokens     []token
	comments   []token                 // those that start their line
	functions  []header                // see headers
	declared   map[string]*declaration // see declarations
	locals     map[string][]int        // see LocalAfter
}

type token struct {
	text   string
	line   int
	offset int
}

// Scan reads text, which has \n line ends. name is the file's name in messages.
func Scan(name, text string) *Source {
	s := &Source{name: name, text: text}
	line, lastTokenLine := 1, 0
	for at := 0; at < len(text); {
		switch text[at] {
		case '\n':
			line++
			fallthrough
		case ' ', '\t', '\r', '\f', '\v':
			at++
			continue
		}
		t := token{text[at : at+tokenLength(text[at:])], line, at}
		at += len(t.text)
		line += strings.Count(t.text, "\n")
		if !strings.HasPrefix(t.text, "--") {
			s.tokens, lastTokenLine = append(s.tokens, t), line
		} else if t.line != lastTokenLine {
			s.comments = append(s.comments, t)
		}
	}
	return s
}

func tokenLength(text string) int {
	if comment, ok := strings.CutPrefix(text, "--"); ok {
		if n := longBracketLength(comment); n > 0 {
			return 2 + n
		}
		line, _, _ := strings.Cut(text, "\n")
		return len(line)
	}
	switch first := text[0]; {
	case first == '"' || first == '\'':
		return quotedLength(text)
	case first == '[':
		return max(1, longBracketLength(text))
	case isWordByte(first):
		return wordLength(text)
	case first == '.':
		return len(text) - len(strings.TrimLeft(text, "."))
	case strings.IndexByte("=~<>", first) >= 0 && strings.HasPrefix(text[1:], "="), strings.HasPrefix(text, "::"):
		return 2
	}
	return 1
}

// longBracketLength measures [[...]] or [==[...]==], and is 0 for anything else.
func longBracketLength(text string) int {
	rest, ok := strings.CutPrefix(text, "[")
	level := len(rest) - len(strings.TrimLeft(rest, "="))
	if !ok || !strings.HasPrefix(rest[level:], "[") {
		return 0
	}
	closer := "]" + rest[:level] + "]"
	if end := strings.Index(text, closer); end >= 0 {
		return end + len(closer)
	}
	return len(text)
}

func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i + 1
		}
	}
	return len(text)
}

func isWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z'
}

func wordLength(text string) int {
	n := 0
	for n < len(text) && isWordByte(text[n]) {
		n++
	}
	return n
}

// at returns the text of token i, or "" when there is none.
func (s *Source) at(i int) string {
	if i < 0 || i >= len(s.tokens) {
		return ""
	}
	return s.tokens[i].text
}

func (s *Source) isWord(i int) bool { return s.at(i) != "" && isWordByte(s.at(i)[0]) }

// onLine returns the range of the tokens that start on a line.
func (s *Source) onLine(line int) (first, end int) {
	from := func(line int) int {
		return sort.Search(len(s.tokens), func(i int) bool { return s.tokens[i].line >= line })
	}
	return from(line), from(line + 1)
}

func (s *Source) column(offset int) int {
	start := strings.LastIndexByte(s.text[:offset], '\n') + 1
	return utf8.RuneCountInString(s.text[start:offset]) + 1
}

// Column returns where a name, such as "json" or "json.encode", first stands on
// a line, or 0. For "" it is where the line's code starts.
func (s *Source) Column(line int, name string) int {
	words := strings.Split(name, ".")
	first, end := s.onLine(line)
	for i := first; i < end; i++ {
		if name == "" || s.spells(i, words) {
			return s.column(s.tokens[i].offset)
		}
	}
	return 0
}

func (s *Source) spells(i int, words []string) bool {
	for n, word := range words {
		if s.at(i+2*n) != word || n > 0 && s.at(i+2*n-1) != "." && s.at(i+2*n-1) != ":" {
			return false
		}
	}
	return true
}
