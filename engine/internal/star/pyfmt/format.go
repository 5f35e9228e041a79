// Package pyfmt formats and rounds numbers and text as Python does.
package pyfmt

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// A Spec is a format specification:
// [[fill]align][sign][z][#][0][width][,|_][.precision][type].
type Spec struct {
	fill              string
	align, sign, verb byte
	separator         byte
	noNegativeZero    bool
	alternate, zero   bool
	width, precision  int // precision is -1 when not given
	leastDigits       int // of an integer; only % can ask for it
}

// Parse reads a format specification.
func Parse(text string) (Spec, error) {
	s, rest := Spec{precision: -1}, text
	take := func(set string) (c byte) {
		if rest != "" && strings.IndexByte(set, rest[0]) >= 0 {
			c, rest = rest[0], rest[1:]
		}
		return c
	}
	number := func() (n int) {
		for c := take("0123456789"); c != 0; c = take("0123456789") {
			n = min(n*10+int(c-'0'), limits.StarlarkFormatWidth+1)
		}
		return n
	}
	if _, n := utf8.DecodeRuneInString(rest); n < len(rest) && strings.IndexByte("<>=^", rest[n]) >= 0 {
		s.fill, rest = rest[:n], rest[n:]
	}
	s.align, s.sign = take("<>=^"), take("+- ")
	s.noNegativeZero, s.alternate = take("z") != 0, take("#") != 0
	s.zero = s.fill == "" && take("0") != 0
	s.width, s.separator = number(), take(",_")
	complete := true
	if take(".") != 0 {
		before := len(rest)
		s.precision = number()
		complete = len(rest) < before
	}
	s.verb = take("bcdeEfFgGnosxX%")
	switch {
	case rest != "" || !complete:
		return s, fmt.Errorf(`%q is not a format; examples are ".2f", ",d", "05d", ".1%%" and ">10"`, text)
	case max(s.width, s.precision) > limits.StarlarkFormatWidth:
		return s, fmt.Errorf("a width or precision may be at most %d", limits.StarlarkFormatWidth)
	case s.zero:
		s.fill = "0"
	case s.fill == "":
		s.fill = " "
	}
	return s, nil
}

// String formats text.
func (s Spec) String(text string) (string, error) {
	numeric := s.sign != 0 || s.separator != 0 || s.alternate || s.noNegativeZero || s.align == '='
	if numeric || s.verb != 0 && s.verb != 's' {
		return "", fmt.Errorf("this format is for numbers, not a string; convert it with float(x) or int(x)")
	}
	count := 0
	for i := range text {
		if count == s.precision {
			text = text[:i]
			break
		}
		count++
	}
	return s.pad("", text, '<'), nil
}

// Int formats an integer.
func (s Spec) Int(n *big.Int) (string, error) {
	base, group := 10, 3
	switch s.verb {
	case 'e', 'E', 'f', 'F', 'g', 'G', '%':
		f, _ := n.Float64()
		if math.IsInf(f, 0) {
			return "", fmt.Errorf("the int is too large for a float")
		}
		return s.Float(f)
	case 'b':
		base, group = 2, 4
	case 'o':
		base, group = 8, 4
	case 'x', 'X':
		base, group = 16, 4
	}
	if s.verb == 's' || s.precision >= 0 || s.noNegativeZero || s.separator == ',' && base != 10 {
		return "", fmt.Errorf(`this format does not suit an int; for decimals, end it with f, as in ".2f"`)
	}
	if s.verb == 'c' {
		return s.character(n)
	}
	prefix, digits := s.signOf(n.Sign() < 0), strings.TrimPrefix(n.Text(base), "-")
	digits = strings.Repeat("0", max(0, s.leastDigits-len(digits))) + digits
	if s.alternate && base != 10 {
		prefix += "0" + string(s.verb)
	}
	if s.verb == 'X' {
		digits = strings.ToUpper(digits)
	}
	return s.number(prefix, digits, "", group), nil
}

func (s Spec) character(n *big.Int) (string, error) {
	if !n.IsInt64() || n.Sign() < 0 || n.Int64() > unicode.MaxRune || s.sign != 0 || s.separator != 0 || s.alternate {
		return "", fmt.Errorf("the format c takes a code point, and no sign or separator")
	}
	return s.number("", "", string(rune(n.Int64())), 0), nil
}

