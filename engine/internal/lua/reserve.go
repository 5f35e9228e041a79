package lua

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51"
	"github.com/mcpscript/mcpscript/engine/internal/script"
)

// reserve opens, without running them, the libraries that functions name and
// will load only when called. What has been opened or looked for is not writable,
// so no tool can put code in a library's place before its first use.
func (ld *loader) reserve() {
	pending := slices.Collect(maps.Values(ld.in.sources))
	for i := 0; i < len(pending); i++ {
		src := pending[i]
		for _, g := range src.chunk.Globals {
			paths := ld.pathsNamedBy(src, g)
			if paths == nil {
				continue
			}
			// A failure is reported when the library is needed, if it ever is.
			file, _, err := ld.findFrom([]script.File{ld.main, src.File}, paths)
			if err != nil || ld.in.sources[file.Name] != nil {
				continue
			}
			if library, failure := ld.in.compile(file); failure == nil {
				pending = append(pending, library)
			}
		}
	}
}

// pathsNamedBy returns nil unless g loads a library that is still to come.
func (ld *loader) pathsNamedBy(src *source, g lua51.Global) []string {
	if g.Name != "require" && g.Name != "dofile" && g.Name != "loadfile" {
		return nil
	}
	switch name := src.scanned().Use(g.Name, g.Line, g.Column).Argument; {
	case name == "" || ld.loaded.RawGetString(name) != lua.LNil:
		return nil
	case g.Name == "require":
		return ld.pathsFor(name)
	default:
		return []string{name}
	}
}
