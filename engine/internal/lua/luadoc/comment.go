package luadoc

import (
	"slices"
	"sort"
	"strings"
)

// A commentLine is one line of a comment, without its dashes.
type commentLine struct {
	text   string
	line   int
	offset int // of text in the file
}

func (t token) lastLine() int { return t.line + strings.Count(t.text, "\n") }

// isDoc reports whether a comment starts with --- and is not a rule of dashes.
func (t token) isDoc() bool {
	return strings.HasPrefix(t.text, "---") && (t.text == "---" || !strings.HasPrefix(t.text, "----"))
}

// blockAbove returns the comments that stand right above a line, with no gap.
func (s *Source) blockAbove(line int) []token {
	end := sort.Search(len(s.comments), func(i int) bool { return s.comments[i].line >= line })
	first := end
	for first > 0 && s.comments[first-1].lastLine() == line-1 && s.isAlone(s.comments[first-1]) {
		first--
		line = s.comments[first].line
	}
	return s.comments[first:end]
}

func (s *Source) isAlone(comment token) bool {
	first, end := s.onLine(comment.lastLine())
	return first == end
}

// docAbove returns the doc comment of the code that starts on a line. It starts
// at the first --- of the block; plain -- lines may carry it on, as in LDoc.
func (s *Source) docAbove(line int) []token {
	block := s.blockAbove(line)
	if first := slices.IndexFunc(block, token.isDoc); first >= 0 {
		return block[first:]
	}
	// Whatever its dashes, a comment with @param is meant to be read.
	if slices.ContainsFunc(linesOf(block), func(l commentLine) bool { tag, _ := l.tag(); return tag == "param" }) {
		return block
	}
	return nil
}

func linesOf(comments []token) []commentLine {
	var lines []commentLine
	for _, c := range comments {
		body := strings.TrimLeft(c.text, "-")
		offset := c.offset + len(c.text) - len(body)
		if longBracketLength(c.text[2:]) > 0 {
			opener := strings.IndexByte(body[1:], '[') + 2
			body = strings.TrimSuffix(strings.TrimRight(body[opener:max(opener, len(body)-opener)], " \t"), "--")
			offset += opener
		}
		for i, text := range strings.Split(body, "\n") {
			lines = append(lines, commentLine{strings.TrimRight(text, " \t"), c.line + i, offset})
			offset += len(text) + 1
		}
	}
	return lines
}

// tag splits "@param a string" into "param" and the rest. It is "" for prose.
func (l commentLine) tag() (name string, rest commentLine) {
	l = l.skip(0)
	if !strings.HasPrefix(l.text, "@") {
		return "", l
	}
	n := wordLength(l.text[1:])
	return l.text[1 : 1+n], l.skip(1 + n)
}

// skip drops n bytes and the spaces after them.
func (l commentLine) skip(n int) commentLine {
	rest := strings.TrimLeft(l.text[n:], " \t")
	return commentLine{rest, l.line, l.offset + len(l.text) - len(rest)}
}

// prose joins lines, without the indentation that they share.
func prose(lines []string) string {
	const none = 1 << 30
	margin := none
	for _, line := range lines {
		if text := strings.TrimLeft(line, " \t"); text != "" {
			margin = min(margin, len(line)-len(text))
		}
	}
	for i, line := range lines {
		lines[i] = line[min(margin, len(line)):]
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// Doc returns the comment that opens the file, but for any part of it that is
// the doc comment of a function or of a record.
func (s *Source) Doc() string {
	end := 0
	for end < len(s.comments) && (len(s.tokens) == 0 || s.comments[end].offset < s.tokens[0].offset) &&
		(end == 0 || s.comments[end].line == s.comments[end-1].lastLine()+1) {
		end++
	}
	block := s.comments[:end]
	if end > 0 {
		next := block[end-1].lastLine() + 1
		if slices.ContainsFunc(s.headers(), func(h header) bool { return h.docLine == next }) {
			block = block[:end-len(s.docAbove(next))]
		}
	}
	lines := linesOf(block)
	has := func(want string) int {
		return slices.IndexFunc(lines, func(l commentLine) bool { tag, _ := l.tag(); return tag == want })
	}
	if class := has("class"); class >= 0 && has("field") > class {
		first := slices.IndexFunc(block, token.isDoc)
		lines = linesOf(block[:max(0, first)])
	}
	var text []string
	for _, line := range lines {
		if tag, _ := line.tag(); tag == "" {
			text = append(text, line.text)
		}
	}
	return prose(text)
}
