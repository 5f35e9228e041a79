package lower

import (
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
	"github.com/mcpscript/mcpscript/engine/internal/star/record"
)

// A type is read from its source, and never run: an annotation may name what
// does not exist. Only its parts that refer to the script's own values, such as
// a record's name, become code, each in a function that waits to be asked.

// annotations notes a def's types, and returns a dict of those with such parts, or nil.
func (l *lowerer) annotations(def syntax.Position, annotations []pysrc.Annotation) syntax.Expr {
	if annotations == nil {
		return nil
	}
	sources := make(map[string]*record.Source, len(annotations))
	l.Types[def] = sources
	var entries []syntax.Expr
	for _, a := range annotations {
		source := l.typeSource(a.Type)
		if sources[a.Name] = source; source.Holes != nil {
			entries = append(entries, &syntax.DictEntry{Key: text(def, a.Name), Colon: def, Value: l.bindType(source)})
		}
	}
	if entries == nil {
		return nil
	}
	return &syntax.DictExpr{Lbrace: def, List: entries, Rbrace: def}
}

// isType reports whether x can only be a type, as list[int] and str | None can.
func (l *lowerer) isType(x syntax.Expr) bool {
	switch x := x.(type) {
	case *syntax.IndexExpr:
		return !l.isScriptValue(x.X) && record.TakesArguments(record.NameOf(x.X, l.source.Imports))
	case *syntax.BinaryExpr:
		return x.Op == syntax.PIPE && (l.builtinName(x.Y) == "None" || l.isBuiltinClass(x.Y) || l.isType(x.Y))
	}
	return false
}

// isScriptValue reports whether x is a name, or a dotted name, that the script sets other than by import.
func (l *lowerer) isScriptValue(x syntax.Expr) bool {
	switch x := x.(type) {
	case *syntax.DotExpr:
		return l.isScriptValue(x.X)
	case *syntax.Ident:
		return l.owner(x.Name) != nil && l.source.Imports[x.Name] == ""
	}
	return false
}

func (l *lowerer) typeValue(x syntax.Expr) syntax.Expr { return l.bindType(l.typeSource(x)) }

func (l *lowerer) bindType(source *record.Source) syntax.Expr {
	pos := source.Pos
	thunks := make([]syntax.Expr, len(source.Holes))
	for i, hole := range source.Holes {
		thunks[i] = &syntax.LambdaExpr{Lambda: pos, Body: l.expr(hole.X)}
	}
	return apply(pos, l.hidden(pos, "type "+pos.String()+l.temp(), source), tuple(pos, thunks...))
}

func (l *lowerer) typeSource(x syntax.Expr) *record.Source {
	source := &record.Source{Pos: syntax.Start(x), Imports: l.source.Imports}
	source.Expr = l.findHoles(source, x)
	return source
}

func (l *lowerer) findHoles(source *record.Source, x syntax.Expr) syntax.Expr {
	switch x := x.(type) {
	case *syntax.Literal:
		if x.Token == syntax.STRING {
			if quoted := pysrc.ParseQuotedType(x); quoted != nil {
				return l.findHoles(source, quoted)
			}
		}
	case *syntax.ParenExpr:
		x.X = l.findHoles(source, x.X)
	case *syntax.BinaryExpr:
		x.X, x.Y = l.findHoles(source, x.X), l.findHoles(source, x.Y)
	case *syntax.IndexExpr:
		name, args := record.NameOf(x.X, source.Imports), record.Arguments(x)
		for i, arg := range args {
			if name != "Literal" && (name != "Annotated" || i == 0) {
				args[i] = l.findHoles(source, arg)
			} else if l.isScriptValue(arg) || isFieldCall(arg, source.Imports) {
				args[i] = source.AddHole(arg)
			}
		}
		x.Y = tuple(x.Lbrack, args...)
	case *syntax.Ident, *syntax.DotExpr:
		// A tool named list does not change what list means as a type.
		if l.isScriptValue(x) && !record.IsBasicType(record.NameOf(x, nil)) {
			return source.AddHole(x)
		}
	}
	return x
}

func isFieldCall(x syntax.Expr, imports map[string]string) bool {
	c, ok := x.(*syntax.CallExpr)
	return ok && record.NameOf(c.Fn, imports) == "Field"
}
