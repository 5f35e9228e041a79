package star

import (
	"maps"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// lastValue is the variable that holds the value of the latest expression.
const lastValue = "_"

// A session runs each input as a file, for which the globals so far are
// predeclared. The script's own values stay frozen, as they are in a call.
type session struct {
	program *program
	scope   *scope
	earlier string // all the source so far
}

func newSession(p *program) *session {
	s := &session{program: p, scope: new(*p.scope), earlier: p.files[0].Text}
	s.scope.values = maps.Clone(p.scope.values)
	maps.Copy(s.scope.values, p.files[0].globals)
	return s
}

func (s *session) Evaluate(c *builtin.Call, input script.File) (shown string, err error) {
	if pysrc.IsUnfinished(input.Text) {
		return "", script.ErrUnfinished
	}
	parsed := pysrc.Parse(input.Name, input.Text)
	const result = "<result>"
	if last := len(parsed.Stmts) - 1; last >= 0 {
		if x, ok := parsed.Stmts[last].(*syntax.ExprStmt); ok {
			parsed.Stmts[last] = assignment(syntax.Start(x), result, x.X)
		}
		s.carryOver(parsed)
	}
	f, _, errs := compileParsed(input, parsed, s.earlier, s.scope)
	if len(errs) > 0 {
		return "", errs[0]
	}
	p := s.program
	p.files, p.running, s.earlier = append(p.files, f), []*file{f}, s.earlier+input.Text
	err = p.onThread(c, func(t *thread) (err error) {
		defer pyval.Recover(&err)
		all, err := f.code.Init(&t.Thread, s.scope.values)
		f.globals = visible(all)
		maps.Copy(s.scope.values, f.globals) // even after an error, as far as it came
		if v := all[result]; v != nil && v != starlark.None {
			s.scope.values[lastValue], shown = v, pyval.Repr(v)
		}
		return err
	})
	return shown, err
}

// carryOver starts each variable that the input sets with the value that it has now.
func (s *session) carryOver(parsed *pysrc.File) {
	start := syntax.Start(parsed.Stmts[0])
	for name := range parsed.Scope.Boxed {
		if s.scope.values.Has(name) {
			parsed.Stmts = slices.Insert(parsed.Stmts, 0, assignment(start, name, &syntax.Ident{NamePos: start, Name: name}))
		}
	}
}

func assignment(pos syntax.Position, name string, value syntax.Expr) syntax.Stmt {
	return &syntax.AssignStmt{LHS: &syntax.Ident{NamePos: pos, Name: name}, OpPos: pos, Op: syntax.EQ, RHS: value}
}

func (s *session) Names(path []string) []string {
	if len(path) == 0 {
		return slices.DeleteFunc(s.scope.all(), func(name string) bool { return name == "" || strings.HasPrefix(name, "_") })
	}
	s.scope.Declare(path[0])
	holder, _ := s.scope.values[path[0]].(starlark.HasAttrs)
	for i := 1; i < len(path) && holder != nil; i++ {
		member, _ := holder.Attr(path[i]) // what is not there has no members
		holder, _ = member.(starlark.HasAttrs)
	}
	if holder == nil {
		return nil
	}
	return slices.Clone(holder.AttrNames())
}
