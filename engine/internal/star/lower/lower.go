// Package lower turns a parsed script into the syntax tree that
// go.starlark.net compiles. Every node that it adds has the position of what
// the user typed, and every name that it adds is hidden: no script can write it.
package lower

import (
	"strconv"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/intrinsic"
	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
	"github.com/mcpscript/mcpscript/engine/internal/star/record"
)

// Names are what a file can use without defining it.
type Names interface {
	// Declare reports whether name is one of them.
	Declare(name string) bool
	// Define adds a hidden name.
	Define(name string, v starlark.Value)
	// Add gives v a hidden name of its own, and returns that.
	Add(v starlark.Value) string
	// Replaces reports whether name has a value other than Python's.
	Replaces(name string) bool
	// IsModule reports whether name is a module of mcpscript's.
	IsModule(name string) bool
}

// A File is a lowered script.
type File struct {
	Stmts   []syntax.Stmt
	Types   map[syntax.Position]map[string]*record.Source // by def, then by parameter; "" is the result
	Members []Member
	Errors  []pysrc.Error
}

// A Member is a use of module.name.
type Member struct {
	Module   string
	Imported bool // so it may be one of Python's modules
	Name     *syntax.Ident
	Call     syntax.Position // of the bracket, if it is called
	Options  []string        // the names of the call's arguments
}

// The hidden names that the caller declares, besides those of package intrinsic.
const (
	// Annotate is called with a function and, by parameter, the types that refer to the script's values.
	Annotate = "<annotate>"
	// Decorator is called with what a decorator calls, and returns what to call in its place.
	Decorator = "<decorator>"
	// Decorate is called with a decorator and a function.
	Decorate = "<decorate>"
	// Import is called with a module's dotted name.
	Import = "<import>"
	// Enums is the program's *record.Enums.
	Enums = "<enums>"
)

// TryBlock is the name of the function that holds a try block.
const TryBlock = "<try block>"

const boxPrefix = "<box "

// IsHidden reports whether lowering made a name.
func IsHidden(name string) bool { return strings.HasPrefix(name, "<") || name == pysrc.Ellipsis }

// BoxedName returns the variable that a hidden one holds in an *intrinsic.Box.
func BoxedName(hidden string) (string, bool) { return strings.CutPrefix(hidden, boxPrefix) }

type lowerer struct {
	File
	source *pysrc.File
	names  Names
	scope  *scope
	flow   flow
	temps  int

	prologue []syntax.Stmt
	isNear   map[string]bool
	// itemsSet counts, by variable, the assignments to an item of it so far.
	itemsSet map[string]int

	booleans        map[string]bool // the function's variables that the source has so far shown to hold a bool
	lists           map[string]bool // the variables that have so far been given a new list
	comparesLoosely bool            // the file may hold a Counter or a frozenset
	mayHoldEnums    bool
}

// Lower consumes source, whose text is given too.
func Lower(source *pysrc.File, text string, names Names) *File {
	l := &lowerer{source: source, names: names, booleans: map[string]bool{}, lists: map[string]bool{}, isNear: map[string]bool{}, itemsSet: map[string]int{}, File: File{Types: map[syntax.Position]map[string]*record.Source{}}}
	l.comparesLoosely = strings.Contains(text, "frozenset(")
	for _, meaning := range source.Imports {
		l.comparesLoosely = l.comparesLoosely || strings.HasPrefix(meaning, "collections")
	}
	l.mayHoldEnums = strings.Contains(text, "Enum") || strings.Contains(text, "load(")
	l.scope = &scope{boxed: source.Scope.Boxed}
	if len(source.Stmts) > 0 {
		start := syntax.Start(source.Stmts[0])
		l.Stmts = l.makeBoxes(start, intrinsic.GlobalBox, func(name string) bool { return names.Declare(name) || starlark.Universe.Has(name) })
		body := l.stmts(l.Stmts, source.Stmts)
		l.Stmts = append(l.prologue, body...)
	}
	return &l.File
}

func (l *lowerer) fail(pos syntax.Position, cause, advice string) {
	l.Errors = append(l.Errors, pysrc.Error{Pos: pos, Cause: cause, Advice: advice})
}

