package star

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
	"github.com/mcpscript/mcpscript/engine/internal/star/record"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// annotate keeps the types of a function that refer to the script's values. Only loading declares tools, so only it needs them.
func annotate(t *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	if p := threadOf(t).program; p.loader != nil {
		p.annotated.Store(args[0], args[1])
	}
	return starlark.None, nil
}

// typeOf returns the annotation of fn's parameter, or of its result for "". It may be nil.
func (p *program) typeOf(fn *starlark.Function, name string) *record.Type {
	if types, ok := p.annotated.Load(fn); ok {
		if t, found, _ := types.(*starlark.Dict).Get(starlark.String(name)); found {
			return t.(*record.Type)
		}
	}
	if source := p.fileOf(fn).types[fn.Position()][name]; source != nil {
		return &record.Type{Source: source}
	}
	return nil
}

func (f *function) AsRecord() *builtin.Annotation {
	class, ok := f.callable.(*record.Class)
	if !ok || f.program.loader == nil {
		return nil
	}
	return record.Reader{Export: f.program.export, Thread: &f.program.loader.Thread}.ResultOf(class)
}

// Signature also prepares f to make records of its arguments.
func (f *function) Signature() builtin.Signature {
	fn, ok := unwrap(f.callable).(*starlark.Function)
	if !ok {
		name := f.callable.Name()
		return builtin.Signature{Name: name[strings.LastIndexByte(name, '.')+1:], Open: true}
	}
	p, doc := f.program, pysrc.ParseDoc(fn.Doc())
	sig := builtin.Signature{Doc: doc.Description, Open: fn.HasKwargs(), Source: p.fileOf(fn).span(fn.Position()), Hides: hiddenBy(fn)}
	if fn.Name() != "lambda" {
		sig.Name = fn.Name()
	}
	reader := record.Reader{Export: p.export}
	if p.loader != nil {
		reader.Thread = &p.loader.Thread
	}
	if result := p.typeOf(fn, ""); result != nil {
		sig.Returns = reader.Result(result)
	}
	shapes := make([]*record.Shape, namedParams(fn))
	for i := range shapes {
		name, _ := fn.Param(i)
		param, shape := reader.Parameter(name, p.typeOf(fn, name), fn.ParamDefault(i))
		if param.Doc = doc.Params[name]; param.Err == nil && !shape.IsPlain() {
			shapes[i] = shape
			p.share(shape.Held()...)
		}
		sig.Params = append(sig.Params, param)
	}
	if p.loader != nil && slices.ContainsFunc(shapes, func(s *record.Shape) bool { return s != nil }) {
		f.shapes = shapes
	}
	return sig
}
