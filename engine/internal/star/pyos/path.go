package pyos

import (
	"os"
	"path/filepath"
	"strings"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

const separators = "/" + string(filepath.Separator)

// Path returns the module os.path.
func Path() *pyval.Module {
	is := func(field string) pyval.Native {
		return func(a pyval.Args) starlark.Value {
			if info := stat(a); info != nil {
				return pyval.Must(pycore.GetAttr(info, field))
			}
			return starlark.False
		}
	}
	read := func(field string) pyval.Native {
		return func(a pyval.Args) starlark.Value {
			return pyval.Must(pycore.GetAttr(pyval.Must(a.Ours("fs", "stat", starlark.String(a.Str(0)))), field))
		}
	}
	return pyval.NewModule("os.path", starlark.StringDict{"sep": starlark.String(filepath.Separator)}, pyval.Defs{
		"exists(path)": func(a pyval.Args) starlark.Value { return starlark.Bool(stat(a) != nil) },
		"isfile(path)": is("is_file"), "isdir(path)": is("is_dir"), "getsize(path)": read("size"), "getmtime(path)": read("modified"),
		"join(path, *paths)": join, "splitext(path)": splitExtension, "expanduser(path)": expandUser,
		"split(path)":    func(a pyval.Args) starlark.Value { return split(a.Str(0)) },
		"dirname(path)":  func(a pyval.Args) starlark.Value { return split(a.Str(0))[0] },
		"basename(path)": func(a pyval.Args) starlark.Value { return split(a.Str(0))[1] },
		"isabs(path)":    func(a pyval.Args) starlark.Value { return starlark.Bool(isAbsolute(a.Str(0))) },
		"normpath(path)": func(a pyval.Args) starlark.Value { return starlark.String(filepath.Clean(a.Str(0))) },
		"abspath(path)":  func(a pyval.Args) starlark.Value { return starlark.String(absolute(a, a.Str(0))) },
		"realpath(path)": func(a pyval.Args) starlark.Value {
			return pyval.Must(a.Ours("fs", "resolve", starlark.String(a.Str(0))))
		},
		"relpath(path, start=)": func(a pyval.Args) starlark.Value {
			relative, err := filepath.Rel(absolute(a, a.StrOr(1, ".")), absolute(a, a.Str(0)))
			if err != nil {
				a.Raise(pyerr.ValueError, "%v", err)
			}
			return starlark.String(relative)
		},
	})
}

// stat returns nil if nothing has the path that is a's first argument. A path that is not granted is an error.
func stat(a pyval.Args) starlark.Value {
	if a.Str(0) == "" || !pyval.Must(a.Ours("fs", "exists", a.Get(0))).Truth() {
		return nil
	}
	return pyval.Must(a.Ours("fs", "stat", a.Get(0)))
}

func isAbsolute(path string) bool {
	return filepath.IsAbs(path) || strings.IndexAny(path, separators) == 0
}

func absolute(a pyval.Args, path string) string {
	if isAbsolute(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(pyval.HostOf(a.T).Running().Script.Dir, path)
}

func join(a pyval.Args) starlark.Value {
	joined := a.Str(0)
	for _, v := range a.Rest() {
		part, ok := starlark.AsString(v)
		switch {
		case !ok:
			a.Raise(pyerr.TypeError, "got %s, want string", v.Type())
		case isAbsolute(part) || joined == "":
			joined = part
		case strings.ContainsAny(joined[len(joined)-1:], separators):
			joined += part
		default:
			joined += string(filepath.Separator) + part
		}
	}
	return starlark.String(joined)
}

func split(path string) starlark.Tuple {
	folder, name := filepath.Split(path)
	if trimmed := strings.TrimRightFunc(folder, func(r rune) bool { return strings.ContainsRune(separators, r) }); trimmed != filepath.VolumeName(folder) {
		folder = trimmed
	}
	return starlark.Tuple{starlark.String(folder), starlark.String(name)}
}

func splitExtension(a pyval.Args) starlark.Value {
	_, name := filepath.Split(a.Str(0))
	extension := filepath.Ext(strings.TrimLeft(name, "."))
	return starlark.Tuple{starlark.String(strings.TrimSuffix(a.Str(0), extension)), starlark.String(extension)}
}

func expandUser(a pyval.Args) starlark.Value {
	rest, ok := strings.CutPrefix(a.Str(0), "~")
	home, err := os.UserHomeDir()
	if !ok || err != nil || rest != "" && !isAbsolute(rest) {
		return a.Get(0)
	}
	return starlark.String(home + rest)
}
