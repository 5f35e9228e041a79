package lua51

import (
	"fmt"
	"maps"
	"strconv"
	"strings"
)

// The generated programs stay clear of the differences in docs/lua.md: numbers
// are small integers, lists have no holes, and nothing depends on pairs' order.

const languagePrelude = `local kept, L, R = {}, {3, 1, 2}, {x = 1, y = 2}
G1, G2, GA = 5, 7, nil
local meta = {}
local function object(n) return setmetatable({n = n % 101}, meta) end
local function n(v) return type(v) == "table" and v.n or type(v) == "number" and v or #v end
for i, event in ipairs{"add", "sub", "mul", "div", "mod", "pow", "concat"} do
meta["__" .. event] = function(a, b) out(event, a, b) return object(n(a) * i + n(b)) end
end
function meta.__unm(a) return object(-a.n) end
function meta.__eq(a, b) out("eq") return a.n % 3 == b.n % 3 and 1 end
function meta.__lt(a, b) out("lt") return a.n < b.n or nil end
function meta.__call(self, ...) return self.n, ... end
function meta.__index(self, key) return key == "get" and function(o, v) return o.n, v end or self.n end
function meta.__newindex(self, key, value) out("newindex", key, value) end
local function pass(...) return ... end
local function none() end
local function range(last) return function(_, i) i = (i or 0) + 1 if i <= last then return i, -i end end end
local n1, n2, s1, a1, a2, o1 = 1, 2, "ab", nil, false, object(4)
`

// A writer's variables are listed by kind: n for numbers, s strings, a anything,
// o objects, f functions and c coroutines.
type writer struct {
	dice
	variables         map[byte][]string
	names             *int
	nesting           int
	loop, dots, yield bool // what the current block may use
}

func languageProgram(d dice) string {
	w := writer{dice: d, names: new(int), dots: true, variables: map[byte][]string{
		'n': {"n1", "n2", "G1", "G2"}, 's': {"s1"}, 'a': {"a1", "a2", "GA"}, 'o': {"o1"}, 'f': {"pass", "none"},
	}}
	// Filler pushes the program's constants past what one operand can refer to.
	filler := ""
	if d.IntN(8) == 0 {
		filler = "local filler = {" + d.several(230, 300, ", ", func() string { return w.fresh("k") + " = 1" + strconv.Itoa(*w.names) }) + "}\n"
	}
	body := d.several(6, 14, "\n", w.statement)
	return languagePrelude + filler + body + `
out(n1, n2, s1, a1, a2, o1, G1, G2, GA, L, R)
for _, closure in ipairs(kept) do out(closure(), closure()) end
return "finished"`
}

func (w *writer) fresh(prefix string) string {
	*w.names++
	return prefix + "_" + strconv.Itoa(*w.names)
}

func (w *writer) variable(kind byte) string { return w.pick(w.variables[kind]...) }

func (w *writer) declare(kind byte, name string) {
	known := w.variables[kind]
	w.variables[kind] = append(known[:len(known):len(known)], name)
}

func (w writer) inner() *writer {
	w.variables = maps.Clone(w.variables)
	w.nesting++
	return &w
}

// expand fills a template. A capital is a variable, a small letter an expression.
func (w *writer) expand(depth int, templates ...string) string {
	return fill(w.pick(templates...), func(letter byte) string {
		switch letter {
		case 'N', 'S', 'A', 'O', 'F':
			return w.variable(letter | 0x20)
		case 'k':
			return strconv.Itoa(w.IntN(9))
		case 'l':
			return w.list(depth - 1)
		case 'v':
			return w.stored(w.pick("n", "s", "a")[0])
		case 'B':
			return w.inner().block()
		}
		return w.expression(letter, depth-1)
	})
}

