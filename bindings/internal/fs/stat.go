package fs

import (
	"errors"
	"io/fs"
	"syscall"
	"time"

	"github.com/djherbis/times"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type fileInfo struct {
	fs.FileInfo
	path string // real
}

func infoType() *builtin.Type {
	return &builtin.Type{
		Name: "fs.Info",
		Doc:  "What `fs.stat` knows of a file or folder. Times are in seconds, as in `time`.",
		Attrs: []builtin.Attr{
			builtin.Attribute("size", "int", "in bytes", func(f fileInfo) value.Value { return value.Int(f.Size()) }),
			builtin.Attribute("is_dir", "bool", "whether it is a folder", func(f fileInfo) value.Value { return value.Bool(f.IsDir()) }),
			builtin.Attribute("is_file", "bool", "whether it is a plain file", func(f fileInfo) value.Value { return value.Bool(f.Mode().IsRegular()) }),
			builtin.Attribute("mode", "int", "the permission bits, such as 0o644", func(f fileInfo) value.Value { return value.Int(f.Mode().Perm()) }),
			builtin.Attribute("modified", "float", "when it was last written", func(f fileInfo) value.Value { return seconds(f.ModTime()) }),
			builtin.Attribute("accessed", "float", "when it was last read", func(f fileInfo) value.Value { return seconds(times.Get(f.FileInfo).AccessTime()) }),
			builtin.Attribute("created", "float | None", "when it was created, if the file system records that", created),
		},
	}
}

// created asks again, because Linux leaves this time out of an ordinary stat.
func created(f fileInfo) value.Value {
	if all, err := times.Lstat(f.path); err == nil && all.HasBirthTime() {
		return seconds(all.BirthTime())
	}
	return value.Null{}
}

func seconds(t time.Time) value.Value { return value.Float(float64(t.UnixMicro()) / 1e6) }

func stat(c *builtin.Call, name string, info *builtin.Type) (value.Value, error) {
	return waitFor(c, func() (value.Value, error) {
		path, found, err := c.Script.Grants.Stat(name)
		if err != nil {
			return nil, err
		}
		return info.New(fileInfo{found, path}), nil
	})
}

func exists(c *builtin.Call, args pathArgs) (value.Value, error) {
	return waitFor(c, func() (value.Value, error) {
		_, _, err := c.Script.Grants.Stat(args.Path)
		if isAbsent(err) {
			return value.Bool(false), nil
		}
		return value.Bool(true), err
	})
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
