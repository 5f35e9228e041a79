package compile

import lua "github.com/yuin/gopher-lua"

// all is the count of values that means "as many as there are".
const all = -1

func (g *generator) localRegister(e expression) (int, bool) {
	if l, ok := e.(*local); ok && l.owner == g.function {
		return l.register, true
	}
	return 0, false
}

// register returns a register that holds e: a local's own, or a new one.
func (g *generator) register(e expression) int {
	if register, own := g.localRegister(e); own {
		return register
	}
	return g.push(e)
}

// operand is register for an instruction that also takes constants.
func (g *generator) operand(e expression) int {
	if c, ok := e.(*constant); ok {
		if operand, fits := g.constants.addShort(c.value); fits {
			return operand
		}
	}
	return g.register(e)
}

func (g *generator) key(e expression) (operand int, named bool) {
	if name := stringOf(e); name != "" {
		if operand, fits := g.names.addShort(name); fits {
			return operand, true
		}
	}
	return g.operand(e), false
}

// push computes e into the first free register, which it takes.
func (g *generator) push(e expression) int {
	target := g.free
	switch e := e.(type) {
	case *single:
		g.push(e.inner)
	case *call, *varargs:
		g.pushMultiple(e, 1)
	case *operation:
		g.operate(e, 1)
	case *constructor:
		g.constructor(e)
	case *logical:
		end := &label{}
		g.test(g.push(e.left), e.or, end)
		g.free = target
		g.push(e.right)
		g.place(end)
	default:
		g.into(target, e)
		g.reserve(1)
	}
	return target
}

// into computes e and only then writes the target, which e may therefore read.
func (g *generator) into(target int, e expression) {
	defer func(free int) { g.free = free }(g.free)
	switch e := e.(type) {
	case *constant:
		g.emitWide(lua.OP_LOADK, target, g.constants.add(e.value))
	case *local:
		if e.owner == g.function {
			g.emit(lua.OP_MOVE, target, e.register, 0)
		} else {
			g.emit(lua.OP_GETUPVAL, target, g.upvalue(e.variable), 0)
		}
	case *global:
		g.line = e.line
		g.emitWide(lua.OP_GETGLOBAL, target, g.global(e.name))
	case *index:
		g.index(target, e)
	case *arithmetic:
		g.arithmetic(target, e)
	case *negation:
		g.emit(lua.OP_NOT, target, g.register(e.operand), 0)
	case *comparison:
		holds := &label{}
		g.compare(e, true, holds)
		g.emit(lua.OP_LOADBOOL, target, 0, 1)
		g.place(holds)
		g.emit(lua.OP_LOADBOOL, target, 1, 0)
	case *function:
		g.closure(target, e)
	default:
		g.emit(lua.OP_MOVE, target, g.push(e), 0)
	}
}

func (g *generator) index(target int, e *index) {
	table, opcode := g.register(e.table), lua.OP_GETTABLE
	key, named := g.key(e.key)
	if named {
		opcode = lua.OP_GETTABLEKS
	}
	g.line = e.line
	g.emit(opcode, target, table, key)
	g.annotate(Unnamed, g.describe(e.table))
}

func (g *generator) arithmetic(target int, e *arithmetic) {
	var left, right int
	if e.right == nil {
		left = g.register(e.left)
	} else {
		left, right = g.operand(e.left), g.operand(e.right)
	}
	g.line = e.line
	g.emit(e.opcode, target, left, right)
	g.annotate(Unnamed, g.describe(e.left), g.describe(e.right))
}

func (g *generator) closure(target int, f *function) {
	inner := generate(f, g.unit)
	g.inner = append(g.inner, inner.proto())
	g.emitWide(lua.OP_CLOSURE, target, len(g.inner)-1)
	for _, v := range inner.upvalues.items {
		g.into(0, &local{v}) // the VM reads these as the closure's list of upvalues
	}
}