func (w *writer) expression(kind byte, depth int) string {
	leaf := depth <= 0 || w.IntN(4) == 0
	switch {
	case kind == 'n' && leaf:
		return w.expand(0, "$N", "$N", "$N", "$k", "R.x", "R.y", "#L", "#$S")
	case kind == 'n':
		return w.expand(depth, "$n + $n", "$n - $n", "($n) * $k", "($n) % (1 + $k)", "($n) % -3", "- $n", "($n)", "2 ^ $k",
			"($c and $n or $n)", "select('#', pass($l))", "('0$k' + $n)", "math.floor(($n) / 2)", "$O.missing", "($O($l))", "($O:get($a))")
	case kind == 's' && leaf:
		return w.expand(0, "$S", "$S", `"x"`, `''`, `"1$k"`, "[[y]]")
	case kind == 's':
		return w.expand(depth, "$s .. $s", "$s .. ($n) % 50 .. $s", "($s):upper()", "($s):sub($n)", "($s)", "type(($a))", "($c and $s or $s)")
	case kind == 'o' && leaf:
		return w.variable('o')
	case kind == 'o':
		return w.expand(depth, "($o + $n)", "(($n) * $o)", "($o - $o)", "($o / '2')", "('3' % $o)", "($o ^ $k)", "(- $o)", "($s .. $o .. $s)", "object($n)")
	case kind == 'c':
		return w.expand(depth, "$n < $n", "$n >= $n", "$n == $n", "$s <= $s", "$s > $s", "($a) ~= ($a)", "$o == $o", "$o < $o", "$o >= $o",
			"not ($c)", "not $A", "$A", "($A or $c)", "(not $A and $c)", "($A and $A or $A)")
	case leaf:
		return w.expand(0, "$A", "$A", "$N", "$S", "nil", "true", "false", "$k", "R.z", w.dotsOr("nil"))
	}
	return w.expand(depth, "$c", "$a and $a", "$a or $a", "($a or $a) and $a", "$A and ($a or $a)", "not ($a)", "($n) % 101", "($s):sub(1, 9)",
		"$F($l)", "($F($l))", "({$l})[$k]", "($a)", "(function(...) return $A, ... end)($l)")
}

func (w *writer) dotsOr(other string) string {
	if w.dots {
		return w.pick("...", "(...)")
	}
	return other
}

func (w *writer) list(depth int) string {
	return w.several(0, 3, ", ", func() string { return w.expression('a', depth) })
}

// stored is a value for a variable, which loops must not be able to grow.
func (w *writer) stored(kind byte) string {
	switch kind {
	case 'n':
		return w.expand(3, "$N", "$N", "$k", "($n) % 101", "($n) % 101", "$c and $N or $N")
	case 's':
		return w.expand(3, "$S", "($s):sub(1, 9)")
	}
	return w.expression(kind, 3)
}

func (w *writer) block() string {
	body := w.several(1, 4, "\n", w.statement)
	if w.loop && w.IntN(4) == 0 {
		body += w.expand(2, "\nif $c then break end")
	}
	return "\n" + body + "\n"
}

func (w *writer) statement() string {
	simple := []func() string{w.assignment, w.assignment, w.declaration, w.declaration, w.effect, w.effect}
	if w.nesting < 3 {
		simple = append(simple, w.branching, w.looping, w.function, w.protected, w.coroutine)
	}
	return simple[w.IntN(len(simple))]() + ";"
}

func (w *writer) assignment() string {
	var targets, values []string
	for range 1 + w.IntN(3) {
		kind := w.pick("n", "n", "s", "a", "a", "o")[0]
		target := w.variable(kind)
		if kind == 'n' && w.IntN(3) == 0 {
			target = w.expand(0, "R.x", "R.y", "L[1]", "R[$N]", "$O.field", "$O[$N]")
		}
		targets, values = append(targets, target), append(values, w.stored(kind))
	}
	if w.IntN(3) == 0 {
		targets = append(targets, w.variable('a'), w.pick("R.z", "GA"))
	}
	if w.IntN(3) == 0 {
		values = append(values, w.several(1, 3, ", ", func() string { return w.stored('a') }))
	}
	return strings.Join(targets, ", ") + " = " + strings.Join(values, ", ")
}

func (w *writer) declaration() string {
	kind := w.pick("n", "n", "s", "a", "o")[0]
	name, value := w.fresh(string(kind)), w.stored(kind)
	if shadowed := w.variable(kind); w.IntN(4) == 0 {
		name = shadowed
	}
	if w.IntN(3) > 0 {
		w.declare(kind, name)
		return "local " + name + " = " + value
	}
	second, third, rest := w.fresh("a"), w.fresh("a"), w.expand(3, "", ", $a", ", $a, $a, $a")
	w.declare(kind, name)
	w.declare('a', second)
	w.declare('a', third)
	return fmt.Sprintf("local %s, %s, %s = %s%s", name, second, third, value, rest)
}

