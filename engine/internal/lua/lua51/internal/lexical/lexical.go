// Package lexical holds what Lua's source and its libraries read alike: ASCII
// classes and numerals.
package lexical

import (
	"errors"
	"strconv"
	"strings"
)

// Spaces is every byte for which IsSpace holds.
const Spaces = " \t\n\v\f\r"

// IsDigit reports whether c is 0 to 9.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsLower reports whether c is a to z.
func IsLower(c byte) bool { return 'a' <= c && c <= 'z' }

// IsUpper reports whether c is A to Z.
func IsUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return IsLower(c) || IsUpper(c) }

// IsSpace reports whether c is ASCII white space.
func IsSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// DigitValue is a digit's value in bases up to 36, and 36 for anything else.
func DigitValue(c byte) int {
	switch {
	case IsDigit(c):
		return int(c - '0')
	case IsLetter(c):
		return int(c|0x20-'a') + 10
	}
	return 36
}

// ParseNumber reads a decimal or hexadecimal numeral, and none of Go's other
// forms: no octal, binary, underscores, "inf" or "nan".
func ParseNumber(text string) (float64, bool) {
	text = strings.Trim(text, Spaces)
	digits := strings.TrimLeft(text, "+-")
	if digits == "" || !IsDigit(digits[0]) && digits[0] != '.' || strings.Contains(text, "_") {
		return 0, false
	}
	if len(digits) > 2 && digits[1]|0x20 == 'x' && !strings.ContainsAny(digits, "pP") {
		text += "p0"
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil || errors.Is(err, strconv.ErrRange)
}

// AppendCodePoint writes a code point as UTF-8. Like Lua, and unlike Go, it
// writes a surrogate as it is.
func AppendCodePoint(to []byte, point rune) []byte {
	if point >= 0xd800 && point <= 0xdfff {
		return append(to, 0xed, 0x80|byte(point>>6)&0x3f, 0x80|byte(point)&0x3f)
	}
	return append(to, string(point)...)
}
