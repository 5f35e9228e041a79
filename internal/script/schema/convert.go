package schema

import (
	"math"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// exactFloat is the size below which a float holds every integer.
const exactFloat = 1 << 53

// convert returns v as one of types, and reports whether it could. When lenient,
// it reads the "5", "true", 5.0 and "[1,2]" that models send, if nothing is lost.
func convert(v value.Value, types []string, lenient bool) (value.Value, bool) {
	if v.Kind() == value.KindEmpty {
		if v = (value.List{}); slices.Contains(types, "object") && !slices.Contains(types, "array") {
			v = value.Dict{}
		}
	}
	if types == nil || slices.Contains(types, typeOf(v)) {
		return v, true
	}
	switch given := v.(type) {
	case value.Int:
		if lenient && -exactFloat <= given && given <= exactFloat {
			v = value.Float(given)
		}
		return v, slices.Contains(types, "number")
	case value.BigInt:
		return v, slices.Contains(types, "number")
	case value.Float:
		// A larger float may have been rounded on its way here.
		if f := float64(given); f == math.Trunc(f) && math.Abs(f) < exactFloat {
			return value.Int(f), slices.Contains(types, "integer")
		}
	case value.String:
		if parsed := parse(string(given)); lenient && parsed != nil {
			return convert(parsed, types, true)
		}
	}
	return v, false
}

// parse reads the JSON inside a string. It returns nil for none, or for another string.
func parse(text string) value.Value {
	// The server weighs arguments before they are decoded, and expects no more than this.
	if len(text) > limits.QuotedValueBytes {
		return nil
	}
	if text == "True" || text == "False" {
		text = strings.ToLower(text)
	}
	parsed, err := value.Plain(value.JSON(text))
	if err != nil || parsed.Kind() == value.KindString {
		return nil
	}
	return parsed
}
