package yaml

import (
	"encoding/base64"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func yamlScalar(n *yaml.Node) (value.Value, error) {
	if n.Style == 0 && n.Tag != "!" { // a lone ! means "a string"
		return plainScalar(n.Value)
	}
	if n.Style&yaml.TaggedStyle == 0 {
		return value.String(n.Value), nil
	}
	switch n.Tag {
	case "!!binary":
		data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(n.Value), ""))
		return value.Bytes(data), err
	case "!!float":
		if f, err := strconv.ParseFloat(n.Value, 64); err == nil {
			return value.Float(f), nil
		}
		fallthrough
	case "!!int", "!!bool", "!!null":
		v, err := plainScalar(n.Value)
		if _, isText := v.(value.String); isText {
			return nil, fmt.Errorf("%.60q is not a valid %s", n.Value, n.Tag)
		}
		return v, err
	}
	return value.String(n.Value), nil
}

// yamlNumber matches an integer, as group 1, or a float. A leading zero is
// neither: 0755 is octal to YAML 1.1, decimal to 1.2, and often a postcode.
var yamlNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:([-+]?(?:0|[1-9]\d*)|0x[\da-fA-F]+|0o[0-7]+)|[-+]?(?:\.\d+|(?:0|[1-9]\d*)(?:\.\d*)?)(?:[eE][-+]?\d+)?)$`)
})

func plainScalar(text string) (value.Value, error) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return value.Null{}, nil
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return value.Bool(len(text) == len("true")), nil
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF", "-.inf", "-.Inf", "-.INF", ".nan", ".NaN", ".NAN":
		f, err := strconv.ParseFloat(strings.Replace(text, ".", "", 1), 64)
		return value.Float(f), err
	}
	number := yamlNumber().FindStringSubmatch(text)
	switch {
	case number == nil:
	case number[1] == "":
		// Out of range, it is more likely a commit such as 12e4567.
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			return value.Float(f), nil
		}
	case len(text) > limits.IntegerDigits:
		return nil, fmt.Errorf("an integer of more than %d digits; put it in quotes", limits.IntegerDigits)
	default:
		n, _ := new(big.Int).SetString(text, 0)
		return value.Plain(value.JSON(n.String()))
	}
	return value.String(text), nil
}
