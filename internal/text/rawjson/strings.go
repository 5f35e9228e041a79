package rawjson

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

const notUTF8 = "a byte that is not UTF-8"

// The lowest and the highest bit of each byte of a word.
const ones, highs = 0x0101010101010101, 0x8080808080808080

// notPlain flags the bytes of a word that a JSON string cannot simply hold:
// quotes, backslashes, controls and non-ASCII bytes. A borrow can flag a later
// byte wrongly, but never the first one.
func notPlain(w uint64) uint64 {
	return (w | (w - ones*' ') | ((w ^ ones*'"') - ones) | ((w ^ ones*'\\') - ones)) & highs
}

// plainRun returns the index of the first byte from i on that is not plain.
func plainRun(data []byte, i int) int {
	for ; i+8 <= len(data); i += 8 {
		if m := notPlain(binary.LittleEndian.Uint64(data[i:])); m != 0 {
			return i + bits.TrailingZeros64(m)/8
		}
	}
	for ; i < len(data); i++ {
		if c := data[i]; c < ' ' || c >= utf8.RuneSelf || c == '"' || c == '\\' {
			break
		}
	}
	return i
}

// unescaped maps the letter after a backslash to its byte.
var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// The states of escapedRun. Each is the place of its next state in a transition.
const (
	stopped      = 0
	inText       = 6
	afterEscaper = 12
)

var transitions = func() (table [256]uint64) {
	for c := range table {
		table[c] = uint64(isPlain[c]) * inText << inText
		if unescaped[c] != 0 {
			table[c] |= inText << afterEscaper
		}
	}
	table['\\'] |= afterEscaper << inText
	return table
}()

// escapedRun skips whole words of plain bytes and two-byte escapes. Text with one
// escape has many, and a shift for each byte is quicker than stopping at each.
func escapedRun(data []byte, i int) int {
	state := uint64(inText)
	for ; i+8 <= len(data); i += 8 {
		w := (*[8]byte)(data[i:])
		if state == inText && notPlain(binary.LittleEndian.Uint64(w[:])) == 0 {
			continue
		}
		step := func(from uint64, c byte) uint64 { return transitions[c] >> (from & 63) }
		half := step(step(step(step(state, w[0]), w[1]), w[2]), w[3])
		next := step(step(step(step(half, w[4]), w[5]), w[6]), w[7]) & 63
		if next == stopped {
			break
		}
		state = next
	}
	if state == afterEscaper {
		return i - 1
	}
	return i
}

// quoted checks a string and returns what is between its quotes.
func (s *Scanner) quoted() (body []byte, hasEscapes bool, err error) {
	if s.Peek() != '"' {
		return nil, false, s.unexpected("a string in double quotes")
	}
	return s.restOfString(s.pos + 1)
}

func (s *Scanner) restOfString(start int) (body []byte, hasEscapes bool, err error) {
	data := s.data
	for i := start; ; {
		i = plainRun(data, i)
		s.pos = i
		if i == len(data) {
			return nil, false, s.unexpected("a closing quote")
		}
		switch c := data[i]; {
		case c == '"':
			s.pos++
			return data[start:i], hasEscapes, nil
		case c == '\\':
			hasEscapes = true
			if i+1 < len(data) && unescaped[data[i+1]] != 0 {
				i = escapedRun(data, i+2)
			} else if codeUnit(data[i:]) >= 0 {
				i += 6
			} else {
				return nil, false, s.fail("an unknown escape")
			}
		case c < ' ':
			return nil, false, s.fail("an unescaped control character in a string")
		default:
			r, size := utf8.DecodeRune(data[i:])
			if r == utf8.RuneError && size == 1 {
				return nil, false, s.fail(notUTF8)
			}
			i += size
		}
	}
}

// differs flags the bytes of a word of ASCII that are not c. Only high bits count.
func differs(ascii uint64, c byte) uint64 { return (ascii ^ ones*uint64(c)) + ones*0x7f }

// StringLength returns the distance from the start of a string's body to the
// quote that ends it, or len(body) if none does. It checks nothing.
func StringLength(body []byte) int {
	for i := 0; i < len(body); i++ {
		// Skip words in which each quote follows a backslash, and no backslash does.
		var carry uint64
		for rest := body[i:]; len(rest) >= 8; rest, i = rest[8:], i+8 {
			w := binary.LittleEndian.Uint64(rest)
			backslashes, quotes := ^(w | differs(w&^highs, '\\')), ^(w | differs(w&^highs, '"'))
			if escaped := backslashes<<8 | carry; (quotes&^escaped|backslashes&escaped)&highs != 0 {
				break
			}
			carry = backslashes >> 56
		}
		switch i -= int(carry >> 7); {
		case i == len(body), body[i] == '"':
			return i
		case body[i] == '\\':
			i++
		}
	}
	return len(body)
}

