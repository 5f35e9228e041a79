// Package archive holds the module archive.
package archive

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

// Module returns the module archive.
func Module() *builtin.Module {
	return &builtin.Module{
		Name: "archive",
		Doc:  "Reads zip, tar and tar.gz files, inside the `read` grant. Nothing is written to disk, so no member's name becomes a path.",
		Funcs: []*builtin.Func{
			builtin.Define("list", "list[str]",
				"Returns the names of the files in an archive, in its order. Folders, links and the `._` files that macOS adds are left out.", list),
			builtin.Define("read", "bytes", "Returns one file of an archive. Of several with one name, the last counts.", read),
		},
	}
}

// A member is an entry of an archive, other than a folder.
type member struct {
	name   string
	isFile bool
	read   func() (string, error) // works only during its visit
}

func (m member) isListed() bool { return m.isFile && !strings.HasPrefix(path.Base(m.name), "._") }

var errTooManyMembers = fmt.Errorf("more than the limit of %d members", limits.ArchiveMembers)

// visitAll calls visit for each member of the archive at name, while other calls run.
func visitAll(c *builtin.Call, name string, visit func(member) error) error {
	return c.Wait(func() error {
		file, err := c.Script.Grants.OpenFile(name, os.O_RDONLY, 0)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		if err := visitFile(c, file, visit); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	})
}

// visitFile goes by the content, since downloads often have the wrong extension.
func visitFile(ctx context.Context, file *os.File, visit func(member) error) error {
	info, err := file.Stat()
	if err != nil {
		return err
	} else if info.IsDir() {
		return errors.New("this is a folder, not an archive\nlist it with fs.list")
	}
	block := make([]byte, tarBlock)
	n, _ := file.ReadAt(block, 0) // a fault comes again below
	switch start := string(block[:n]); {
	case isTar(start):
		return visitTar(ctx, file, false, visit)
	case strings.HasPrefix(start, document.GzipMagic):
		return visitPackedTar(ctx, file, visit)
	default:
		return visitZip(ctx, file, info.Size(), start, visit)
	}
}

type listArgs struct {
	Path string `arg:"path" doc:"the archive"`
}

func list(c *builtin.Call, args listArgs) (value.Value, error) {
	var names document.Fields
	err := visitAll(c, args.Path, func(m member) error {
		if m.isListed() {
			names.Set(m.name, nil)
		}
		return nil
	})
	return value.Strings(names.Dict.Keys()), err
}

type readArgs struct {
	listArgs
	Name string `arg:"name" doc:"the file in it, as list names it"`
}

func read(c *builtin.Call, args readArgs) (value.Value, error) {
	var data value.Value
	var others []string
	wanted, exact, unpacked := looseName(args.Name), false, 0
	err := visitAll(c, args.Path, func(m member) error {
		if m.name != args.Name && (exact || looseName(m.name) != wanted) {
			if m.isListed() {
				others = append(others, m.name)
			}
			return nil
		} else if !m.isFile {
			return fmt.Errorf("%.200q is a link or a device, not a file\nread the file that it stands for", m.name)
		}
		content, err := m.read()
		// One name can come again and again.
		if unpacked += len(content); err == nil && unpacked > limits.UnpackedBytes {
			err = document.ErrUnpacksTooLarge
		}
		if err != nil {
			return fmt.Errorf("%.200q: %w", m.name, err)
		}
		data, exact = value.Bytes(content), m.name == args.Name
		return nil
	})
	if err == nil && data == nil {
		err = fmt.Errorf("%s has no file %.200q%s\narchive.list gives the names", args.Path, args.Name, suggest.Hint(args.Name, others))
	}
	return data, err
}

// looseName lets a typed name find "./café" as macOS spells it.
func looseName(name string) string { return norm.NFC.String(strings.TrimPrefix(name, "./")) }
