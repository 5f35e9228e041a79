package fs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// eachEntry reads a folder in batches, so that a huge one neither fills memory
// nor outlasts the call.
func eachEntry(c *builtin.Call, folder string, visit func(fs.DirEntry) error) error {
	dir, err := c.Script.Grants.OpenFile(folder, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	for c.Err() == nil {
		const batch = 1024
		entries, err := dir.ReadDir(batch)
		for _, entry := range entries {
			if err := visit(entry); err != nil {
				return err
			}
		}
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			return fmt.Errorf("%s: %w", folder, failure.Err)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return c.Err()
}

// names collects a result.
type names []string

func (n *names) add(name string) error {
	if len(*n) == limits.FolderEntries {
		return fmt.Errorf("more than %d names\nuse fs.glob with a narrower pattern, or with exclude", limits.FolderEntries)
	}
	*n = append(*n, name)
	return nil
}

func (n names) sorted() value.Value {
	slices.Sort(n)
	return value.Strings(n)
}

type listArgs struct {
	Path string `arg:"path" default:"\".\"" doc:"the folder"`
}

func list(c *builtin.Call, args listArgs) (value.Value, error) {
	return waitFor(c, func() (value.Value, error) {
		var found names
		err := eachEntry(c, args.Path, func(entry fs.DirEntry) error { return found.add(entry.Name()) })
		return found.sorted(), err
	})
}
