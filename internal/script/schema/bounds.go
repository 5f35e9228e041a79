package schema

import (
	"fmt"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A bound is a keyword that limits a number, a string's length or a list's.
type bound struct {
	unit   string // "" for a number
	phrase string
	side   int // the sign of (value - limit) that is inside
	strict bool
	limit  value.Value
}

func boundFor(keyword string) (bound, bool) {
	switch keyword {
	case "minimum":
		return bound{phrase: "at least", side: 1}, true
	case "maximum":
		return bound{phrase: "at most", side: -1}, true
	case "exclusiveMinimum":
		return bound{phrase: "more than", side: 1, strict: true}, true
	case "exclusiveMaximum":
		return bound{phrase: "less than", side: -1, strict: true}, true
	case "minLength":
		return bound{unit: " characters", phrase: "at least", side: 1}, true
	case "maxLength":
		return bound{unit: " characters", phrase: "at most", side: -1}, true
	case "minItems":
		return bound{unit: " items", phrase: "at least", side: 1}, true
	case "maxItems":
		return bound{unit: " items", phrase: "at most", side: -1}, true
	}
	return bound{}, false
}

func (b bound) check(v value.Value) error {
	unit := ""
	switch sized := v.(type) {
	case value.String:
		v, unit = value.Int(utf8.RuneCountInString(string(sized))), " characters"
	case value.List:
		v, unit = value.Int(len(sized)), " items"
	}
	if unit != b.unit || !value.IsNumber(v) {
		return nil
	}
	if side := value.CompareNumbers(v, b.limit); side == b.side || side == 0 && !b.strict {
		return nil
	}
	return fmt.Errorf("want %s %s%s, got %s", b.phrase, show(b.limit), b.unit, show(v))
}
