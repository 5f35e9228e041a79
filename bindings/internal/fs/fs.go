// Package fs holds the module fs.
package fs

import (
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module returns the module fs.
func Module() *builtin.Module {
	info := infoType()
	return &builtin.Module{
		Name: "fs",
		Doc: "Files and folders, inside the `read` and `write` grants. A relative path starts at the script's folder, " +
			"and `~` is the user's home. Neither `..` nor a link can leave a grant.",
		Funcs: []*builtin.Func{
			builtin.Define("read", "str",
				"Returns a file's text. It drops a byte order mark and keeps line ends. A file that is not text is an error. "+
					"`head` and `tail` read only those lines, however large the file is.", read),
			builtin.Define("lines", "Iterator[str]",
				"Gives a `for` loop the lines of a file of any size, one at a time and without their ends. A gzip file is unpacked as it is read.", lines),
			builtin.Define("read_bytes", "bytes", "Returns a file's bytes, or a range of them.", readBytes),
			builtin.Define("write", "None",
				"Creates or replaces a file in one step, so that nobody sees half of it. It keeps the file's owner, mode, attributes and hard links, and creates missing folders. Text is written as UTF-8.", write),
			builtin.Define("append", "None", "Adds to the end of a file, and creates it and its folders if they are missing. Text is UTF-8, unless the file's byte order mark says otherwise.", appendTo),
			builtin.Define("update", "None",
				"Replaces a file's text with `fn(text)`, in the encoding that the file has. Updates of one file take turns, across servers too, so none is lost. "+
					"If `fn` fails, the file stays as it was. `fn` cannot ask the client.", update),
			builtin.Define("list", "list[str]", "Returns the names in a folder, sorted.", list),
			builtin.Define("glob", "list[str]",
				"Returns the paths that match a pattern, sorted, with `/` between folders. `*`, `?`, `[a-z]` and `{a,b}` match within a name, "+
					"also one that starts with a dot, and `**` matches any depth. Wildcards do not follow links, and pass over unreadable folders.", glob),
			builtin.Define("stat", info.Name, "Describes a file or folder, following links. A missing one is an error.",
				func(c *builtin.Call, args pathArgs) (value.Value, error) { return stat(c, args.Path, info) }),
			builtin.Define("exists", "bool", "Says whether a file or folder is there.", exists),
			builtin.Define("mkdir", "None", "Creates a folder and its parents. One that exists is no error.", mkdir),
			builtin.Define("copy", "None", "Copies a file of any size, as `write` would write it. A new copy has the original's mode.", copyFile),
			builtin.Define("move", "None", "Moves or renames a file, a folder or a link, and creates missing folders. Both paths need a `write` grant.", move),
			builtin.Define("remove", "None", "Removes a file, a link or an empty folder.", remove),
			watchFunc(),
			builtin.Define("resolve", "str",
				"Returns the real, absolute form of a path, with `..`, `~` and links resolved. "+
					"The path need not exist, but must be inside a grant.", resolve),
			builtin.Define("join", "str", "Joins parts into a path. A part that is absolute, or starts with `~`, discards those before it.", join),
			builtin.Define("basename", "str", "Returns the last element of a path.", basename),
			builtin.Define("dirname", "str", "Returns a path without its last element.", dirname),
			builtin.Define("inside", "bool",
				"Says whether a path is a folder or lies below it. It follows links, and ignores case where the disk does.", inside),
			builtin.Define("allowed", "list[str]",
				"Returns the real paths of the folders and files that this script may read, whether it or the command line granted them.", allowed),
			builtin.Define("cwd", "str",
				"Returns the folder that the server was started in. `fs.join(fs.cwd(), arg)` is the path that a user means by a word of `mcp.args`.", cwd),
		},
		Types: []*builtin.Type{info},
	}
}

type pathArgs struct {
	Path string `arg:"path" doc:"the file or folder"`
}

// waitFor runs work, which touches the disk, while other calls run.
func waitFor(c *builtin.Call, work func() (value.Value, error)) (result value.Value, err error) {
	err = c.Wait(func() (err error) {
		result, err = work()
		return err
	})
	return result, err
}
