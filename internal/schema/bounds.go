package schema

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/value"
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
	if unit != b.unit || !isNumber(v) {
		return nil
	}
	if side := compareNumbers(v, b.limit); side == b.side || side == 0 && !b.strict {
		return nil
	}
	return fmt.Errorf("want %s %s%s, got %s", b.phrase, show(b.limit), b.unit, show(v))
}

// isNumber is false for NaN, which has no order; encoding refuses it later.
func isNumber(v value.Value) bool {
	f, isFloat := v.(value.Float)
	return v.Kind() == value.KindInt || isFloat && !math.IsNaN(float64(f))
}

// compareNumbers is exact, also for integers that a float cannot hold.
func compareNumbers(a, b value.Value) int {
	if x, ok := a.(value.Int); ok {
		if y, ok := b.(value.Int); ok {
			return cmp.Compare(x, y)
		}
	}
	return exact(a).Cmp(exact(b))
}

func exact(v value.Value) *big.Float {
	switch n := v.(type) {
	case value.Int:
		return new(big.Float).SetInt64(int64(n))
	case value.BigInt:
		whole, _ := new(big.Int).SetString(string(n), 10)
		return new(big.Float).SetInt(whole)
	}
	return big.NewFloat(float64(v.(value.Float)))
}
