package pyfmt

import (
	"fmt"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// Percent returns the Spec for a conversion of the operator %. A negative
// width aligns left, and precision is -1 when not given.
func Percent(flags string, width, precision int, verb byte) (Spec, error) {
	has := func(flag string) bool { return strings.Contains(flags, flag) }
	s := Spec{fill: " ", align: '>', verb: verb, width: max(width, -width), precision: precision}
	if max(s.width, precision) > limits.StarlarkFormatWidth {
		return s, fmt.Errorf("a width or precision may be at most %d", limits.StarlarkFormatWidth)
	}
	if has("-") || width < 0 {
		s.align = '<'
	}
	if verb == 's' {
		return s, nil
	}
	if s.alternate = has("#"); has("+") {
		s.sign = '+'
	} else if has(" ") {
		s.sign = ' '
	}
	if has("0") && s.align != '<' {
		s.fill, s.align = "0", '='
	}
	if strings.IndexByte("doxX", verb) >= 0 {
		s.leastDigits, s.precision = precision, -1
	}
	return s, nil
}
