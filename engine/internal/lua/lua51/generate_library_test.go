package lua51

import (
	"strconv"
	"strings"
)

// libraryProgram is a series of library calls, some of them wrong. Each names its line.
func libraryProgram(d dice) string {
	line := 1
	return "local function try(line, f) out(line, pcall(f)) end\n" + d.several(30, 30, "\n", func() string {
		line++
		return "try(" + strconv.Itoa(line) + ", function() " + fill(d.pick(libraryCalls()...), d.argument) + " end)"
	}) + "\nreturn 'finished'"
}

func libraryCalls() []string {
	return []string{
		"out(string.find($s, $p))", "out(($s):find($p, $i))", "out(($s):find($s, $i, true))",
		"out(($s):match($p))", "out(string.match($s, $p, $i))",
		"for a, b in ($s):gmatch($p) do out(a, b) end",
		"out(($s):gsub($p, $r))", "out(($s):gsub($p, $r, $i))", "out(($s):gsub($p, {a = 'A', b = false, ['1'] = 2, c = {}}))",
		"out(($s):gsub($p, function(...) out(...) return $v end))",
		"out(($s):sub($i, $i), ($s):sub($i))", "out(($s):byte())", "out(($s):byte($i, $i))", "out(($s):byte($i))",
		"out(($s):upper(), ($s):lower(), ($s):reverse(), ($s):len(), ($s):rep($i))", "out(string.char($i, 200))",
		"out(string.upper($v), string.rep($v, $v))", "out(($s):sub($v))", "out($s < $s, $s <= $s, $s == $s)",
		"out(string.format('[%$Fd|%$Fi]', $I, $I))", "out(string.format('%$Fx %$FX %$Fo %$Fu', $U, $U, $U, $U))",
		"out(string.format('%$Ff %$Fe %$FE', $f, $f, $f))", "out(string.format('%$Fg %$FG', $f, $f))",
		"out(string.format('%$Fs|%q|%5c%%', $s, $s, 65))", "out(string.format('%d %s', $v, $i))", "out(('%y'):format(1))", "out(('%d %d'):format(1))",
		"out(tonumber($t), tonumber($t, 10))", "out($t + 0)", "out(2 * $t, -$t)", "out(tonumber($d, $b))", "out(tonumber($v), tostring($i))",
		"out(math.floor($f), math.ceil($f), math.abs($f), math.sqrt($f), math.modf($f))", "out(math.fmod($f, $f), math.frexp($f))",
		"out(math.max($f, $f, $f), math.min($f, $f), math.ldexp($f, $i), math.floor($v))", "out($i % $i, $f / $f, $f * $f, $f - $f, $i ^ 2)",
		"out(math.deg($f), math.rad($f), math.log10(10 ^ $i))",
		"local t = $l table.insert(t, $v) out(t)", "local t = $l table.insert(t, #t > 1 and 2 or 1, $i) out(t, #t)",
		"local t = $l out((table.remove(t)), (table.remove(t, $i)), t, #t)", "out(table.concat($l, $s))", "out(table.concat($l, ',', $i, $i))",
		"out(unpack($l))", "out(unpack($l, $i, $i))", "out(select($i, unpack($l)))", "out(table.maxn($l), table.getn($l))",
		"local t = $l table.sort(t) out(t)", "local t = $l table.sort(t, function(a, b) return a > b end) out(t)",
		"local t = $l t.x, t[0], t[-1], t[1.5] = 1, 2, 3, 4 local n = 0 for k in pairs(t) do t[k] = nil n = n + 1 end out(n, next(t))",
		"out(rawequal($v, $v), rawget($l, $i), getmetatable($i), setmetatable($l, $v))", "out(assert($v, $s))",
		"out(os.date('!%$D %$D|%$D', $T))", "out(os.date('!*t', $T))", "out(os.date('%c', $T), os.time(os.date('*t', $T)))",
		"out(os.time{year = 2000 + $i, month = $i, day = $i, min = $i})", "out(os.time{year = 2000})",
	}
}

func (d dice) argument(letter byte) string {
	switch letter {
	case 's':
		return `"` + d.several(0, 9, "", func() string {
			return d.pick("a", "a", "b", "c", "A", "1", "2", " ", " ", "(", ")", "-", ".", "]", "%", "^", `\n`, `\200`, `\"`)
		}) + `"`
	case 'p':
		return `"` + d.pick("", "", "", "^") + d.pattern(2) + d.pick("", "", "", "$") + `"`
	case 'r':
		return d.pick(`""`, `"x"`, `"%0%0"`, `"<%1>"`, `"%2%1"`, `"%%"`, `"%-"`, "7")
	case 'i':
		return "(" + strconv.Itoa(d.IntN(17)-6) + ")"
	case 'I':
		return d.pick("0", "-1", "42", "3.7", "-3.7", "123456789012345", "-2^53", "'12'")
	case 'U':
		return d.pick("0", "1", "255", "3.7", "2^40", "48879")
	case 'f':
		return "(" + d.pick("0", "1", "0.5", "-2.5", "1e-5", "0.0001", "1e15", "123456.5", "100000", "1e100", "1/3", "math.huge", "-math.huge",
			strconv.FormatFloat(d.NormFloat64()*1000, 'g', -1, 64)) + ")"
	case 'F':
		return d.several(0, 2, "", func() string { return d.pick("-", "+", " ", "#", "0") }) + d.pick("", "", "3", "12") + d.pick("", "", ".", ".1", ".3", ".14")
	case 't':
		return `"` + d.several(1, 4, "", func() string {
			return d.pick("0", "1", "10", "9", ".", "e", "E", "-", "+", " ", "0x", "f", "_", "0b", `\t`)
		}) + `"`
	case 'd':
		return d.pick(`"10"`, `"ff"`, `" 7 "`, `"Zz"`, `"8"`, `""`, `"1.5"`, "11")
	case 'b':
		return d.pick("2", "8", "16", "36", "37")
	case 'l':
		return "{" + d.several(0, 14, ", ", func() string { return strconv.Itoa(d.IntN(20)) }) + "}"
	case 'D':
		return d.pick(strings.Split("aAbBcCdDeFgGhHIjklmMnpPrRStTuUVwWxXyYzZ%", "")...)
	case 'T':
		return strconv.Itoa(d.IntN(2_000_000_000))
	}
	return d.pick("nil", "false", "true", "2", "'3'", "'z'", "{}")
}

func (d dice) pattern(depth int) string {
	return d.several(0, 3, "", func() string {
		switch roll := d.IntN(40); {
		case roll == 0:
			return d.pick("(", ")", "[", "%", "[a", "%f", "*", "^", "$", "]")
		case roll < 5:
			return d.pick("()", "%b()", "%baa", "%f[%w]", "%f[^a]", "%f[%z]", "%1")
		case roll < 14 && depth > 0:
			return "(" + d.pattern(depth-1) + ")"
		}
		return d.pick("a", "b", " ", ".", ".", "%a", "%d", "%s", "%S", "%w", "%W", "%p", "%l", "%u", "%x", "%c", "%.", "%%", "%-",
			"[ab]", "[^a]", "[a-c]", "[%d%s]", "[]]", "[^]]", "[a-]", "[-a]", "[%]-]", "[%a-z]", `[\128-\255]`) + d.pick("", "", "*", "+", "-", "?")
	})
}
