package rawjson

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

const notUTF8 = "a byte that is not UTF-8"

// plainRun returns the index of the first byte from i on that a JSON string
// cannot simply hold: a quote, a backslash, a control or a non-ASCII byte.
func plainRun(data []byte, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(data); i += 8 {
		w := binary.LittleEndian.Uint64(data[i:])
		// A borrow can flag a later byte wrongly, but never the first one.
		if m := (w | (w - ones*' ') | ((w ^ ones*'"') - ones) | ((w ^ ones*'\\') - ones)) & highs; m != 0 {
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

// escaped maps a byte to the letter that follows its backslash.
var escaped = [utf8.RuneSelf]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// quoted checks a string and returns what is between its quotes.
func (s *Scanner) quoted() (body []byte, hasEscapes bool, err error) {
	if s.Peek() != '"' {
		return nil, false, s.unexpected("a string in double quotes")
	}
	data, start := s.data, s.pos+1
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
				i += 2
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

// StringBytes reads a string. The result points into the text unless the string
// has escapes. A lone surrogate becomes U+FFFD.
func (s *Scanner) StringBytes() ([]byte, error) {
	body, hasEscapes, err := s.quoted()
	if hasEscapes {
		return unescape(body), nil
	}
	return body, err
}

// String reads a string into memory of its own.
func (s *Scanner) String() (string, error) {
	body, hasEscapes, err := s.quoted()
	if hasEscapes {
		fresh := unescape(body)
		return unsafe.String(unsafe.SliceData(fresh), len(fresh)), nil
	}
	return string(body), err
}

// unescape decodes the body of a string that quoted has checked.
func unescape(body []byte) []byte {
	out := make([]byte, 0, len(body))
	for i := 0; ; {
		end := plainRun(body, i)
		for end < len(body) && body[end] != '\\' {
			end = plainRun(body, end+1)
		}
		out = append(out, body[i:end]...)
		if i = end; i == len(body) {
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

// AppendString appends text as a JSON string. Bytes that are not UTF-8 become
// U+FFFD. U+2028 and U+2029 are escaped, since some line readers split on them.
func AppendString(dst []byte, text string) []byte {
	return AppendBytes(dst, unsafe.Slice(unsafe.StringData(text), len(text)))
}

// AppendBytes is AppendString for a byte slice, which may be an earlier part of dst.
func AppendBytes(dst, text []byte) []byte {
	const hex = "0123456789abcdef"
	dst = append(slices.Grow(dst, len(text)+len(text)/4+2), '"')
	start := 0
	for i := plainRun(text, 0); i < len(text); i = plainRun(text, i) {
		r, size := rune(text[i]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRune(text[i:])
			if size > 1 && r != '\u2028' && r != '\u2029' {
				i += size
				continue
			}
		}
		dst = append(dst, text[start:i]...)
		switch {
		case r == utf8.RuneError:
			dst = utf8.AppendRune(dst, r)
		case r < utf8.RuneSelf && escaped[r] != 0:
			dst = append(dst, '\\', escaped[r])
		default:
			dst = append(dst, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		}
		i += size
		start = i
	}
	return append(append(dst, text[start:]...), '"')
}
