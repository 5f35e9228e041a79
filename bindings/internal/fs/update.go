package fs

import (
	"fmt"
	"strings"
	"sync"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

type updateArgs struct {
	Path string           `arg:"path" doc:"the file, which must exist"`
	Fn   builtin.Function `arg:"fn" doc:"gets the text, and returns the new text, or nothing to leave the file alone"`
}

func update(c *builtin.Call, args updateArgs) (value.Value, error) {
	release := func() {}
	defer func() { release() }()
	err := c.Wait(func() error {
		path, err := c.Script.Grants.Path(args.Path, grant.Write)
		if err != nil {
			return err
		}
		return takeTurn(c, path, &release)
	})
	if err != nil {
		return nil, err
	}
	oldData, err := readFile(c, args.Path, source.all)
	if err != nil {
		return nil, err
	}
	oldText := textfile.DecodeString(oldData)
	var result value.Value
	err = c.Locked(func() (err error) {
		result, err = args.Fn.Call(c, value.String(oldText))
		return err
	})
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
		data, err := encodeLike(oldData, oldText, text)
		if err != nil {
			return fmt.Errorf("%s: %w", args.Path, err)
		}
		return c.Script.Grants.WriteFile(args.Path, strings.NewReader(data), newFileMode)
	})
}

// updating holds a *turn for the real path of each file that is being updated.
var updating sync.Map

type turn struct {
	holder *builtin.Call
	over   chan struct{}
}

// takeTurn waits until nobody else updates path, and then sets release.
func takeTurn(c *builtin.Call, path string, release *func()) error {
	mine := &turn{c, make(chan struct{})}
	for {
		current, taken := updating.LoadOrStore(path, mine)
		if !taken {
			*release = func() {
				updating.Delete(path)
				close(mine.over)
			}
			return nil
		}
		if c.Within(current.(*turn).holder) {
			return fmt.Errorf("%s is already being updated by this call\nmake both changes in one function", path)
		}
		select {
		case <-current.(*turn).over:
		case <-c.Done():
			return c.Err()
		}
	}
}
