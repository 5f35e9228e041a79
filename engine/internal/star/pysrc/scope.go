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
	guarded   []guarded
	loops     int // how many are around the statement being parsed
}

// A guarded is code that becomes a function of its own, as a try block does.
type guarded struct {
	firstToken, endToken     int
	firstBinding, endBinding int
	repeats                  bool
}

// startGuard notes where guarded code starts.
func (p *parser) startGuard() guarded {
	return guarded{firstToken: p.index, firstBinding: len(p.scope.bindings), repeats: p.scope.loops > 0}
}

func (p *parser) endGuard(g guarded) {
	g.endToken, g.endBinding = p.index, len(p.scope.bindings)
	p.scope.guarded = append(p.scope.guarded, g)
}

// boxGuarded boxes what guarded code sets, in a scope that has just ended. A
// variable that nothing else mentions is left to that code, which is quicker.
func (p *parser) boxGuarded(firstToken int, params []syntax.Expr) {
	s := p.scope
	if s.guarded == nil {
		return
	}
	first, last := map[string]int{}, map[string]int{}
	EachName(&syntax.TupleExpr{List: params}, func(id *syntax.Ident) { first[id.Name] = -1 })
	for i := firstToken; i < p.index; i++ {
		if t := p.tokens[i]; t.kind == name {
			if _, seen := first[t.text]; !seen {
				first[t.text] = i
			}
			last[t.text] = i
		}
	}
	for _, g := range s.guarded {
		for _, name := range s.bindings[g.firstBinding:g.endBinding] {
			if s.parent == nil || g.repeats || first[name] < g.firstToken || last[name] >= g.endToken {
				s.Boxed[name] = true
			}
		}
	}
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

func (s *Scope) bindBoxed(target syntax.Expr) {
	EachName(target, func(id *syntax.Ident) { s.Boxed[id.Name] = true })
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
