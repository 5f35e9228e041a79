package pysrc

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestLift(t *testing.T) {
	for src, want := range map[string]string{
		`def f(a: int, b: str = "x: y") -> int:`: `def f(a     , b      = "x: y")       :`,
		`def f(*a: int, **k: list[int]): pass`:   `def f(*a     , **k           ): pass`,
		`def f(é: Literal["é)", 'b'] | None=1):`: `def f(é` + strings.Repeat(" ", 27) + `=1):`,
		`def f(k=lambda a, b: a, d={1: x}):`:     `def f(k=lambda a, b: a, d={1: x}):`,
		`def f(a: int b: int):`:                  `def f(a      b: int):`,
		`def f(a: , b) -> :`:                     `def f(a: , b) -> :`,
		"def f() -> list[ # why\n  int]:":        "def f()               \\\n      :",
		`x: typing.List[int] = y[a:b]`:           `x                   = y[a:b]`,
		`if ok: n: int = 1; m: int`:              `if ok: n      = 1; 0     `,
		`f = lambda a: b`:                        `f = lambda a: b`,
		"else: x = {\na: b}":                     "else: x = {\na: b}",
		"'''\nx: int = 1''' # y: int":            "'''\nx: int = 1''' # y: int",
	} {
		if got, _ := Lift(src); string(got) != want {
			t.Errorf("Lift(%q)\n got %q\nwant %q", src, got, want)
		}
	}
}

// A program is built twice: as written, and as it should be once lifted.
type program struct {
	*rand.Rand
	written, lifted strings.Builder
	params          []string
}

func (p *program) pick(choices ...string) string { return choices[p.IntN(len(choices))] }

func (p *program) code(text string) {
	p.written.WriteString(text)
	p.lifted.WriteString(text)
}

func (p *program) annotation(text string) {
	p.written.WriteString(text)
	for _, r := range text {
		if r == '\n' {
			p.lifted.WriteString("\\\n")
		} else {
			p.lifted.WriteByte(' ')
		}
	}
}

func (p *program) someType(depth int) string {
	gap := p.pick("", " ", "\n\t", " # a: b) '\n")
	switch p.IntN(3 + min(depth, 1)*3) {
	case 0, 1:
		return p.pick("int", "str", "a.B", `"Quoted"`, "Größe")
	case 2:
		return `Literal["日本,", ` + gap + `'=]\'', -1]`
	case 3:
		return "list[" + gap + p.someType(depth-1) + "]"
	case 4:
		return "dict[str," + gap + p.someType(depth-1) + gap + "]"
	}
	return p.someType(depth-1) + " | None"
}

func (p *program) someValue() string {
	return p.pick("1", `"a: int"`, "{k: v}", "x[a:b]", "lambda a, b: a", "f(lambda: g)", "'''\ndef g(a: int):'''", `r"\"#"`)
}

func (p *program) statement() {
	if p.IntN(2) == 0 {
		p.code(p.pick("x", "größe", "if y: x", "y = 1; x"))
		p.annotation(p.pick("", ": "+p.someType(2)))
		p.code(" = " + p.someValue() + "\n")
		return
	}
	p.code("def f(")
	for range p.IntN(4) {
		p.code(p.pick("a", "é", "*a", "**a"))
		if p.IntN(3) > 0 {
			p.params = append(p.params, p.pick("", " ", "\n")+p.someType(3))
			p.annotation(":" + p.params[len(p.params)-1])
		}
		p.code(p.pick("", "="+p.someValue()) + p.pick(", ", ",\n", ", # c: d\n"))
	}
	p.code(")")
	p.annotation(p.pick("", " -> "+p.someType(2)))
	p.code(":" + p.pick(" ", "\n  ") + "return " + p.someValue() + "\n")
}

func TestLiftBlanksTheAnnotationsOfGeneratedPrograms(t *testing.T) {
	for seed := range uint64(2000) {
		p := program{Rand: rand.New(rand.NewPCG(seed, 1))}
		for range 4 {
			p.statement()
		}
		src := p.written.String()
		plain, params := Lift(src)
		if string(plain) != p.lifted.String() || len(params) != len(p.params) {
			t.Fatalf("seed %d: %d of %d parameters in\n%s\ngot\n%s", seed, len(params), len(p.params), src, plain)
		}
		for _, token := range tokenize(src) {
			if got, ok := params[token.pos]; ok {
				if got.Text != p.params[0] {
					t.Fatalf("seed %d: got the annotation %q, want %q", seed, got.Text, p.params[0])
				}
				p.params = p.params[1:]
			}
		}
		checkPlaces(t, src)
		// Damage it, as a half-written file is.
		cut := p.IntN(len(src))
		checkPlaces(t, src[:cut]+p.pick("", "(", "]", `"`, "\\", "\r", ":", "\xff")+src[min(cut+p.IntN(9), len(src)):])
	}
}

// checkPlaces checks that every token that Lift leaves is where it was.
func checkPlaces(t *testing.T, src string) {
	t.Helper()
	was := map[Pos]token{}
	for _, token := range tokenize(src) {
		was[token.pos] = token
	}
	plain, _ := Lift(src)
	for _, token := range tokenize(string(plain)) {
		old := was[token.pos]
		if token.kind != newline && old.text != token.text && (token.text != "0" || old.kind != word) {
			t.Fatalf("%q is at %v, where %q was, in %q", token.text, token.pos, old.text, src)
		}
	}
	FindHabit(string(plain), len(src))
}

func FuzzLift(f *testing.F) {
	f.Add("def f(a: list[\r\nint] = {1: 2}, *b: 'x') -> a.B | None:\n  c: int\n")
	f.Add("@mcp.tool\nfor x in y: pass\nelse: f'{a:b}' ** (z for z in {1})")
	f.Fuzz(checkPlaces)
}
