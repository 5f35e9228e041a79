package star

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

// A file is a compiled source, with what the compiler does not keep.
type file struct {
	script.File
	doc         string
	annotations map[pysrc.Pos]pysrc.Annotation // by where the parameter is
	lastLines   map[pysrc.Pos]int              // of functions, by where they start
	names       []string                       // of the globals, in source order
	code        *starlark.Program
	globals     starlark.StringDict // once the top level has run
}

func dialect() *syntax.FileOptions {
	return &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}
}

// compile returns the syntax tree too, unless the source does not parse.
func compile(source script.File, names *scope) (*file, *syntax.File, []*builtin.Error) {
	plain, annotations := pysrc.Lift(source.Text)
	f := &file{File: source, annotations: annotations, lastLines: map[pysrc.Pos]int{}}
	tree, err := dialect().Parse(source.Name, plain, 0)
	if err != nil {
		return f, nil, []*builtin.Error{f.syntaxError(err, string(plain))}
	}
	nameTemplates(tree)
	routeStrings(tree)
	f.code, err = starlark.FileProgram(tree, names.declare)
	if list, ok := errors.AsType[resolve.ErrorList](err); ok {
		return f, tree, f.resolveErrors(list, tree, names)
	} else if err != nil {
		return f, tree, []*builtin.Error{f.errorAt(pysrc.Pos{}, err.Error(), "")}
	}
	f.doc = fileDoc(tree, source.Text)
	for _, global := range tree.Module.(*resolve.Module).Globals {
		f.names = append(f.names, global.First.Name)
	}
	syntax.Walk(tree, func(n syntax.Node) bool {
		switch n.(type) {
		case *syntax.DefStmt, *syntax.LambdaExpr:
			start, end := n.Span()
			f.lastLines[posOf(start)] = int(end.Line)
		}
		return true
	})
	return f, tree, nil
}

func fileDoc(tree *syntax.File, text string) string {
	if len(tree.Stmts) > 0 {
		if first, ok := tree.Stmts[0].(*syntax.ExprStmt); ok {
			if literal, ok := first.X.(*syntax.Literal); ok && literal.Token == syntax.STRING {
				return pysrc.Dedent(literal.Value.(string))
			}
		}
	}
	return pysrc.LeadingComment(text)
}

func posOf(p syntax.Position) pysrc.Pos { return pysrc.Pos{Line: int(p.Line), Col: int(p.Col)} }

func (f *file) errorAt(pos pysrc.Pos, cause, advice string) *builtin.Error {
	return &builtin.Error{Message: withAdvice(cause, advice), At: backend.Position{File: f.Name, Line: pos.Line, Col: pos.Col}}
}

func withAdvice(cause, advice string) string {
	if advice == "" {
		return cause
	}
	return cause + "\n" + advice
}

func (f *file) syntaxError(err error, plain string) *builtin.Error {
	parser, ok := errors.AsType[syntax.Error](err)
	if !ok {
		return f.errorAt(pysrc.Pos{}, err.Error(), "")
	}
	pos, message := posOf(parser.Pos), parser.Msg
	if strings.HasPrefix(message, "got ") && !strings.HasSuffix(message, "primary expression") || message == "not an identifier" {
		pos = pysrc.StartOfToken(plain, pos) // the parser points past the token that it did not want
	}
	if open, ok := pysrc.UnclosedBracket(plain); ok && open.Line <= pos.Line && !strings.HasSuffix(message, " in string") {
		return f.errorAt(open, "syntax error: this bracket is never closed", "")
	}
	if habit, ok := pysrc.FindHabit(plain, pos.Line); ok {
		return f.errorAt(habit.Pos, habit.Problem, habit.Instead)
	}
	return f.errorAt(pos, "syntax error: "+message, adviceForMessage(message))
}

func (f *file) resolveErrors(list resolve.ErrorList, tree *syntax.File, names *scope) []*builtin.Error {
	const most = 100 // a suggestion takes time, and nobody reads further
	slices.SortStableFunc(list, func(a, b resolve.Error) int { return cmp.Compare(a.Pos.Line, b.Pos.Line) })
	known := append(boundNames(tree), names.all()...)
	var errs []*builtin.Error
	for _, e := range list[:min(len(list), most)] {
		message, advice := e.Msg, adviceForMessage(e.Msg)
		if rest, ok := strings.CutPrefix(e.Msg, "undefined: "); ok {
			name, _, _ := strings.Cut(rest, " ")
			message, advice = "undefined: "+name, cmp.Or(adviceForOrder(name, tree), adviceForName(name))
			if advice == "" {
				message += suggest.Hint(name, slices.DeleteFunc(slices.Clone(known), func(k string) bool { return k == name }))
			}
		}
		errs = append(errs, f.errorAt(posOf(e.Pos), message, advice))
	}
	return errs
}

// adviceForOrder explains a global that the top level uses before it sets it.
func adviceForOrder(name string, tree *syntax.File) string {
	for _, global := range tree.Module.(*resolve.Module).Globals {
		if global.First.Name == name {
			return fmt.Sprintf("%s is not defined until line %d: use it after that", name, global.First.NamePos.Line)
		}
	}
	return ""
}

func boundNames(tree *syntax.File) []string {
	var names []string
	syntax.Walk(tree, func(n syntax.Node) bool {
		if id, ok := n.(*syntax.Ident); ok {
			if binding, ok := id.Binding.(*resolve.Binding); ok && binding.First == id {
				names = append(names, id.Name)
			}
		}
		return true
	})
	return names
}
