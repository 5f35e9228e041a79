package pysrc

import "unicode/utf8"

// An Annotation is the type written on a parameter.
type Annotation struct {
	Colon Pos
	Text  string // all that follows the colon, blanks included
}

// Lift blanks out every type annotation in src, so that each remaining token
// keeps its line and column. It returns the annotations of parameters by the
// position of the parameter's name.
func Lift(src string) (plain []byte, params map[Pos]Annotation) {
	l := lifter{src: src, ts: tokenize(src), out: make([]byte, 0, len(src)), params: map[Pos]Annotation{}}
	for i := 0; i < len(l.ts); i++ {
		switch t := l.ts[i]; {
		case t.text == "def" && l.ts.at(i+2).text == "(":
			i = l.signature(i + 2)
		case t.isName() && l.ts.at(i+1).text == ":" && l.ts.startsStatement(i) && t.depth == 0:
			i = l.variable(i)
		case t.text == "lambda" && t.depth == 0:
			i = l.ts.statementEnd(i) // its colon starts no block
		}
	}
	return append(l.out, src[l.copied:]...), l.params
}

type lifter struct {
	src    string
	ts     tokens
	out    []byte
	copied int // how much of src out covers
	params map[Pos]Annotation
}

// signature lifts the annotations of the def whose parameters start at open,
// and returns the index of the last token that it dealt with.
func (l *lifter) signature(open int) int {
	ts, end := l.ts, l.ts.closer(open)
	for i := open + 1; i < end; i++ {
		if ts[i].depth != ts[open].depth+1 {
			continue
		}
		if ts[i].text == "lambda" { // in a default: its parameters are not ours
			for i < end && ts[i].text != ":" {
				i++
			}
		} else if ts[i].isName() && ts.at(i+1).text == ":" && ts.startsParam(i) {
			last := ts.typeEnd(i + 2)
			if last < i+2 {
				continue
			}
			l.params[ts[i].pos] = Annotation{ts[i+1].pos, l.src[ts[i+1].end():ts[last].end()]}
			l.blank(i+1, last)
			i = last
		}
	}
	if ts.at(end+1).text == "->" {
		if last := ts.typeEnd(end + 2); last >= end+2 {
			l.blank(end+1, last)
			return last
		}
	}
	return end
}

func (ts tokens) startsParam(i int) bool {
	before := ts.at(i - 1).text
	return before == "(" || before == "," || before == "*" || before == "**"
}

// variable lifts the annotation of `name: T = value` or of a bare `name: T`.
func (l *lifter) variable(name int) int {
	last := l.ts.typeEnd(name + 2)
	switch {
	case last < name+2:
		return name
	case l.ts.at(last+1).text == "=":
		l.blank(name+1, last)
	case l.ts.statementEnd(last) == last:
		// A declaration does nothing, but it may be all that its block holds.
		start := len(l.out) + l.ts[name].offset - l.copied
		l.blank(name, last)
		l.out[start] = '0'
	default:
		return name
	}
	return last
}

// statementEnd returns the index of the last token of the statement at i.
func (ts tokens) statementEnd(i int) int {
	for i+1 < len(ts) && ts[i+1].kind != newline && ts[i+1].text != ";" {
		i++
	}
	return i
}

// typeEnd returns the index of the last token of the type that starts at i, or
// i-1 if none does. It takes no more than a type can be, so that a forgotten
// comma stays a syntax error.
func (ts tokens) typeEnd(i int) int {
	last := i - 1
	for {
		if t := ts.at(i); t.isName() || t.kind == quoted {
			last = i
			i++
		}
		for ts.at(i).text == "[" || ts.at(i).text == "(" {
			end := ts.closer(i)
			if end == len(ts) {
				return last
			}
			last, i = end, end+1
		}
		joined := ts.at(i).text == "|" || ts.at(i).text == "."
		if !joined || last != i-1 || ts.at(last).text == ":" || ts.at(last).text == "->" {
			return last
		}
		i++
	}
}

// blank replaces the tokens from first to last with a space for each
// character. A line break gains a backslash, since the brackets that allowed
// it may be gone.
func (l *lifter) blank(first, last int) {
	from, to := l.ts[first].offset, l.ts[last].end()
	l.out = append(l.out, l.src[l.copied:from]...)
	for s := l.src[from:to]; s != ""; {
		n := lineBreak(s)
		if n > 0 {
			l.out = append(append(l.out, '\\'), s[:n]...)
		} else {
			_, n = utf8.DecodeRuneInString(s)
			l.out = append(l.out, ' ')
		}
		s = s[n:]
	}
	l.copied = to
}