// temp returns the name of a new variable.
func (l *lowerer) temp() string {
	l.temps++
	return "<" + strconv.Itoa(l.temps) + ">"
}

// hidden declares v under a name that says all there is to know about it.
func (l *lowerer) hidden(pos syntax.Position, name string, v starlark.Value) syntax.Expr {
	l.names.Define("<"+name, v)
	return l.near(pos, "<"+name)
}

// near reads a builtin through a global that is set first of all: the
// interpreter finds a global by its number, but a builtin by its name.
func (l *lowerer) near(pos syntax.Position, name string) syntax.Expr {
	global := "<=" + name
	if !l.isNear[name] {
		l.isNear[name], l.prologue = true, append(l.prologue, set(pos, ident(pos, global), ident(pos, name)))
	}
	return ident(pos, global)
}

// indexed calls a function for which intrinsic.IsIndexed holds.
func (l *lowerer) indexed(pos syntax.Position, name string, args ...syntax.Expr) syntax.Expr {
	return index(pos, l.near(pos, name), tuple(pos, args...))
}

// through passes x through a mapping, which costs much less than a call.
func (l *lowerer) through(pos syntax.Position, name string, mapping starlark.Value, x syntax.Expr) syntax.Expr {
	return index(pos, l.hidden(pos, name, mapping), x)
}

func ident(pos syntax.Position, name string) *syntax.Ident {
	return &syntax.Ident{NamePos: pos, Name: name}
}

// none is None, even where a script has given that name to something else.
func none(pos syntax.Position) syntax.Expr { return ident(pos, intrinsic.None) }

func text(pos syntax.Position, s string) syntax.Expr {
	return &syntax.Literal{Token: syntax.STRING, TokenPos: pos, Value: s}
}

func integer(pos syntax.Position, n int) syntax.Expr {
	return &syntax.Literal{Token: syntax.INT, TokenPos: pos, Value: int64(n)}
}

func tuple(pos syntax.Position, items ...syntax.Expr) syntax.Expr {
	return &syntax.TupleExpr{Lparen: pos, List: items, Rparen: pos}
}

func index(pos syntax.Position, x, i syntax.Expr) syntax.Expr {
	return &syntax.IndexExpr{X: x, Lbrack: pos, Y: i, Rbrack: pos}
}

func dot(pos syntax.Position, x syntax.Expr, name string) syntax.Expr {
	return &syntax.DotExpr{X: x, Dot: pos, Name: ident(pos, name)}
}

func binary(pos syntax.Position, x syntax.Expr, op syntax.Token, y syntax.Expr) syntax.Expr {
	return &syntax.BinaryExpr{X: x, OpPos: pos, Op: op, Y: y}
}

func not(pos syntax.Position, x syntax.Expr) syntax.Expr {
	return &syntax.UnaryExpr{OpPos: pos, Op: syntax.NOT, X: x}
}

func apply(pos syntax.Position, fn syntax.Expr, args ...syntax.Expr) syntax.Expr {
	return &syntax.CallExpr{Fn: fn, Lparen: pos, Args: args, Rparen: pos}
}

func call(pos syntax.Position, name string, args ...syntax.Expr) syntax.Expr {
	return apply(pos, ident(pos, name), args...)
}

// let is body with target bound to value, which does not see target.
func let(pos syntax.Position, target, value, body syntax.Expr) syntax.Expr {
	clause := &syntax.ForClause{For: pos, Vars: target, In: pos, X: tuple(pos, value)}
	return index(pos, &syntax.Comprehension{Lbrack: pos, Body: body, Clauses: []syntax.Node{clause}, Rbrack: pos}, integer(pos, 0))
}

func set(pos syntax.Position, target, value syntax.Expr) syntax.Stmt {
	return &syntax.AssignStmt{LHS: target, OpPos: pos, Op: syntax.EQ, RHS: value}
}

func do(x syntax.Expr) syntax.Stmt { return &syntax.ExprStmt{X: x} }

func pass(pos syntax.Position) syntax.Stmt {
	return &syntax.BranchStmt{Token: syntax.PASS, TokenPos: pos}
}
