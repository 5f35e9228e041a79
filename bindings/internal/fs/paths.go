package fs

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func resolve(c *builtin.Call, args pathArgs) (value.Value, error) {
	return waitFor(c, func() (value.Value, error) {
		path, err := c.Script.Grants.Resolve(args.Path)
		return value.String(path), err
	})
}

type joinArgs struct {
	Parts []value.Value `arg:"parts,rest" type:"str" doc:"folders, and a name"`
}

// join keeps "..": after a link, dropping it with the name before would change the path.
func join(_ *builtin.Call, args joinArgs) (value.Value, error) {
	path := ""
	for _, given := range args.Parts {
		part, err := builtin.AsString(given)
		switch {
		case err != nil:
			return nil, err
		case path == "" || startsAfresh(part):
			path = part
		case os.IsPathSeparator(path[len(path)-1]):
			path += part
		default:
			path += string(filepath.Separator) + part
		}
	}
	return value.String(path), nil
}

func startsAfresh(part string) bool {
	rest := strings.TrimPrefix(part, "~")
	return part == "~" || rest != "" && os.IsPathSeparator(rest[0]) || filepath.IsAbs(part)
}

func basename(_ *builtin.Call, args pathArgs) (value.Value, error) {
	return value.String(filepath.Base(args.Path)), nil
}

func dirname(_ *builtin.Call, args pathArgs) (value.Value, error) {
	return value.String(filepath.Dir(args.Path)), nil
}

type insideArgs struct {
	Path   string `arg:"path" doc:"a file or folder"`
	Folder string `arg:"folder" doc:"where it should be"`
}

func inside(c *builtin.Call, args insideArgs) (value.Value, error) {
	return waitFor(c, func() (value.Value, error) {
		// What cannot be a path is inside nothing.
		found, _ := c.Script.Grants.Inside(cmp.Or(args.Path, "."), cmp.Or(args.Folder, "."))
		return value.Bool(found), nil
	})
}

func cwd(*builtin.Call, struct{}) (value.Value, error) {
	dir, err := os.Getwd()
	return value.String(dir), err
}

func allowed(c *builtin.Call, _ struct{}) (value.Value, error) {
	return value.Strings(c.Script.Grants.Readable()), nil
}
