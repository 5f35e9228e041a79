package table

import (
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Decode runs read on size bytes as work that the call may give up, and puts
// each line of read's doubt on stderr. name is the builtin's.
func Decode(c *builtin.Call, name string, size int, read func() (rows value.Value, doubt string, err error)) (value.Value, error) {
	type outcome struct {
		rows  value.Value
		doubt string
	}
	result, err := builtin.Compute(c, size, func() (o outcome, err error) {
		o.rows, o.doubt, err = read()
		return o, err
	})
	if err != nil {
		return nil, err
	}
	for doubt := range strings.SplitSeq(result.doubt, "\n") {
		if doubt != "" {
			c.Write("warning: " + name + ": " + doubt + "\n")
		}
	}
	return value.Until(c, result.rows), nil
}