// branch jumps to target if e's truth is when, and otherwise goes on.
func (g *generator) branch(e expression, when bool, target *label) {
	defer func(free int) { g.free = free }(g.free)
	switch e := e.(type) {
	case *constant:
		if lua.LVAsBool(e.value) == when {
			g.jump(target)
		}
	case *negation:
		g.branch(e.operand, !when, target)
	case *comparison:
		g.compare(e, when, target)
	case *logical:
		settled := target
		if e.or != when {
			settled = &label{}
			defer g.place(settled)
		}
		g.branch(e.left, e.or, settled)
		g.branch(e.right, when, target)
	default:
		g.test(g.register(e), when, target)
	}
}

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (g *generator) test(register int, when bool, target *label) {
	g.emit(lua.OP_TEST, register, 0, flag(when))
	g.jump(target)
}

func (g *generator) compare(e *comparison, when bool, target *label) {
	left, right := g.operand(e.left), g.operand(e.right)
	if e.symbol[0] == '>' {
		left, right = right, left
	}
	g.line = e.line
	switch e.symbol {
	case "<", ">":
		g.emit(lua.OP_LT, flag(when), left, right)
	case "<=", ">=":
		g.emit(lua.OP_LE, flag(when), left, right)
	default:
		g.emit(lua.OP_EQ, flag(when == (e.symbol == "==")), left, right)
	}
	g.jump(target)
}

// pushAll pushes a list and returns its count of values, which may be all.
func (g *generator) pushAll(list []expression) int {
	for i, e := range list {
		if i == len(list)-1 && isMultiple(e) {
			g.pushMultiple(e, all)
			return all
		}
		g.push(e)
	}
	return len(list)
}

// pushExactly pushes a list, cut or padded with nils to count values.
func (g *generator) pushExactly(list []expression, count int) {
	end := g.free + count
	for i, e := range list {
		if i == len(list)-1 && isMultiple(e) && g.free < end {
			g.pushMultiple(e, end-g.free)
		} else {
			g.push(e)
		}
	}
	if g.free < end {
		g.emit(lua.OP_LOADNIL, g.reserve(end-g.free), end-1, 0)
	}
	g.free = end
}

func (g *generator) pushMultiple(e expression, count int) {
	if c, isCall := e.(*call); isCall {
		g.call(c, lua.OP_CALL, count)
	} else {
		g.emit(lua.OP_VARARG, g.reserve(max(count, 1)), count+1, 0)
	}
}

// call leaves its results from the register that it returns up.
func (g *generator) call(c *call, opcode, results int) int {
	base := g.free
	name, description := g.nameOf(c.callee)
	if c.method == "" {
		g.push(c.callee)
	} else {
		g.lookUpMethod(c, description)
		name, description = c.method, "method '"+c.method+"'"
	}
	size := 0 // which tells the VM to take all up to the top
	if g.pushAll(c.args) != all {
		size = g.free - base
	}
	g.line = c.line
	g.emit(opcode, base, size, results+1)
	g.annotate(name, description)
	g.free = base
	return g.reserve(max(results, 0))
}

func (g *generator) lookUpMethod(c *call, receiverDescription string) {
	base := g.free
	receiver := g.register(c.callee)
	name, fits := g.names.addShort(c.method)
	if !fits {
		name = g.push(&constant{lua.LString(c.method)})
	}
	g.line, g.free = c.line, base
	g.emit(lua.OP_SELF, g.reserve(2), receiver, name)
	g.annotate(Unnamed, receiverDescription)
}

func (g *generator) operate(o *operation, results int) {
	base := g.free
	// The first operand comes before the function, so that a long chain such as
	// a | b | c reuses its registers.
	if inner, chained := o.operands[0].(*operation); chained {
		g.push(inner)
		g.emit(lua.OP_MOVE, g.reserve(1), base, 0)
		g.into(base, &constant{g.operators[o.operator]})
	} else {
		g.push(&constant{g.operators[o.operator]})
		g.push(o.operands[0])
	}
	descriptions := []string{g.describe(o.operands[0])}
	for _, operand := range o.operands[1:] {
		g.push(operand)
		descriptions = append(descriptions, g.describe(operand))
	}
	g.line = o.line
	g.emit(lua.OP_CALL, base, len(o.operands)+1, results+1)
	g.annotate(Unnamed, descriptions...)
	g.free = base + results
}
