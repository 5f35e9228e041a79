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
	"github.com/mcpscript/mcpscript/engine/internal/star/lower"
	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/engine/internal/star/record"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

// A file is a compiled source, with what the compiler does not keep.
type file struct {
	script.File
	doc         string
	functions   map[syntax.Position]*pysrc.Function
	types       map[syntax.Position]map[string]*record.Source
	lambdaLines map[int]bool
	lines       pyval.Lazy[[]string]
	names       []string // of the globals, in source order
	code        *starlark.Program
	globals     starlark.StringDict // once the top level has run
}

func dialect() *syntax.FileOptions {
	return &syntax.FileOptions{Set: true, While: true, TopLevelControl: true, GlobalReassign: true, Recursion: true}
}

// compile returns every error, in order, and the uses of modules' members.
func compile(source script.File, names *scope) (*file, []lower.Member, []*builtin.Error) {
	return compileParsed(source, pysrc.Parse(source.Name, source.Text), "", names)
}

// compileParsed is also given the source whose values the file can meet, besides its own.
func compileParsed(source script.File, parsed *pysrc.File, earlier string, names *scope) (*file, []lower.Member, []*builtin.Error) {
	f := &file{File: source, doc: fileDoc(parsed, source.Text), functions: parsed.Functions, lambdaLines: parsed.LambdaLines}
	lowered := lower.Lower(parsed, earlier+source.Text, names)
	f.types = lowered.Types
	tree := &syntax.File{Path: source.Name, Stmts: lowered.Stmts, Options: dialect()}
	tree.Options.LoadBindsGlobally = names.interactive

	// The resolver is told that every name exists: its own hint for one that
	// does not takes time in proportion to the file.
	undefined := map[string]bool{}
	var err error
	f.code, err = starlark.FileProgram(tree, func(name string) bool {
		if names.Declare(name) {
			return true
		}
		if !starlark.Universe.Has(name) {
			undefined[name] = true
		}
		return undefined[name]
	})
	faults := slices.Concat(parsed.Errors, lowered.Errors)
	if list, ok := errors.AsType[resolve.ErrorList](err); ok {
		for _, e := range list {
			faults = append(faults, pysrc.Error{Pos: e.Pos, Cause: e.Msg})
		}
	} else if err != nil {
		faults = append(faults, pysrc.Error{Cause: err.Error()})
	}
	if len(undefined) > 0 {
		faults = append(faults, undefinedNames(tree, func(name string) bool { return undefined[name] && !parsed.Doubtful[name] }, names)...)
	}
	for _, global := range tree.Module.(*resolve.Module).Globals {
		if name, isBoxed := lower.BoxedName(global.First.Name); !lower.IsHidden(name) && (isBoxed || !parsed.Scope.Boxed[name]) {
			f.names = append(f.names, name)
		}
	}
	var errs []*builtin.Error
	for _, fault := range faults {
		errs = append(errs, f.errorAt(fault.Pos, fault.Cause, fault.Advice))
	}
	return f, lowered.Members, inOrder(errs)
}

func inOrder(errs []*builtin.Error) []*builtin.Error {
	slices.SortStableFunc(errs, func(a, b *builtin.Error) int { return cmp.Compare(a.At.Line, b.At.Line) })
	return slices.CompactFunc(errs, func(a, b *builtin.Error) bool { return a.At == b.At && a.Message == b.Message })
}

func fileDoc(parsed *pysrc.File, text string) string {
	if len(parsed.Stmts) > 0 {
		if doc, ok := lower.Docstring(parsed.Stmts[0]); ok {
			return pysrc.Dedent(doc)
		}
	}
	return pysrc.LeadingComment(text)
}

func (f *file) errorAt(pos syntax.Position, cause, advice string) *builtin.Error {
	return &builtin.Error{Message: withAdvice(cause, advice), At: backend.Position{File: f.Name, Line: int(pos.Line), Col: int(pos.Col)}}
}

func withAdvice(cause, advice string) string {
	if advice == "" {
		return cause
	}
	return cause + "\n" + advice
}

func undefinedNames(tree *syntax.File, isUndefined func(name string) bool, names *scope) (faults []pysrc.Error) {
	const mostHints = 50 // each looks at every name in the file, and nobody reads further
	var uses []*syntax.Ident
	var known []string
	syntax.Walk(tree, func(n syntax.Node) bool {
		id, _ := n.(*syntax.Ident)
		if id == nil {
			return true
		}
		switch binding, _ := id.Binding.(*resolve.Binding); {
		case binding == nil:
		case binding.Scope == resolve.Predeclared && isUndefined(id.Name):
			uses = append(uses, id)
		case binding.First == id:
			if name, _ := lower.BoxedName(id.Name); !lower.IsHidden(name) {
				known = append(known, name)
			}
		}
		return true
	})
	known = append(known, names.all()...)
	setAt := map[string]int32{}
	for _, global := range tree.Module.(*resolve.Module).Globals {
		setAt[global.First.Name] = global.First.NamePos.Line
	}
	for i, id := range uses {
		fault := pysrc.Error{Pos: id.NamePos, Cause: "undefined: " + id.Name, Advice: adviceForName(id.Name)}
		if line, ok := setAt[id.Name]; ok {
			fault.Advice = fmt.Sprintf("%s is not defined until line %d: use it after that", id.Name, line)
		}
		if fault.Advice == "" && i < mostHints {
			fault.Cause += suggest.Hint(id.Name, slices.DeleteFunc(slices.Clone(known), func(k string) bool { return k == id.Name }))
		}
		faults = append(faults, fault)
	}
	return faults
}

// span returns the lines of the function at start, with its decorators and the comment above it.
func (f *file) span(start syntax.Position) backend.Span {
	fn := f.functions[start]
	first, lines := fn.FirstLine, f.lines.Get(func() []string { return strings.Split(f.Text, "\n") })
	for first > 1 && first <= len(lines) && strings.HasPrefix(strings.TrimSpace(lines[first-2]), "#") {
		first--
	}
	return backend.Span{File: f.Name, First: first, Last: fn.LastLine}
}
