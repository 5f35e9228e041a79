package lua

import (
	"errors"
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/engine/internal/lua/lua51"
	"github.com/mcpscript/mcpscript/engine/internal/lua/luadoc"
	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// A source is a compiled file.
type source struct {
	script.File
	chunk *lua51.Chunk
	scan  *luadoc.Source
	peers func() []*luadoc.Source
}

func (s *source) scanned() *luadoc.Source {
	if s.scan == nil {
		s.scan = luadoc.Scan(s.Name, s.Text)
		s.scan.Peers = s.peers
	}
	return s.scan
}

func (in *interpreter) compile(file script.File) (*source, *builtin.Error) {
	if known := in.sources[file.Name]; known != nil && known.File == file {
		return known, nil
	}
	chunk, err := lua51.Compile(file.Text, file.Name)
	if syntax, ok := errors.AsType[*lua51.SyntaxError](err); ok {
		return nil, &builtin.Error{
			Message: strings.TrimSpace(syntax.Message + "\n" + syntax.Hint),
			At:      backend.Position{File: file.Name, Line: syntax.Line, Col: syntax.Column},
		}
	}
	in.sources[file.Name] = &source{File: file, chunk: chunk, peers: in.scannedSources}
	return in.sources[file.Name], nil
}

// scannedSources returns the served file and the libraries that it has loaded.
func (in *interpreter) scannedSources() (all []*luadoc.Source) {
	for _, name := range slices.Sorted(maps.Keys(in.sources)) {
		all = append(all, in.sources[name].scanned())
	}
	return all
}

// position adds a column to what the interpreter knows: that of the first of
// names that is on the line, or else of the line's start.
func (in *interpreter) position(file string, line int, names ...string) backend.Position {
	at := backend.Position{File: file, Line: line}
	if src := in.sources[file]; src != nil {
		for _, name := range append(names, "") {
			if at.Col = src.scanned().Column(line, name); at.Col > 0 {
				break
			}
		}
	}
	return at
}

func (in *interpreter) signature(proto *lua.FunctionProto) builtin.Signature {
	f := luadoc.Function{First: proto.LineDefined, Last: proto.LastLineDefined, Params: lua51.Params(proto)}
	src := in.sources[proto.SourceName]
	if src == nil { // it came from load
		return luadoc.Scan(proto.SourceName, "").Signature(f)
	}
	countBefore(proto, src.chunk.Proto, &f.Nth)
	return src.scanned().Signature(f)
}

// countBefore counts the functions within outer that start on target's line and
// come before it. It reports whether it has reached target.
func countBefore(target, outer *lua.FunctionProto, count *int) bool {
	for _, inner := range outer.FunctionPrototypes {
		if inner == target {
			return true
		}
		if inner.LineDefined == target.LineDefined {
			*count++
		}
		if inner.LastLineDefined >= target.LineDefined && countBefore(target, inner, count) {
			return true
		}
	}
	return false
}
