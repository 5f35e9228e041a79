package install

import (
	"fmt"
	"slices"
	"strings"
)

func (f jsonc) set(text string, path []string, value any) (string, error) {
	j, err := readJSON(text)
	if err != nil {
		return "", err
	}
	if _, ok := j.root(); !ok {
		nl := newline(text)
		if lineStart(text, len(text)) < len(text) {
			text += nl
		}
		return f.set(text+"{}"+nl, path, value)
	}
	o, rest, err := j.descend(path)
	if err != nil {
		return "", err
	}
	for _, key := range slices.Backward(rest[1:]) {
		value = object{{key, value}}
	}
	i := o.find(rest[0])
	if i < 0 {
		return j.insert(o, field{rest[0], value}), nil
	}
	m := o.members[i]
	if len(rest) > 1 && j.code[m.value:m.end] != "null" {
		return "", errorAt(text, m.value, fmt.Sprintf("%q must be an object", m.key))
	}
	return text[:m.value] + j.layoutOf(m).render(value) + text[m.end:], nil
}

// insert adds f as the last member of o, laid out like its neighbours.
func (j jsonText) insert(o jsonObject, f field) string {
	text := j.text
	// The member goes after any comments, and before the space that leads to the brace.
	at := skipBack(text, o.close, spaces)
	closeOnOwnLine := lineEnd(text, at) < o.close
	if closeOnOwnLine {
		at = lineEnd(text, at)
	}
	if len(o.members) == 0 {
		outer := layout{newline(text), indentAt(text, o.open), j.indentUnit()}
		added := outer.deeper().member(f)
		if !closeOnOwnLine {
			added += outer.newline + outer.indent
		}
		return text[:at] + added + text[at:]
	}
	last := o.members[len(o.members)-1]
	l := j.layoutOf(last)
	if l.newline == "" && closeOnOwnLine { // a line comment may be in the way
		l = layout{newline(text), indentAt(text, last.start), j.indentUnit()}
	}
	if j.commaAfter(last) >= 0 {
		return text[:at] + l.member(f) + "," + text[at:]
	}
	return text[:last.end] + "," + text[last.end:at] + l.member(f) + text[at:]
}

func (jsonc) remove(text string, path []string) (string, error) {
	j, err := readJSON(text)
	if _, ok := j.root(); err != nil || !ok {
		return text, err
	}
	o, rest, err := j.descend(path)
	i := o.find(rest[0])
	if err != nil || len(rest) > 1 || i < 0 {
		return text, err
	}
	m := o.members[i]
	comma := j.commaAfter(m)
	if comma >= 0 {
		text = text[:comma] + text[comma+1:]
	}
	text = cut(text, m.start, m.end)
	if comma < 0 && i > 0 {
		comma = j.commaAfter(o.members[i-1])
		text = text[:comma] + text[comma+1:]
	}
	if end := skip(text, o.open+1, spaces); text[end] == '}' {
		text = text[:o.open+1] + text[end:]
	}
	return text, nil
}

// A layout is how the members at one depth are written. Without a newline
// they share a line.
type layout struct{ newline, indent, unit string }

func (j jsonText) layoutOf(m member) layout {
	if !startsLine(j.text, m.start) {
		return layout{}
	}
	return layout{newline(j.text), indentAt(j.text, m.start), j.indentUnit()}
}

// indentUnit returns the indentation of the first top-level member.
func (j jsonText) indentUnit() string {
	root, _ := j.root()
	first := skip(j.code, root+1, spaces)
	if j.code[first] == '"' && startsLine(j.text, first) {
		return strings.TrimPrefix(indentAt(j.text, first), indentAt(j.text, root))
	}
	return "  "
}

func (l layout) deeper() layout {
	l.indent += l.unit
	return l
}

// lead returns what comes before a member or a closing brace.
func (l layout) lead() string {
	if l.newline == "" {
		return " "
	}
	return l.newline + l.indent
}

func (l layout) member(f field) string { return l.lead() + quote(f.key) + ": " + l.render(f.value) }

func (l layout) render(value any) string {
	fields, ok := value.(object)
	if !ok {
		return quoteLeaf(value)
	}
	members := make([]string, len(fields))
	for i, f := range fields {
		members[i] = l.deeper().member(f)
	}
	return "{" + strings.Join(members, ",") + l.lead() + "}"
}
