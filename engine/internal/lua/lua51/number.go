package lua51

import (
	"errors"
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// maxExact is the size up to which a number holds every integer.
const maxExact = 1 << 53

const spaces = " \t\n\v\f\r"

// ToString is Lua's tostring. Use it in place of LValue.String, which writes
// numbers as Go does.
func ToString(l *lua.LState, value lua.LValue) string {
	if text, ok := asString(value); ok {
		return text
	}
	method := l.GetMetaField(value, "__tostring")
	if method == lua.LNil {
		return value.String()
	}
	text, ok := asString(call1(l, method, value))
	if !ok {
		fail(l, "'__tostring' must return a string")
	}
	return text
}

func asString(value lua.LValue) (string, bool) {
	switch value := value.(type) {
	case lua.LString:
		return string(value), true
	case lua.LNumber:
		var buffer [32]byte
		return string(appendNumber(buffer[:0], float64(value))), true
	}
	return "", false
}

func asNumber(value lua.LValue) (float64, bool) {
	switch value := value.(type) {
	case lua.LNumber:
		return float64(value), true
	case lua.LString:
		return parseNumber(string(value))
	}
	return 0, false
}

func asInteger(n float64) (int64, bool) {
	if n >= -(1<<63) && n < 1<<63 && n == math.Trunc(n) {
		return int64(n), true
	}
	return 0, false
}

// appendNumber writes the fewest digits that read back as the same number.
func appendNumber(to []byte, n float64) []byte {
	if integer, ok := asInteger(n); ok {
		return strconv.AppendInt(to, integer, 10)
	}
	switch size := math.Abs(n); {
	case math.IsNaN(n):
		return append(to, "nan"...)
	case math.IsInf(n, 1):
		return append(to, "inf"...)
	case math.IsInf(n, -1):
		return append(to, "-inf"...)
	case size >= 1e-4 && size < maxExact:
		return strconv.AppendFloat(to, n, 'f', -1, 64)
	}
	return strconv.AppendFloat(to, n, 'e', -1, 64)
}

// parseNumber reads a decimal or hexadecimal numeral, and none of Go's other
// forms: no octal, binary, underscores, "inf" or "nan".
func parseNumber(text string) (float64, bool) {
	text = strings.Trim(text, spaces)
	digits := strings.TrimLeft(text, "+-")
	if digits == "" || !isDigit(digits[0]) && digits[0] != '.' || strings.Contains(text, "_") {
		return 0, false
	}
	if len(digits) > 2 && digits[1]|0x20 == 'x' && !strings.ContainsAny(digits, "pP") {
		text += "p0"
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil || errors.Is(err, strconv.ErrRange)
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isSpace(c byte) bool  { return c == ' ' || '\t' <= c && c <= '\r' }

// digitValue is a digit's value in bases up to 36, and 36 for anything else.
func digitValue(c byte) int {
	switch {
	case isDigit(c):
		return int(c - '0')
	case isLetter(c):
		return int(c|0x20-'a') + 10
	}
	return 36
}
