package fs

import (
	"strings"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

const newFileMode = 0o666 // less the umask

type writeArgs struct {
	Path string       `arg:"path" doc:"the file"`
	Data builtin.Data `arg:"data" doc:"text or bytes"`
}

func write(c *builtin.Call, args writeArgs) (value.Value, error) {
	return nil, c.Wait(func() error {
		return c.Script.Grants.WriteFile(args.Path, strings.NewReader(string(args.Data)), newFileMode)
	})
}

type appendArgs struct {
	Path string      `arg:"path" doc:"the file"`
	Data value.Value `arg:"data" type:"str | bytes" doc:"text or bytes"`
}

func appendTo(c *builtin.Call, args appendArgs) (value.Value, error) {
	given, err := builtin.AsData(args.Data)
	if err != nil {
		return nil, value.AtKey(err, "data")
	}
	data := string(given)
	// Lua has strings for bytes too.
	if args.Data.Kind() == value.KindString && utf8.ValidString(data) && !strings.Contains(data, "\x00") {
		// A file that cannot be read is new, or else AppendFile says what is wrong.
		start, _ := readFile(c, args.Path, func(file source) (string, error) { return file.part(0, widestUnit) })
		if err := c.Err(); err != nil {
			return nil, err
		}
		if mark := textfile.Mark(start); mark != "" {
			if data, err = encodeLike(mark, "", data, ""); err != nil {
				return nil, err
			}
			data = data[len(mark):]
		}
	}
	return nil, c.Wait(func() error { return c.Script.Grants.AppendFile(args.Path, data) })
}

func mkdir(c *builtin.Call, args pathArgs) (value.Value, error) {
	return nil, c.Wait(func() error { return c.Script.Grants.MkdirAll(args.Path) })
}

type removeArgs struct {
	Path      string `arg:"path" doc:"what to remove"`
	Recursive bool   `arg:"recursive" default:"false" doc:"also remove all that a folder holds"`
}

func remove(c *builtin.Call, args removeArgs) (value.Value, error) {
	return nil, c.Wait(func() error {
		if args.Recursive {
			return c.Script.Grants.RemoveAll(args.Path)
		}
		return c.Script.Grants.Remove(args.Path)
	})
}
