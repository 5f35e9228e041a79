package compile

import lua "github.com/yuin/gopher-lua"

// The syntax tree, with every name already resolved.

type variable struct {
	name     string
	owner    *function
	register int
	captured bool // an inner function uses it
	constant bool
	counts   bool // it is a for loop's, which starts small and takes small steps
}

type function struct {
	start    position
	lastLine int
	params   []*variable
	variadic bool
	body     []statement
}

type expression interface{ isExpression() }

type (
	constant struct{ value lua.LValue }
	varargs  struct{}
	local    struct{ *variable }
	global   struct {
		name    string
		line    int
		mention int // its index in the chunk's Globals
	}
	index struct {
		table, key expression
		line       int
	}
	call struct {
		callee expression // the receiver, if there is a method
		method string
		args   []expression
		line   int
	}
	// operation is an operator that compiles to a call.
	operation struct {
		operator Operator
		operands []expression
		line     int
	}
	// arithmetic is an operator that is one instruction. A unary one has no right.
	arithmetic struct {
		opcode      int
		left, right expression
		line        int
	}
	comparison struct {
		symbol      string
		left, right expression
		line        int
	}
	logical struct {
		or          bool
		left, right expression
	}
	negation struct{ operand expression }
	// single is a call or "..." in parentheses, which cut it to one value.
	single      struct{ inner expression }
	constructor struct{ fields []field }
	field       struct {
		key, value expression // no key for a list item
		line       int
	}
)

func (*constant) isExpression()    {}
func (*varargs) isExpression()     {}
func (*local) isExpression()       {}
func (*global) isExpression()      {}
func (*index) isExpression()       {}
func (*call) isExpression()        {}
func (*operation) isExpression()   {}
func (*arithmetic) isExpression()  {}
func (*comparison) isExpression()  {}
func (*logical) isExpression()     {}
func (*negation) isExpression()    {}
func (*single) isExpression()      {}
func (*constructor) isExpression() {}
func (*function) isExpression()    {}

// isMultiple reports whether e gives any number of values at the end of a list.
func isMultiple(e expression) bool {
	switch e.(type) {
	case *call, *varargs:
		return true
	}
	return false
}

type statement struct {
	position
	action action
}

type action interface{ generate(g *generator) }

type (
	declaration struct {
		variables []*variable
		values    []expression
	}
	assignment  struct{ targets, values []expression }
	scope       struct{ body []statement }
	conditional struct {
		branches  []branch
		otherwise []statement
	}
	branch struct {
		condition expression
		body      []statement
	}
	whileLoop struct {
		branch
		exit *label
	}
	repeatLoop struct {
		branch
		exit *label
	}
	forLoop struct {
		numeric   bool
		variables []*variable // three hidden ones, then the named ones
		values    []expression
		body      []statement
		exit      *label
	}
	result struct{ values []expression }
	jump   struct {
		at     position
		name   string
		locals int // how many are in scope
		target *label
	}
	label struct {
		name    string
		locals  int // how many are in scope
		placed  bool
		pc      int
		waiting []int // jumps emitted before it was placed
	}
)
