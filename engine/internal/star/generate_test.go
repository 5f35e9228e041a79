package star

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A generator writes functions that mean the same in Python and here, from a grammar.
// Every operand may note itself in a log, so the order of evaluation shows too.
type generator struct{ *rand.Rand }

const generatedPrelude = `
def show(v):
    if isinstance(v, dict):
        return "{" + ",".join(f"{k}:{show(x)}" for k, x in v.items()) + "}"
    if isinstance(v, set):
        return "set" + show(sorted(v))
    if isinstance(v, (list, tuple)):
        return ("[%s]" if isinstance(v, list) else "(%s)") % ",".join(map(show, v))
    return str(v)

def gather(*args, k=0, **more):
    return [*args, k, len(more)]

class Mine(LookupError):
    pass

def run(fn):
    log = []
    def note(v):
        log.append(show(v))
        return v
    try:
        note(fn(note))
    except Exception as e:
        note(type(e).__name__)
    return " ".join(log)
`

// rules gives the forms of each symbol, which is written $X. The first two never nest.
var rules = map[byte][]string{
	'V': {"a", "b", "c"},
	'K': {`"p"`, `"q"`, `"z"`},
	'E': {"KeyError", "ValueError", "IndexError", "ZeroDivisionError", "LookupError", "Mine", "AssertionError", "TypeError", "StopIteration"},
	'N': {"0", "1", "2", "3", "-1", "-2", "7", "1_0", "0x0b"},
	'O': {"<", "<=", "==", "!=", ">", ">="},
	'I': {
		"$V", "$N", "note($I)", "($I + $I)", "($I - $I)", "($I * $I % 50)", "($I // $I)", "($I % $I)", "($I % 5) ** 2", "-2 ** ($I % 3)",
		"xs[$I]", "d[$K]", "d.get($K, $I)", "len($L)", "len($S)", "int($S)", "($V := $I)", "($I if $B else $I)", "($I or $I)", "($I and $I)",
		"sum($G)", "max($G, default=$N)", "min([*$L])", "next($G)", "next($G, $I)", "next($G, 9)", "min($G)", "len(set($G))", "(lambda n, m=$N: n + m + $V)($I)", "(($I < $I) + $I)",
		"len({$I, $I, *$L})", "xs.pop()", "xs.index($I)",
	},
	'B': {
		"$V $O $N", "$V in xs", "$I $O $I $O $I", "$I $O $I $O $I $O $I", "not $B", "($B and $B)", "($B or $B)", "d.get($K) is None", "xs is not ys",
		"any(note(n) > $N for n in $Q)", "all(note(n) for n in $Q)", "$I not in $L", "$I in $G", "isinstance($A, (str, list))", "$I in {$N, $N}",
	},
	'S': {
		`"12"`, `s`, `f"{$F}"`, `f"{$F:>4}|{$F:+03d}"`, `f"{$F / 4:.2f}"`, `f"{$V=} {{{$V!r}}}"`, `f"{$V:{$V % 4 + 1}}"`, `("a" 'b' f"{$F}")`, `"\d"`,
		`"%3d" % ($I)`, `"{:<3}".format($I)`, `"-".join(c for c in s)`, `($S)[::-1]`, `str($I)`,
	},
	'F': {"$V", "note($V)", "d['p']", "xs[$N]", "($V if $V != 1 else $N)"}, // Python 3.11 has no " in a field
	'P': {"n", "n * $N", "note(n)", "n + $V", "6 // n", "(c := n)"},
	'G': {"($P for n in $Q)", "($P for n in $Q if n % 2)", "(n * m for n in $Q if n for m in range(n % 3))", "(n - m for n, m in enumerate($Q))"},
	'Q': {"[1, 0, 2]", "xs[:]", "range($V % 4)", "list(d.values())", "[$V, $N]"}, // Python has no := here
	'L': {
		"xs[:4]", "[$V, $N]", "[$I, *$L, $I]", "list($G)", "[$P for n in $Q]", "[n for n, *m in [(1, 2), ($V,)]]", "sorted({n % 3 for n in $Q})",
		"($L)[$I:$I]", "gather(*$L, $I, *$L, k=$I, **{'j': 1})", "list({**d, $K: $I}.values())", "[ord(c) for c in s]",
	},
	'A': {"$I", "$L", "$S", "$B", "(*$L, $I)", "{$K: $I, **d}", "{n for n in $Q}"},
	's': {
		"note($A)", "$V = $I", "$V += $I", "$V = $V = $I", "a, b = b, $I", "$V, *ys = $L", "*ys, $V, $V = $L", "a, (b, *ys) = $I, $L", "$V = $V % 4; $V **= 2",
		"xs = $L", "ys = xs", "xs[$I] = $I", "xs[$I:$I] = $L", "xs[::2] = $L", "del xs[$I]", "del xs[$I:]", "del d[$K]", "d[$K] = $I", "d[$K] += $I",
		"xs.append($I)", "t = $I; note(t + $I)", "for u in $Q: note(u)", "s = ($S)[:6]", "$V: int = $I", "assert $B", "assert $B, note($I)", "if $B: raise $E($I)", "if $B: raise $E", "if $B: return $A",
	},
}