func (w *writer) effect() string {
	if w.yield && w.IntN(2) == 0 {
		return w.expand(3, "out(coroutine.yield($l))", "$A, $A = coroutine.yield($l)", "coroutine.yield()")
	}
	counter := w.variable('n')
	return w.expand(3, "out($l)", "out($n, $s, $c)", "out($N, $N, $A, $S, $o)", "out({$a, x = $a, [-1] = $a; $l})", "$F($l)",
		"out({"+strings.Repeat("$k, ", 48+w.IntN(4))+"x = $a, $l})",
		"if #L < 9 then table.insert(L, ($n) % 7) end", "if #L > 1 then out(table.remove(L)) end", "out(unpack(L))",
		"do local function new(...) return {x = $a, y = $a, z = $N} end local p, q = new(), new() p.w, q.x, q[1] = $a, $a, $k p.y = $a out(p, q, new()) end",
		"if #kept < 40 then kept[#kept + 1] = function() "+counter+" = ("+counter+" + 1) % 101 return $N, $A, "+counter+" end end",
		"if #kept > 0 then out(kept[#kept]()) end")
}

func (w *writer) branching() string {
	return w.expand(3, "if $c then$Bend", "if $a then$Belse$Bend", "if $c then$Belseif $a then$Belse$Bend", "do$Bend")
}

func (w *writer) looping() string {
	body, counter := w.inner(), w.fresh("i")
	body.loop = true
	switch w.IntN(5) {
	case 0:
		return fmt.Sprintf("local %[1]s = 0 while %[1]s < 3 and (%s) do %[1]s = %[1]s + 1%[3]send", counter, w.expand(3, "$c", "true"), body.block())
	case 1:
		text := body.block()
		return fmt.Sprintf("local %[1]s = 0 repeat %[1]s = %[1]s + 1%[2]suntil %[1]s > 2 or %[3]s", counter, text, body.expand(3, "$c"))
	case 2:
		body.declare('n', counter)
		return "for " + counter + w.expand(2, " = 1, 3", " = 3, 1, -1", " = ($n) % 3, 4, 2", " = '1', ($n) % 4") + " do" + body.block() + "end"
	}
	item := w.fresh("a")
	body.declare('n', counter)
	body.declare('a', item)
	return "for " + counter + ", " + item + w.expand(2, " in ipairs{$k, $N, $S}", " in range(3)", " in range(3), nil, 1", " in next, {$N}") + " do" + body.block() + "end"
}

// body writes a function's parameters and statements, up to its "end".
func (w *writer) body(yields bool) string {
	f := w.inner()
	f.loop, f.yield, f.dots = false, yields, w.IntN(2) == 0
	params := w.several(0, 3, ", ", func() string {
		name := f.fresh("a")
		f.declare('a', name)
		return name
	})
	if f.dots {
		params = strings.TrimPrefix(params+", ...", ", ")
	}
	return "(" + params + ")" + f.block() + f.expand(3, "", "return $l", "return $F($l)", "return $A", "return $O($l)")
}

func (w *writer) function() string {
	name, body := w.fresh("f"), w.body(false)
	text := w.pick("local function "+name, "function "+name, "local "+name+" = function") + body + " end"
	if w.nesting == 0 || w.IntN(2) == 0 {
		w.declare('f', name)
	}
	return text + "\nout(" + name + w.expand(3, "($l))")
}

func (w *writer) failing(yields bool) string {
	f := w.inner()
	f.loop, f.yield, f.dots = false, yields, false
	return "function()" + f.block() + f.expand(2, "error($s)", "error($s, 0)", "error({$l})", "error()", "assert($A, $s)", "return $A.x.y.z", "$A.x = 1",
		"return $A + $N", "return $N * $A", "return -$A", "return $N .. $A .. $S", "return #$A", "return $A < $N", "return R <= L", "$A()", "return $N:method()",
		"R.z.deep()", "R.none()", "R[nil] = 1", "for i = 1, $A do break end", "for k in pairs($N) do end", "return ('x'):rep()", "return $l",
		"local function blame() error('blamed', 2) end\nblame()") + "\nend"
}

func (w *writer) protected() string {
	if w.IntN(2) == 0 {
		return "out(pcall(" + w.failing(false) + "))"
	}
	return "out(xpcall(" + w.failing(false) + w.expand(2, ", function(e) out(e, $N) return $A, 1 end))")
}

func (w *writer) coroutine() string {
	name, body := w.fresh("co"), "function"+w.body(true)+" end"
	if w.IntN(4) == 0 {
		return "local " + name + " = coroutine.wrap(" + body + ")\nout(" + name + w.expand(2, "($l))")
	}
	if w.IntN(3) == 0 {
		body = w.failing(true)
	}
	return "local " + name + " = coroutine.create(" + body + ")\n" + w.several(1, 4, "\n", func() string {
		return w.expand(2, "out(coroutine.resume("+name+", $a))", "out(coroutine.resume("+name+"))") + " out(coroutine.status(" + name + "), " + w.variable('n') + ")"
	})
}
