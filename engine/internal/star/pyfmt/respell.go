package pyfmt

import (
	"strconv"
	"strings"
)

// Respell rewrites the floats in a Starlark value's printed form as Python has
// them. Starlark changes to an exponent at a million, and Python at 1e16.
func Respell(printed string) string {
	if !strings.Contains(printed, "e+") {
		return printed
	}
	var out strings.Builder
	for printed != "" {
		token := printed[:max(1, len(printed)-len(strings.TrimLeft(printed, "0123456789.e+")))]
		if quoted, err := strconv.QuotedPrefix(printed); err == nil {
			token = quoted
		}
		printed = printed[len(token):]
		if strings.Contains(token, "e+") {
			token = inFull(token)
		}
		out.WriteString(token)
	}
	return out.String()
}

func inFull(token string) string {
	f, err := strconv.ParseFloat(token, 64)
	if err != nil || f >= 1e16 {
		return token
	}
	text := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}
