package star

import (
	"cmp"
	"slices"

	"go.starlark.net/resolve"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

func check(source script.File, modules []*builtin.Module, _ ...script.File) []*builtin.Error {
	names := newScope(modules, nil)
	f, tree, errs := compile(source, names)
	if tree != nil {
		errs = slices.Concat(errs, f.unknownMembers(tree, names), f.unknownOptions(tree, modules))
	}
	slices.SortStableFunc(errs, func(a, b *builtin.Error) int { return cmp.Compare(a.At.Line, b.At.Line) })
	return errs
}

// unknownMembers finds each module.name that the module lacks.
func (f *file) unknownMembers(tree *syntax.File, names *scope) []*builtin.Error {
	var errs []*builtin.Error
	syntax.Walk(tree, func(n syntax.Node) bool {
		dot, ok := n.(*syntax.DotExpr)
		if !ok {
			return true
		}
		if id, ok := unrouted(dot.X).(*syntax.Ident); ok && isPredeclared(id) {
			if m, ok := names.values[id.Name].(*module); ok && !slices.Contains(m.AttrNames(), dot.Name.Name) {
				errs = append(errs, f.errorAt(posOf(dot.Name.NamePos), noMember(m.Name, dot.Name.Name, m.AttrNames()).Error(), ""))
			}
		}
		return true
	})
	return errs
}

// unknownOptions finds each module.name(option=) that the builtin does not take.
func (f *file) unknownOptions(tree *syntax.File, modules []*builtin.Module) []*builtin.Error {
	var errs []*builtin.Error
	syntax.Walk(tree, func(n syntax.Node) bool {
		call, ok := n.(*syntax.CallExpr)
		if !ok {
			return true
		}
		fn, name := builtinNamed(call.Fn, modules)
		for _, arg := range call.Args {
			if named, ok := arg.(*syntax.BinaryExpr); ok && named.Op == syntax.EQ && fn != nil {
				if err := fn.CheckOption(named.X.(*syntax.Ident).Name); err != nil {
					errs = append(errs, f.errorAt(posOf(call.Lparen), name+": "+err.Error(), ""))
				}
			}
		}
		return true
	})
	return errs
}

func builtinNamed(x syntax.Expr, modules []*builtin.Module) (fn *builtin.Func, name string) {
	if dot, ok := x.(*syntax.DotExpr); ok {
		if id, ok := unrouted(dot.X).(*syntax.Ident); ok && isPredeclared(id) {
			return builtin.FindFunc(modules, id.Name, dot.Name.Name), id.Name + "." + dot.Name.Name
		}
	}
	return nil, ""
}

func isPredeclared(id *syntax.Ident) bool {
	binding, ok := id.Binding.(*resolve.Binding)
	return ok && binding.Scope == resolve.Predeclared
}
