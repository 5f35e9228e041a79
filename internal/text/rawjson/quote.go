package rawjson

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"
	"unsafe"
)

// escaped maps a byte to the letter that follows its backslash.
var escaped = [utf8.RuneSelf]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// AppendString appends text as a JSON string. Bytes that are not UTF-8 become
// U+FFFD. U+2028 and U+2029 are escaped, since some line readers split on them.
func AppendString(dst []byte, text string) []byte {
	// Most strings are short keys and words, for which the set-up below is the main cost.
	const short = 30
	if n := len(dst); len(text) <= short && cap(dst)-n >= short+2 {
		out, plain := (*[short + 2]byte)(dst[n:n+short+2]), uint8(1)
		for i := range len(text) {
			out[i+1] = text[i]
			plain &= isPlain[text[i]]
		}
		if plain == 1 {
			out[0], out[len(text)+1] = '"', '"'
			return dst[:n+len(text)+2]
		}
	}
	return AppendBytes(dst, unsafe.Slice(unsafe.StringData(text), len(text)))
}

var isPlain, needsBackslash = func() (plain, backslash [256]uint8) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		plain[c] = 1
	}
	plain['"'], plain['\\'], backslash['"'], backslash['\\'] = 0, 0, 1, 1
	return plain, backslash
}()

// AppendQuoted appends compact JSON of our own making as a JSON string. That has
// only quotes and backslashes to escape, but so many that it is quicker not to
// branch on them. It may be an earlier part of dst.
func AppendQuoted(dst, compact []byte) []byte {
	const step = 128
	dst = append(slices.Grow(dst, len(compact)+len(compact)/2+2*step), '"')
	for piece := range slices.Chunk(compact, step-1) {
		dst = slices.Grow(dst, 2*step)
		out, n := (*[2 * step]byte)(dst[len(dst):cap(dst)]), uint8(0)
		for _, c := range piece {
			out[n] = '\\'
			n += needsBackslash[c]
			out[n] = c
			n++
		}
		dst = dst[:len(dst)+int(n)]
	}
	return append(dst, '"')
}

// AppendBytes is AppendString for a byte slice.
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
		switch i += size; {
		case r == utf8.RuneError:
			dst = utf8.AppendRune(dst, r)
		case r < utf8.RuneSelf && escaped[r] != 0:
			dst, i = escapeWords(append(dst, '\\', escaped[r]), text, i)
		default:
			dst = append(dst, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		}
		start = i
	}
	return append(append(dst, text[start:]...), '"')
}

// escapeWords is the reverse of unescapeWords. It stops at a byte that has no
// two-byte escape, or near the end of text or of dst's capacity.
func escapeWords(dst, text []byte, i int) ([]byte, int) {
	n := len(dst)
	dst = dst[:cap(dst)]
	for i+8 <= len(text) && n+9 <= len(dst) {
		w := binary.LittleEndian.Uint64(text[i:])
		binary.LittleEndian.PutUint64(dst[n:], w)
		special := notPlain(w)
		if special == 0 {
			i, n = i+8, n+8
			continue
		}
		run := bits.TrailingZeros64(special) / 8
		i, n = i+run, n+run
		c := text[i]
		if c >= utf8.RuneSelf || escaped[c] == 0 {
			break
		}
		dst[n], dst[n+1] = '\\', escaped[c]
		i, n = i+1, n+2
	}
	return dst[:n], i
}