func (g generator) expand(text string, depth int) string {
	before, rest, found := strings.Cut(text, "$")
	if !found {
		return text
	}
	forms := rules[rest[0]]
	if depth <= 0 && strings.Contains("IBSLA", rest[:1]) {
		forms = forms[:2]
	}
	form := forms[g.IntN(len(forms))]
	return before + g.expand(form, depth-1-g.IntN(2)) + g.expand(rest[1:], depth)
}

// A place says which statements may stand somewhere.
type place struct {
	depth           int
	inLoop, handles bool
}

func (g generator) block(at place) string {
	var lines []string
	for range 1 + g.IntN(3) {
		lines = append(lines, g.statement(at))
	}
	return "\n    " + strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n    ")
}

func (g generator) statement(at place) string {
	line := func(text string) string { return g.expand(text, 3) }
	maybe := func(word string, at place) string {
		if g.IntN(2) == 0 {
			return ""
		}
		return "\n" + word + ":" + g.block(at)
	}
	inner := place{at.depth + 1, at.inLoop, at.handles}
	looping := place{at.depth + 1, true, at.handles}
	switch choice := g.IntN(14); {
	case choice == 0 && at.inLoop:
		return line("if $B: break")
	case choice == 1 && at.inLoop:
		return line("if $B: continue")
	case choice == 2 && at.handles:
		return line("if $B: raise")
	case at.depth >= 3 || choice < 7:
		return line("$s")
	case choice == 7:
		return line("if $B:") + g.block(inner) + maybe(line("elif $B"), inner) + maybe("else", inner)
	case choice == 8:
		return line("for $V in $Q:") + g.block(looping) + maybe("else", inner)
	case choice == 9:
		return "while (fuel := fuel - 1) > 0:" + g.block(looping) + maybe("else", inner)
	case choice == 10:
		return "def inner():\n    nonlocal a, b, c, s, xs, ys, fuel" + strings.ReplaceAll(g.block(place{depth: at.depth + 1}), ": int =", " =") + "\nnote(inner())"
	case choice == 11:
		return "try:" + g.block(inner) + "\nfinally:" + g.block(place{at.depth + 1, at.inLoop, false})
	}
	handling := place{at.depth + 1, at.inLoop, true}
	return "try:" + g.block(inner) +
		line("\nexcept ($E, $E) as e:\n    note(type(e).__name__)") + g.block(handling) +
		maybe("except Exception", handling) + maybe("else", inner) + maybe("finally", place{at.depth + 1, at.inLoop, false})
}

func (g generator) function(name string) string {
	return fmt.Sprintf("def %s(note):\n    a, b, c, s, fuel = 1, 2, 5, \"7\", 6\n    xs, ys, d = [3, 0, 4], [], {\"p\": 1, \"q\": 2}%s%s\n    return a, b, c, s, xs, ys, d\n",
		name, g.block(place{}), g.block(place{}))
}
