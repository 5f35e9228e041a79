package fs

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

type updateArgs struct {
	Path string           `arg:"path" doc:"the file, which must exist"`
	Fn   builtin.Function `arg:"fn" doc:"gets the text, and returns the new text, or nothing to leave the file alone"`
	document.EncodingArg
}

func update(c *builtin.Call, args updateArgs) (value.Value, error) {
	var turn turn
	end := sync.OnceFunc(turn.end)
	defer end()
	if err := c.Wait(func() error { return turn.take(c, args.Path) }); err != nil {
		return nil, err
	}
	oldData, err := readFile(c, args.Path, source.all)
	if err != nil {
		return nil, err
	}
	oldText, err := textfile.Read(oldData, args.Encoding)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", args.Path, err)
	}
	// A stopped call frees the file even if fn will not stop, and then writes nothing.
	keepTurn := context.AfterFunc(c, end)
	var result value.Value
	err = c.WithoutQuestions(func() (err error) {
		result, err = args.Fn.Call(c, value.String(oldText))
		return err
	})
	if !keepTurn() {
		return nil, c.Err()
	}
	if err != nil || result == nil || result.Kind() == value.KindNull {
		return nil, err
	}
	text, err := builtin.AsString(result)
	if err != nil {
		return nil, fmt.Errorf("the result of fn: %w", err)
	}
	if text == oldText {
		return nil, nil
	}
	return nil, c.Wait(func() error {
		data, err := encodeLike(oldData, oldText, text, args.Encoding)
		if err != nil {
			return fmt.Errorf("%s: %w", args.Path, err)
		}
		return c.Script.Grants.WriteFile(args.Path, strings.NewReader(data), newFileMode)
	})
}