// StringBytes reads a string. The result points into the text unless the string
// has escapes. A lone surrogate becomes U+FFFD.
func (s *Scanner) StringBytes() ([]byte, error) {
	body, hasEscapes, err := s.quoted()
	if hasEscapes {
		return unescape(make([]byte, 0, len(body)), body), nil
	}
	return body, err
}

// String reads a string into memory of its own.
func (s *Scanner) String() (string, error) {
	if s.atFirstLongString() {
		return s.longString()
	}
	body, hasEscapes, err := s.quoted()
	if hasEscapes {
		return asString(unescape(make([]byte, 0, len(body)), body)), nil
	}
	return string(body), err
}

func asString(fresh []byte) string { return unsafe.String(unsafe.SliceData(fresh), len(fresh)) }

func (s *Scanner) atFirstLongString() bool {
	const long = 16 << 10
	return len(s.data)-s.pos > long && !s.metLongString && s.Peek() == '"' &&
		len(s.data)-s.pos > long && StringLength(s.data[s.pos+1:][:long]) == long
}

// longString checks and decodes in one pass, as far as the text is ASCII. It cannot
// know the length, so it bets that the string is most of what is left, as a file
// among a call's arguments is. Each Scanner bets once.
func (s *Scanner) longString() (string, error) {
	s.metLongString = true
	rest := s.data[s.pos+1:]
	out, i, n := make([]byte, len(rest)), 0, 0
	for i+8 < len(rest) {
		w := binary.LittleEndian.Uint64(rest[i:])
		binary.LittleEndian.PutUint64(out[n:], w)
		special := notPlain(w)
		if special == 0 {
			i, n = i+8, n+8
			continue
		}
		run := bits.TrailingZeros64(special) / 8
		i, n = i+run, n+run
		c := unescaped[rest[i+1]]
		if rest[i] != '\\' || c == 0 {
			break
		}
		out[n] = c
		i, n = i+2, n+1
	}
	body, _, err := s.restOfString(s.pos + 1 + i)
	if err != nil {
		return "", err
	}
	if out = unescape(out[:n], body); len(out) < cap(out)/2 {
		return string(out), nil
	}
	return asString(out), nil
}

// unescape appends the body of a string that has been checked. out must have room for all of body.
func unescape(out, body []byte) []byte {
	for i := 0; ; {
		for out, i = unescapeWords(out, body, i); i < len(body) && body[i] != '\\'; i++ {
			out = append(out, body[i])
		}
		if i == len(body) {
			return out
		}
		if c := unescaped[body[i+1]]; c != 0 {
			out = append(out, c)
			i += 2
			continue
		}
		r := codeUnit(body[i:])
		i += 6
		if pair := utf16.DecodeRune(r, codeUnit(body[i:])); pair != utf8.RuneError {
			r = pair
			i += 6
		}
		out = utf8.AppendRune(out, r)
	}
}

// unescapeWords decodes from i up to a \u escape or the last few bytes. It copies
// a whole word and keeps what precedes a backslash, since runs are too short to
// pay for a call each. out must have room for the rest of body.
func unescapeWords(out, body []byte, i int) ([]byte, int) {
	n := len(out)
	out = out[:cap(out)]
	for i+8 < len(body) {
		w := binary.LittleEndian.Uint64(body[i:])
		binary.LittleEndian.PutUint64(out[n:], w)
		w ^= ones * '\\'
		backslashes := (w - ones) &^ w & highs
		if backslashes == 0 {
			i, n = i+8, n+8
			continue
		}
		run := bits.TrailingZeros64(backslashes) / 8
		i, n = i+run, n+run
		c := unescaped[body[i+1]]
		if c == 0 {
			break
		}
		out[n] = c
		i, n = i+2, n+1
	}
	return out[:n], i
}

// codeUnit returns the value of the \uXXXX that starts b, or -1.
func codeUnit(b []byte) rune {
	if len(b) < 6 || b[0] != '\\' || b[1] != 'u' {
		return -1
	}
	var r rune
	for _, c := range b[2:6] {
		switch lower := c | 0x20; {
		case c-'0' <= 9:
			r = r<<4 | rune(c-'0')
		case lower-'a' <= 5:
			r = r<<4 | rune(lower-'a'+10)
		default:
			return -1
		}
	}
	return r
}
