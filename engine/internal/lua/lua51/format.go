package lua51

import (
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51/internal/lexical"
)

// A conversion is one of C's %flags width.precision verb.
type conversion struct {
	flags     string
	width     int
	precision int // -1 when there is none
	verb      byte
}

func (c conversion) has(flag byte) bool { return strings.IndexByte(c.flags, flag) >= 0 }

func stringFormat(l *lua.LState) int {
	var out boundedText
	for format, arg := checkString(l, 1), 1; ; {
		pace(l, out.Len()+1)
		plain, rest, found := strings.Cut(format, "%")
		out.add(plain)
		if !found {
			return pushString(l, out.String())
		}
		if format, found = strings.CutPrefix(rest, "%"); found {
			out.add("%")
			continue
		}
		if arg++; arg > l.GetTop() {
			badArgument(l, arg, "no value")
		}
		var c conversion
		c, format = readConversion(l, rest)
		out.add(c.apply(l, arg))
	}
}

func readConversion(l *lua.LState, format string) (c conversion, rest string) {
	rest = strings.TrimLeft(format, "-+ #0")
	c.flags, c.precision = format[:len(format)-len(rest)], -1
	twoDigits := func() (n int) {
		for i := 0; i < 2 && rest != "" && lexical.IsDigit(rest[0]); i++ {
			n, rest = n*10+int(rest[0]-'0'), rest[1:]
		}
		return n
	}
	c.width = twoDigits()
	if strings.HasPrefix(rest, ".") {
		rest = rest[1:]
		c.precision = twoDigits()
	}
	switch {
	case rest == "":
		fail(l, "invalid option '%%' to 'format'; write '%%%%' for a percent sign")
	case lexical.IsDigit(rest[0]):
		fail(l, "invalid format (width or precision too long)")
	}
	c.verb = rest[0]
	return c, rest[1:]
}

func (c conversion) apply(l *lua.LState, arg int) string {
	switch c.verb {
	case 'c':
		return c.pad("", string([]byte{byte(checkInt(l, arg))}), false)
	case 'd', 'i', 'u', 'o', 'x', 'X':
		n, ok := asInteger(math.Trunc(checkNumber(l, arg)))
		if !ok {
			badArgument(l, arg, "number has no integer representation")
		}
		return c.integer(n)
	case 'e', 'E', 'f', 'F', 'g', 'G':
		return c.float(checkNumber(l, arg))
	case 'q':
		if text, ok := asString(l.Get(arg)); ok {
			return quote(l, text)
		}
		if kind := l.Get(arg).Type(); kind != lua.LTNil && kind != lua.LTBool {
			wrongType(l, arg, "string")
		}
		return l.Get(arg).String()
	case 's':
		text := ToString(l, l.Get(arg))
		if c.precision >= 0 {
			text = text[:min(len(text), c.precision)]
		}
		return c.pad("", text, false)
	}
	fail(l, "invalid option '%%%c' to 'format'", c.verb)
	return ""
}

// pad fills the width, counted in bytes. Zeros go between the prefix and the body.
func (c conversion) pad(prefix, body string, allowZeros bool) string {
	missing := c.width - len(prefix) - len(body)
	switch {
	case missing <= 0:
		return prefix + body
	case c.has('-'):
		return prefix + body + strings.Repeat(" ", missing)
	case allowZeros && c.has('0'):
		return prefix + strings.Repeat("0", missing) + body
	}
	return strings.Repeat(" ", missing) + prefix + body
}

func (c conversion) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case c.has('+'):
		return "+"
	case c.has(' '):
		return " "
	}
	return ""
}

func (c conversion) cased(text string) string {
	if lexical.IsUpper(c.verb) {
		return strings.ToUpper(text)
	}
	return text
}

func (c conversion) integer(n int64) string {
	prefix, size, base := "", uint64(n), 10
	switch c.verb {
	case 'd', 'i':
		if prefix = c.sign(n < 0); n < 0 {
			size = -size
		}
	case 'o':
		base = 8
	case 'x', 'X':
		if base = 16; c.has('#') && n != 0 {
			prefix = "0x"
		}
	}
	digits := strconv.FormatUint(size, base)
	if n == 0 && c.precision == 0 {
		digits = ""
	}
	digits = strings.Repeat("0", max(0, c.precision-len(digits))) + digits
	if base == 8 && c.has('#') && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	return c.cased(c.pad(prefix, digits, c.precision < 0))
}

func (c conversion) float(n float64) string {
	size, precision := math.Abs(n), c.precision
	if math.IsNaN(n) || math.IsInf(n, 0) {
		return c.cased(c.pad(c.sign(n < 0), string(appendNumber(nil, size)), false))
	}
	if precision < 0 {
		precision = 6
	}
	style := c.verb | 0x20
	var digits string
	if style == 'g' {
		digits = general(size, max(precision, 1), c.has('#'))
	} else {
		digits = strconv.FormatFloat(size, style, precision, 64)
	}
	if c.has('#') && !strings.Contains(digits, ".") {
		point := strings.IndexByte(digits+"e", 'e')
		digits = digits[:point] + "." + digits[point:]
	}
	return c.cased(c.pad(c.sign(n < 0), digits, true))
}

// general is C's %g.
func general(size float64, significant int, keepZeros bool) string {
	if !keepZeros {
		return strconv.FormatFloat(size, 'g', significant, 64)
	}
	scientific := strconv.FormatFloat(size, 'e', significant-1, 64)
	_, exponentText, _ := strings.Cut(scientific, "e")
	if exponent, err := strconv.Atoi(exponentText); err == nil && exponent >= -4 && exponent < significant {
		return strconv.FormatFloat(size, 'f', significant-1-exponent, 64)
	}
	return scientific
}

func quote(l *lua.LState, text string) string {
	checkStringSize(len(text))
	quoted := append(make([]byte, 0, len(text)+2), '"')
	for i := range len(text) {
		pace(l, i+1)
		switch c := text[i]; c {
		case '"', '\\', '\n':
			quoted = append(quoted, '\\', c)
		case '\r':
			quoted = append(quoted, `\r`...)
		case 0:
			quoted = append(quoted, `\000`...)
		default:
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}
