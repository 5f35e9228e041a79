package pysrc

import (
	"fmt"

	"go.starlark.net/syntax"
)

// A Scope holds the variables of a function, or of the top level.
type Scope struct {
	// Boxed says, for each variable, whether something other than a statement of
	// its own function sets it: a try block, :=, del or nonlocal.
	Boxed map[string]bool

	parent    *Scope
	bindings  []string // one for each place that sets a variable, in order
	nonlocals []*syntax.Ident
}

func (p *parser) openScope() *Scope {
	p.scope = &Scope{parent: p.scope, Boxed: map[string]bool{}}
	return p.scope
}

// bind notes the variables that an assignment to target sets.
func (s *Scope) bind(target syntax.Expr) {
	EachName(target, func(id *syntax.Ident) {
		s.bindings = append(s.bindings, id.Name)
		if !s.Boxed[id.Name] {
			s.Boxed[id.Name] = false
		}
	})
}

// boxSince boxes the variables that were set after the first count bindings.
func (s *Scope) boxSince(count int) {
	for _, name := range s.bindings[count:] {
		s.Boxed[name] = true
	}
}

func (s *Scope) bindBoxed(target syntax.Expr) {
	count := len(s.bindings)
	s.bind(target)
	s.boxSince(count)
}

// EachName visits the variables in the target of an assignment, or in a parameter.
func EachName(target syntax.Expr, visit func(*syntax.Ident)) {
	var items []syntax.Expr
	switch x := target.(type) {
	case *syntax.Ident:
		visit(x)
	case *syntax.ParenExpr:
		EachName(x.X, visit)
	case *syntax.UnaryExpr:
		EachName(x.X, visit)
	case *syntax.BinaryExpr:
		if x.Op == syntax.EQ {
			EachName(x.X, visit)
		}
	case *syntax.TupleExpr:
		items = x.List
	case *syntax.ListExpr:
		items = x.List
	}
	for _, item := range items {
		EachName(item, visit)
	}
}

// settleNonlocals gives each nonlocal variable to the function that owns it.
func (p *parser) settleNonlocals() {
	for _, s := range p.withNonlocals {
		for _, id := range s.nonlocals {
			delete(s.Boxed, id.Name)
		}
	}
	for _, s := range p.withNonlocals {
		for _, id := range s.nonlocals {
			if owner := s.ownerOf(id.Name); owner != nil {
				owner.Boxed[id.Name] = true
			} else {
				s.Boxed[id.Name] = false // so that this is its only error
				p.file.Errors = append(p.file.Errors, Error{id.NamePos, fmt.Sprintf("no function around this one has a variable %s", id.Name), StoreAdvice})
			}
		}
	}
}

func (s *Scope) ownerOf(name string) *Scope {
	for outer := s.parent; outer != nil && outer.parent != nil; outer = outer.parent {
		if _, ok := outer.Boxed[name]; ok {
			return outer
		}
	}
	return nil
}
