package fs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type transferArgs struct {
	Source      string `arg:"source" doc:"the path that it has"`
	Destination string `arg:"destination" doc:"its whole new path"`
	Replace     bool   `arg:"replace" default:"false" doc:"replace a file that is there; otherwise that is an error"`
}

func move(c *builtin.Call, args transferArgs) (value.Value, error) {
	return nil, c.Wait(func() error {
		err := c.Script.Grants.Rename(args.Source, args.Destination, args.Replace)
		if !errors.Is(err, grant.ErrCrossDevice) {
			return err
		}
		if err = transfer(c, args); errors.Is(err, errFolder) {
			return fmt.Errorf("%s is a folder, and %w\nmove its files one by one", args.Source, grant.ErrCrossDevice)
		} else if err != nil {
			return err
		}
		return c.Script.Grants.Remove(args.Source)
	})
}

func copyFile(c *builtin.Call, args transferArgs) (value.Value, error) {
	return nil, c.Wait(func() error { return transfer(c, args) })
}

func transfer(c *builtin.Call, args transferArgs) error {
	file, err := openSource(c, args.Source)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return file.named(err)
	}
	// Where the destination cannot be looked at, writing it says why.
	if _, there, err := c.Script.Grants.Stat(args.Destination); err == nil {
		switch {
		case os.SameFile(info, there):
			return fmt.Errorf("%s and %s are the same file", args.Source, args.Destination)
		case there.IsDir():
			return fmt.Errorf("%s is a folder\nadd the file's name", args.Destination)
		case !args.Replace:
			return fmt.Errorf("%s: %w\nto overwrite it, set the option replace", args.Destination, fs.ErrExist)
		}
	}
	return c.Script.Grants.WriteFile(args.Destination, document.Until(c, file), info.Mode().Perm())
}