// Float formats a float.
func (s Spec) Float(f float64) (string, error) {
	if s.verb == 'n' { // there is one locale
		s.verb = 'g'
	}
	if s.verb != 0 && strings.IndexByte("eEfFgG%", s.verb) < 0 {
		return "", fmt.Errorf(`the format %c does not suit a float; write ".0f", or convert it with int(x)`, s.verb)
	}
	suffix := ""
	if s.verb == '%' {
		f, suffix = f*100, "%"
	}
	text := s.magnitude(math.Abs(f))
	mantissa, _, _ := strings.Cut(text, "e")
	negative := math.Signbit(f) && !math.IsNaN(f) && (!s.noNegativeZero || strings.Trim(mantissa, "0.") != "")
	if unicode.IsUpper(rune(s.verb)) {
		text = strings.ToUpper(text)
	}
	rest := strings.TrimLeft(text, "0123456789")
	return s.number(s.signOf(negative), text[:len(text)-len(rest)], rest+suffix, 3), nil
}

func (s Spec) magnitude(f float64) string {
	precision := s.precision
	if precision < 0 && s.verb != 0 {
		precision = 6
	}
	var text string
	switch {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 0):
		return "inf"
	case s.verb == 'e' || s.verb == 'E':
		text = strconv.FormatFloat(f, 'e', precision, 64)
	case s.verb == 'f' || s.verb == 'F' || s.verb == '%':
		text = strconv.FormatFloat(f, 'f', precision, 64)
	default:
		text = s.general(f, precision)
	}
	if s.alternate && !strings.Contains(text, ".") {
		rest := strings.TrimLeft(text, "0123456789")
		text = text[:len(text)-len(rest)] + "." + rest
	}
	return text
}

// general writes f to so many significant digits, or to as few as identify it
// if digits is -1, with an exponent only when f is large or small.
func (s Spec) general(f float64, digits int) string {
	decimals, fixedBelow := -1, 16
	if digits >= 0 {
		decimals = max(digits, 1) - 1
		fixedBelow = decimals
		if s.verb != 0 {
			fixedBelow++
		}
	}
	text, power, _ := strings.Cut(strconv.FormatFloat(f, 'e', decimals, 64), "e")
	suffix := "e" + power
	if exponent, _ := strconv.Atoi(power); -4 <= exponent && exponent < fixedBelow {
		if decimals >= 0 {
			decimals -= exponent
		}
		text, suffix = strconv.FormatFloat(f, 'f', decimals, 64), ""
	}
	if !s.alternate && strings.Contains(text, ".") {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	if s.verb == 0 && suffix == "" && !strings.Contains(text, ".") {
		suffix = ".0"
	}
	return text + suffix
}

func (s Spec) signOf(negative bool) string {
	switch {
	case negative:
		return "-"
	case s.sign == '+' || s.sign == ' ':
		return string(s.sign)
	}
	return ""
}

// number groups the digits before the point and pads the whole.
func (s Spec) number(prefix, digits, rest string, group int) string {
	if s.zero && s.align == 0 {
		s.align = '='
	}
	if s.separator == 0 || digits == "" {
		return s.pad(prefix, digits+rest, '>')
	}
	if s.fill == "0" && s.align == '=' { // leading zeros are grouped too
		n := len(digits)
		for n+(n-1)/group < s.width-len(prefix)-len(rest) {
			n++
		}
		digits = strings.Repeat("0", n-len(digits)) + digits
	}
	var grouped []byte
	for i := range len(digits) {
		if i > 0 && (len(digits)-i)%group == 0 {
			grouped = append(grouped, s.separator)
		}
		grouped = append(grouped, digits[i])
	}
	return s.pad(prefix, string(grouped)+rest, '>')
}

func (s Spec) pad(prefix, body string, align byte) string {
	if s.align != 0 {
		align = s.align
	}
	gap := max(0, s.width-len(prefix)-utf8.RuneCountInString(body))
	switch align {
	case '<':
		return prefix + body + strings.Repeat(s.fill, gap)
	case '^':
		return strings.Repeat(s.fill, gap/2) + prefix + body + strings.Repeat(s.fill, gap-gap/2)
	case '=':
		return prefix + strings.Repeat(s.fill, gap) + body
	}
	return strings.Repeat(s.fill, gap) + prefix + body
}
