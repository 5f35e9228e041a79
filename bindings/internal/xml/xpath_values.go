package xml

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A result is a nodeSet, a string, a float64 or a bool.
type result any

func (s *search) asNodes(v result) nodeSet {
	set, ok := v.(nodeSet)
	if !ok {
		s.fail(fmt.Errorf("want nodes, got %.40q", asString(v)))
	}
	return set
}

func asBoolean(v result) bool {
	switch v := v.(type) {
	case nodeSet:
		return len(v) > 0
	case float64:
		return v != 0 && !math.IsNaN(v)
	case string:
		return v != ""
	}
	return v == true
}

func asNumber(v result) float64 {
	switch v := v.(type) {
	case float64:
		return v
	case bool:
		if v {
			return 1
		}
		return 0
	}
	return parseNumber(asString(v))
}

// parseNumber returns NaN for text that is no number. It takes an exponent, as most XPaths do.
func parseNumber(text string) float64 {
	text = strings.Trim(text, spaces)
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || strings.Trim(text, "0123456789.eE+-") != "" || strings.ContainsAny(text, "xX_") {
		return math.NaN()
	}
	return number
}

func asString(v result) string {
	switch v := v.(type) {
	case nodeSet:
		if len(v) == 0 {
			return ""
		}
		return v[0].allText()
	case float64:
		if v == 0 {
			return "0" // with no sign
		}
		return strings.Replace(strings.TrimPrefix(strconv.FormatFloat(v, 'f', -1, 64), "+"), "Inf", "Infinity", 1)
	case string:
		return v
	}
	return strconv.FormatBool(v == true)
}

// compare holds for a set of nodes if it holds for any of them.
func (s *search) compare(operator string, a, b result) bool {
	_, aIsBoolean := a.(bool)
	_, bIsBoolean := b.(bool)
	if set, ok := a.(nodeSet); ok && bIsBoolean {
		a = len(set) > 0
	} else if ok {
		return slices.ContainsFunc(set, func(n *node) bool { return s.goesOn() && s.compare(operator, n.allText(), b) })
	}
	if set, ok := b.(nodeSet); ok && aIsBoolean {
		b = len(set) > 0
	} else if ok {
		return slices.ContainsFunc(set, func(n *node) bool { return s.goesOn() && s.compare(operator, a, n.allText()) })
	}
	switch operator {
	case "<":
		return asNumber(a) < asNumber(b)
	case "<=":
		return asNumber(a) <= asNumber(b)
	case ">":
		return asNumber(a) > asNumber(b)
	case ">=":
		return asNumber(a) >= asNumber(b)
	}
	return areEqual(a, b) == (operator == "=")
}

func areEqual(a, b result) bool {
	switch {
	case eitherIs[bool](a, b):
		return asBoolean(a) == asBoolean(b)
	case eitherIs[float64](a, b):
		return asNumber(a) == asNumber(b)
	}
	return a == b
}

func eitherIs[T any](a, b result) bool {
	_, first := a.(T)
	_, second := b.(T)
	return first || second
}
