package star

import (
	"strings"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

func (f *function) Signature() builtin.Signature {
	fn, ok := f.callable.(*starlark.Function)
	if !ok {
		name := f.callable.Name()
		return builtin.Signature{Name: name[strings.LastIndexByte(name, '.')+1:], Open: true}
	}
	source, doc := f.program.fileOf(fn), pysrc.ParseDoc(fn.Doc())
	sig := builtin.Signature{Doc: doc.Description, Open: fn.HasKwargs(), Source: source.span(fn)}
	if fn.Name() != "lambda" {
		sig.Name = fn.Name()
	}
	for i := range namedParams(fn) {
		name, pos := fn.Param(i)
		param := builtin.ScriptParam{Name: name, Doc: doc.Params[name]}
		if annotation, ok := source.annotations[posOf(pos)]; ok {
			param.Type, param.Optional, param.Err = source.parseType(annotation)
		}
		if v := fn.ParamDefault(i); v != nil {
			param.Default, param.Optional = f.program.export(v), true
		}
		sig.Params = append(sig.Params, param)
	}
	return sig
}

// span returns fn's lines, with the comment above it.
func (f *file) span(fn *starlark.Function) backend.Span {
	start := posOf(fn.Position())
	line, first := 0, 1
	for text := range strings.Lines(f.Text) {
		if line++; line == start.Line {
			break
		}
		if !strings.HasPrefix(strings.TrimSpace(text), "#") {
			first = line + 1
		}
	}
	return backend.Span{File: f.Name, First: first, Last: f.lastLines[start]}
}
