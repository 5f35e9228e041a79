package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

func (g *generator) statements(body []statement) {
	for _, s := range body {
		g.at, g.line = s.position, s.line
		s.action.generate(g)
		g.free = len(g.locals)
	}
}

func (g *generator) block(body []statement) {
	outside := len(g.locals)
	g.statements(body)
	g.leave(outside)
}

// leave ends the scope of all locals but the first few.
func (g *generator) leave(keep int) {
	g.closeFrom(keep)
	g.locals, g.free = g.locals[:keep], keep
}

// closeFrom gives closures their own copies of the locals from a register up.
func (g *generator) closeFrom(first int) {
	if g.capturesFrom(first) {
		g.emit(lua.OP_CLOSE, first, 0, 0)
	}
}

func (g *generator) capturesFrom(first int) bool {
	return slices.ContainsFunc(g.locals[first:], func(v *variable) bool { return v.captured })
}

func (s *scope) generate(g *generator) { g.block(s.body) }
func (l *label) generate(g *generator) { g.place(l) }
func (c *call) generate(g *generator)  { g.call(c, lua.OP_CALL, 0) }

func (j *jump) generate(g *generator) {
	g.closeFrom(j.target.locals)
	g.jump(j.target)
}

func (d *declaration) generate(g *generator) {
	g.pushExactly(d.values, len(d.variables))
	g.locals = append(g.locals, d.variables...)
}

func (c *conditional) generate(g *generator) {
	end := &label{}
	for i, b := range c.branches {
		next := &label{}
		g.branch(b.condition, false, next)
		g.block(b.body)
		if i < len(c.branches)-1 || len(c.otherwise) > 0 {
			g.jump(end)
		}
		g.place(next)
	}
	g.block(c.otherwise)
	g.place(end)
}

func (loop *whileLoop) generate(g *generator) {
	top := g.place(&label{})
	g.branch(loop.condition, false, loop.exit)
	g.block(loop.body)
	g.jump(top)
	g.place(loop.exit)
}

func (loop *repeatLoop) generate(g *generator) {
	top, outside := g.place(&label{}), len(g.locals)
	g.statements(loop.body)
	if g.capturesFrom(outside) {
		done := &label{}
		g.branch(loop.condition, true, done)
		g.closeFrom(outside)
		g.jump(top)
		g.place(done)
	} else {
		g.branch(loop.condition, false, top)
	}
	g.leave(outside)
	g.place(loop.exit)
}

func (loop *forLoop) generate(g *generator) {
	const hidden = 3
	base, line, step := g.free, g.line, &label{}
	if loop.numeric {
		g.pushBounds(loop.values)
		g.jumpTo(lua.OP_FORPREP, base, step)
	} else {
		g.pushExactly(loop.values, hidden)
		g.jump(step)
	}
	named := len(loop.variables) - hidden
	g.reserve(named)
	g.locals = append(g.locals, loop.variables...)
	top := g.place(&label{})
	g.statements(loop.body)
	g.leave(base)
	g.place(step)
	if g.line = line; loop.numeric {
		g.jumpTo(lua.OP_FORLOOP, base, top)
	} else {
		g.emit(lua.OP_TFORLOOP, base, 0, named)
		g.jump(top)
	}
	g.place(loop.exit)
}

func (g *generator) pushBounds(bounds []expression) {
	mayBeText := func(e expression) bool {
		_, isNumber := numberOf(e)
		return !isNumber
	}
	if slices.ContainsFunc(bounds, mayBeText) {
		g.operate(&operation{ForBounds, bounds, g.line}, len(bounds))
	} else {
		g.pushExactly(bounds, len(bounds))
	}
}

func (r *result) generate(g *generator) {
	if len(r.values) == 1 {
		if c, isCall := r.values[0].(*call); isCall {
			g.emit(lua.OP_RETURN, g.call(c, lua.OP_TAILCALL, all), 0, 0)
			return
		}
		if !isMultiple(r.values[0]) {
			g.emit(lua.OP_RETURN, g.register(r.values[0]), 2, 0)
			return
		}
	}
	first := g.free
	g.emit(lua.OP_RETURN, first, g.pushAll(r.values)+1, 0)
}

// A slot is the target of an assignment, with its table and key computed.
type slot struct {
	target     expression
	table, key int
	named      bool // the key is in the pool of names
}

// generate computes every table, key and value before it stores any.
func (a *assignment) generate(g *generator) {
	slots := make([]slot, len(a.targets))
	for i, target := range a.targets {
		slots[i] = g.prepare(target, a.targets[i+1:])
	}
	if len(slots) == 1 && len(a.values) == 1 {
		g.assign(slots[0], a.values[0])
		return
	}
	first := g.free
	g.pushExactly(a.values, len(slots))
	for i, s := range slices.Backward(slots) {
		g.store(s, first+i)
	}
}

// prepare copies a local table or key if one of the later targets, which are
// stored first, would change it.
func (g *generator) prepare(target expression, later []expression) slot {
	s := slot{target: target}
	if target, ok := target.(*index); ok {
		if assigns(later, target.table) {
			s.table = g.push(target.table)
		} else {
			s.table = g.register(target.table)
		}
		if assigns(later, target.key) {
			s.key = g.push(target.key)
		} else {
			s.key, s.named = g.key(target.key)
		}
	}
	return s
}

func assigns(targets []expression, e expression) bool {
	read, isLocal := e.(*local)
	return isLocal && slices.ContainsFunc(targets, func(target expression) bool {
		written, ok := target.(*local)
		return ok && written.variable == read.variable
	})
}

func (g *generator) assign(s slot, value expression) {
	if register, own := g.localRegister(s.target); own {
		g.into(register, value)
	} else if _, isIndex := s.target.(*index); isIndex {
		g.store(s, g.operand(value))
	} else {
		g.store(s, g.register(value))
	}
}

func (g *generator) store(s slot, value int) {
	switch target := s.target.(type) {
	case *global:
		g.line = target.line
		g.emitWide(lua.OP_SETGLOBAL, value, g.global(target.name))
	case *local:
		if target.owner == g.function {
			g.emit(lua.OP_MOVE, target.register, value, 0)
		} else {
			g.emit(lua.OP_SETUPVAL, value, g.upvalue(target.variable), 0)
		}
	case *index:
		g.line = target.line
		g.guardStore(s, target.key)
		g.setField(s, value)
		g.annotate(Unnamed, g.describe(target.table))
	}
}

func (g *generator) setField(s slot, value int) {
	if s.named {
		g.emit(lua.OP_SETTABLEKS, s.table, s.key, value)
	} else {
		g.emit(lua.OP_SETTABLE, s.table, s.key, value)
	}
}
