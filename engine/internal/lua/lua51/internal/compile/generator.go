package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// The sizes of an instruction's fields.
const (
	maxRegisters = 250
	constantBit  = 1 << 8 // marks an operand as a constant, not a register
	maxOperand   = 1<<9 - 1
	maxWide      = 1<<18 - 1
	maxJump      = maxWide >> 1
)

type unit struct {
	name      string
	operators *Operators
	pace      func()
}

// A generator writes one function. Its registers are a stack: the locals in
// scope, then the values being computed.
type generator struct {
	*unit
	function  *function
	at        position // the statement being written
	line      int
	code      []uint32
	lines     []int
	notes     []lua.DbgCall
	constants pool[lua.LValue]
	names     pool[string] // the VM keeps the names of globals and fields apart
	upvalues  pool[*variable]
	inner     []*lua.FunctionProto
	locals    []*variable
	free      int // the first register not in use
	used      int
}

type pool[T comparable] struct {
	items []T
	index map[T]int
}

func (p *pool[T]) add(item T) int {
	i, found := p.index[item]
	if !found {
		if p.index == nil {
			p.index = map[T]int{}
		}
		i, p.items = len(p.items), append(p.items, item)
		p.index[item] = i
	}
	return i
}

// addShort adds an item only if an operand can then refer to it.
func (p *pool[T]) addShort(item T) (operand int, fits bool) {
	if _, found := p.index[item]; !found && len(p.items) >= constantBit {
		return 0, false
	}
	i := p.add(item)
	return i | constantBit, i < constantBit
}

func generate(f *function, u *unit) *generator {
	g := &generator{unit: u, function: f, at: f.start, line: max(1, f.start.line)}
	g.reserve(len(f.params))
	g.locals = slices.Clone(f.params)
	g.statements(f.body)
	g.line = f.lastLine
	g.emit(lua.OP_RETURN, 0, 1, 0)
	return g
}

func (g *generator) proto() *lua.FunctionProto {
	proto := protoWithNames(g.names.items)
	proto.SourceName = g.name
	proto.LineDefined, proto.LastLineDefined = g.function.start.line, g.function.lastLine
	proto.NumParameters, proto.NumUpvalues = uint8(len(g.function.params)), uint8(len(g.upvalues.items))
	proto.NumUsedRegisters = uint8(g.used + 1) // the VM's tail call drops the last one
	proto.IsVarArg = 0
	if g.function.variadic {
		proto.IsVarArg = lua.VarArgIsVarArg
	}
	proto.Code, proto.DbgSourcePositions, proto.DbgCalls = g.code, g.lines, g.notes
	proto.Constants, proto.FunctionPrototypes = g.constants.items, g.inner
	proto.DbgLocals, proto.DbgUpvalues = nil, nil
	for _, v := range g.function.params {
		proto.DbgLocals = append(proto.DbgLocals, &lua.DbgLocalInfo{Name: v.name, EndPc: len(g.code)})
	}
	for _, v := range g.upvalues.items {
		proto.DbgUpvalues = append(proto.DbgUpvalues, v.name)
	}
	return proto
}

// protoWithNames returns a proto whose private list of names is names. Only
// gopher-lua's compiler can fill that list, so it compiles "name = nil" for each.
func protoWithNames(names []string) *lua.FunctionProto {
	if len(names) == 0 {
		return &lua.FunctionProto{}
	}
	stub, value := make([]ast.Stmt, len(names)), []ast.Expr{&ast.NilExpr{}}
	for i, name := range names {
		stub[i] = &ast.AssignStmt{Lhs: []ast.Expr{&ast.IdentExpr{Value: name}}, Rhs: value}
	}
	proto, err := lua.Compile(stub, "")
	if err != nil {
		panic(err)
	}
	return proto
}

func (g *generator) word(word uint32) int {
	g.pace()
	g.code, g.lines = append(g.code, word), append(g.lines, g.line)
	return len(g.code) - 1
}

func (g *generator) emit(opcode, a, b, c int) int {
	return g.word(uint32(opcode<<26 | a<<18 | c<<9 | b))
}

func (g *generator) emitWide(opcode, a, wide int) int {
	if wide > maxWide {
		g.at.fail("split it, or keep the data in a JSON file", "a function has more than %d constants", maxWide)
	}
	return g.emit(opcode, a, wide, 0)
}

// annotate records, for error messages, the last instruction's callee and operands.
func (g *generator) annotate(callee string, operands ...string) {
	if callee == Unnamed && slices.Max(operands) == "" {
		return
	}
	pc := len(g.code) - 1
	g.notes = append(g.notes, lua.DbgCall{Name: callee, Pc: pc})
	for _, operand := range operands {
		g.notes = append(g.notes, lua.DbgCall{Name: operand, Pc: pc})
	}
}

// nameOf returns what a variable or field is called, and a description of it.
func (g *generator) nameOf(e expression) (name, description string) {
	kind := "field"
	switch e := e.(type) {
	case *global:
		kind, name = "global", e.name
	case *local:
		if kind, name = "local", e.name; e.owner != g.function {
			kind = "upvalue"
		}
	case *index:
		if name = stringOf(e.key); name == "" {
			name = Unnamed
		}
	default:
		return Unnamed, ""
	}
	return name, kind + " '" + name + "'"
}

func (g *generator) describe(e expression) string {
	_, description := g.nameOf(e)
	return description
}

func stringOf(e expression) string {
	if c, ok := e.(*constant); ok {
		text, _ := c.value.(lua.LString)
		return string(text)
	}
	return ""
}

func (g *generator) reserve(count int) int {
	first := g.free
	if g.free += count; g.free > maxRegisters {
		g.at.fail("use fewer locals or arguments, or a table", "function or expression needs more than %d registers", maxRegisters)
	}
	g.used = max(g.used, g.free)
	return first
}

// global bounds the pool of names, which takes quadratic time to hand to the VM.
func (g *generator) global(name string) int {
	i := g.names.add(name)
	if i >= limits.LuaGlobalNames {
		g.at.fail("keep them in a table", "a function names more than %d globals", limits.LuaGlobalNames)
	}
	return i
}

func (g *generator) upvalue(v *variable) int {
	i := g.upvalues.add(v)
	if i >= limits.LuaLocals {
		g.at.fail("keep some of them in a table", "a function uses more than %d outer variables", limits.LuaLocals)
	}
	return i
}

// jumpTo emits a jump, or a loop instruction that ends in one.
func (g *generator) jumpTo(opcode, a int, target *label) {
	pc := g.emit(opcode, a, 0, 0)
	if target.placed {
		g.aim(pc, target.pc)
	} else {
		target.waiting = append(target.waiting, pc)
	}
}

func (g *generator) jump(target *label) { g.jumpTo(lua.OP_JMP, 0, target) }

func (g *generator) place(l *label) *label {
	l.placed, l.pc = true, len(g.code)
	for _, pc := range l.waiting {
		g.aim(pc, l.pc)
	}
	return l
}

func (g *generator) aim(pc, target int) {
	distance := target - (pc + 1)
	if distance < -maxJump || distance > maxJump {
		g.at.fail("move part of it into a function", "control structure too long")
	}
	g.code[pc] |= uint32(distance + maxJump)
}
