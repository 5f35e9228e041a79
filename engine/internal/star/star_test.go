package star

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func TestSignature(t *testing.T) {
	got := newHost(t).function(`x = 1
# A note.
def f(
    a: dict[str, list[int | float]],
    b: Optional[Literal["x", 'y']],
    *rest: int,
    c: None | typing.Literal[-1, 2] = 2,
    d=True,
    e: dict[str, Any],
    **more,
) -> str:
    """Do it.

    Args:
        b: the second,
            at length
    """
    return [
    ]
`).Signature()
	type typed = builtin.Annotation
	want := builtin.Signature{
		Name: "f", Doc: "Do it.", Open: true, Source: backend.Span{File: "t.star", First: 2, Last: 19},
		Params: []builtin.ScriptParam{
			{Name: "a", Type: &typed{JSON: "object", Elem: &typed{JSON: "array", Elem: &typed{JSON: "number"}}}},
			{Name: "b", Type: &typed{JSON: "string", Enum: value.Strings([]string{"x", "y"})}, Optional: true, Doc: "the second, at length"},
			{Name: "c", Type: &typed{JSON: "integer", Enum: value.List{value.Int(-1), value.Int(2)}}, Optional: true, Default: value.Int(2)},
			{Name: "d", Optional: true, Default: value.Bool(true)},
			{Name: "e", Type: &typed{JSON: "object"}},
		},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestFileDoc(t *testing.T) {
	for _, text := range []string{"# Not this.\n'''Notes.\n\n  More.\n  '''", "\n# Notes.\n#\n# More.\nx = 1"} {
		if p, err := newHost(t).load(text); err != nil || p.Doc != "Notes.\n\nMore." {
			t.Errorf("%q: got %q, %v", text, p.Doc, err)
		}
	}
}

func TestArgumentsGoByName(t *testing.T) {
	for text, want := range map[string]string{
		"def f(b, a, c=3): return [a, b, c]":                  "[1,2,3]",
		"def f(z, a): return [z, a]":                          "[null,1]",
		"def f(z=0, *rest, b, y=4): return [z, rest, b, y]":   "[0,[],2,4]",
		"def f(a, *, z, **more): return [a, z, more]":         `[1,null,{"b":2}]`,
		"f = lambda a: catch(lambda b: [a, b], test.where())": `[[1,"t.star:1:49"],null]`,
	} {
		h := newHost(t)
		got, err := h.call(t.Context(), h.function(text), value.F("a", value.Int(1)), value.F("b", value.JSON("2")))
		if got != want {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestPrint(t *testing.T) {
	h, out := newHost(t), new(strings.Builder)
	h.script.Stderr = out
	_, err := h.call(t.Context(), h.function("print('a', ['b'])\ndef f(): print(1, 2, sep='-', end=''); print()"))
	if want := "a [\"b\"]\n[tool] 1-2\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v; want %q", out, err, want)
	}
}

func TestLibraries(t *testing.T) {
	h, out := newHost(t), new(strings.Builder)
	h.script.Stderr = out
	h.libraries = map[string]string{
		"a.star":      "print('once')\nitems = []\ndef half(n: int):\n  return 1 // n",
		"b.star":      "load('a', 'items')\ncopy = items",
		"broken.star": "\nglobal x",
		"fails.star":  "\nx = 1 // 0",
		"cycle.star":  "load('again.star', 'x')",
		"again.star":  "load('cycle.star', 'x')",
	}
	for text, want := range map[string]string{
		"load('a.star', 'half')\ndef f(): half(0)":       "a.star:4:12: floored division by zero\nTraceback (most recent call last):\n  t.star:2:14: in f\n  a.star:4:12: in half",
		"load('b.star', 'copy')\ndef f(): copy.clear()":  "t.star:2:20: clear: cannot clear frozen list",
		"load('broken.star', 'x')":                       "broken.star:2:1: Starlark has no global",
		"load('fails.star', 'x')":                        "fails.star:2:7: floored division by zero\nTraceback (most recent call last):\n  t.star:1:1: in <toplevel>",
		"load('cycle.star', 'x')":                        "again.star:1:1: cannot load cycle.star: a cycle: cycle.star loads again.star loads cycle.star",
		"load('a.star', 'items')\nload('b.star', 'cpy')": "t.star:2:1: load: name cpy not found in module b.star (did you mean copy?)",
	} {
		out.Reset()
		p, err := h.load(text)
		if err == nil {
			_, err = h.call(t.Context(), p.Functions[0].Function)
		}
		if got := describe(err); !strings.HasPrefix(got, want) || strings.Count(out.String(), "once") > 1 {
			t.Errorf("%s\n got %s\nwant %s\nprinted %q", text, got, want, out)
		}
	}
}

func TestCheckReportsEveryErrorWithoutRunning(t *testing.T) {
	text := "fail('ran')\ndef f(test):\n  json.decod(test.anything)\n  return nope\nbreak\n"
	var got []string
	for _, err := range Language().Check(source("t.star", text), newHost(t).modules()) {
		got = append(got, err.At.String())
	}
	if want := "t.star:3:8 t.star:4:10 t.star:5:1"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestCheckGoesOnAfterASyntaxError(t *testing.T) {
	text := "x = (1 +)\ndef f():\n  global y\n  yield 1\n  return x + z\nimport nope\nclass A:\n  pass\nprint(f'{f(} ')\nw\n"
	var got []int
	for _, err := range Language().Check(source("t.star", text), newHost(t).modules()) {
		got = append(got, err.At.Line)
	}
	if want := []int{1, 3, 4, 5, 6, 7, 9, 10}; !reflect.DeepEqual(got, want) {
		t.Errorf("got errors on the lines %v, want %v", got, want)
	}
}

func TestCheckOfUndefinedNamesIsLinear(t *testing.T) {
	allocations := func(n int) float64 {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, "known_%d = unknown_%[1]d\n", i)
		}
		modules := newHost(t).modules()
		return testing.AllocsPerRun(1, func() {
			if errs := Language().Check(source("t.star", text.String()), modules); len(errs) != n {
				t.Errorf("got %d errors, want %d", len(errs), n)
			}
		})
	}
	if few, many := allocations(200), allocations(2000); many > 15*few {
		t.Errorf("10 times the names take %.0f times the allocations", many/few)
	}
}

func TestTracebacksShowOnlyTheScript(t *testing.T) {
	h := newHost(t)
	_, err := h.call(t.Context(), h.function(`def half(n): return 1 // n
def f():
    try:
        try:
            return len(dict(half(n) for n in [0]))
        except KeyError:
            pass
    finally:
        pass
`))
	const want = "t.star:1:23: floored division by zero\nTraceback (most recent call last):\n" +
		"  t.star:5:28: in f\n  t.star:5:33: in <genexpr>\n  t.star:1:23: in half"
	if got := describe(err); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestLimitsCannotBeCaught(t *testing.T) {
	for body, want := range map[string]string{
		"f()":                               "recursion",
		"\n  try: f()\n  except: pass":      "recursion",
		"\n  try: f()\n  finally: return 1": "recursion",
		"\n  try: list(range(1 << 62))\n  except BaseException: pass": "memory",
		"catch(f)":                       "recursion",
		"sorted([1], key=lambda x: f())": "recursion",
		"in_parallel(lambda x: f(), 1)":  "recursion",
		"catch(list, range(1 << 62))":    "memory",
	} {
		h := newHost(t)
		_, err := h.call(t.Context(), h.function("def f(): "+body))
		_, isLimit := errors.AsType[*builtin.LimitError](err)
		if text := describe(err); !isLimit || !strings.Contains(text, want) || len(text) > 2000 {
			t.Errorf("%s: got %.2000s, want a short error about %s", body, text, want)
		}
	}
}

func TestTheDepthLimitIsExact(t *testing.T) {
	h := newHost(t)
	fn := h.function("def f(n): return n > 1 and f(n - 1)")
	for _, depth := range []int{limits.StarlarkCallDepth + 1, limits.StarlarkCallDepth} {
		if _, err := h.call(t.Context(), fn, value.F("n", value.Int(depth))); (err != nil) != (depth > limits.StarlarkCallDepth) {
			t.Errorf("%d calls deep: got %v", depth, err)
		}
	}
}

func TestCancellation(t *testing.T) {
	const spin = "def spin():\n  test.cancel()\n  while True: pass\ndef f():\n  "
	for _, body := range []string{
		"spin()", "while True: catch(spin)", "in_parallel(lambda x: spin(), 1, 2)", "test.cancel(); sum(range(1 << 60))",
		"try: spin()\n  except BaseException: return 1", "try: spin()\n  finally: return 1", "test.cancel(); any(False for n in range(1 << 60))",
	} {
		h := newHost(t)
		ctx, cancel := context.WithCancel(t.Context())
		h.cancel = cancel
		if _, err := h.call(ctx, h.function(spin+body)); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", body, err)
		}
		if got, err := h.call(t.Context(), h.function("def f(): return 1")); got != "1" {
			t.Errorf("after %s: got %s, %v", body, got, err)
		}
	}
}

func TestFunctionsThatOnlyABuiltinHoldsAreFrozen(t *testing.T) {
	h := newHost(t)
	h.function("def make(items):\n  test.keep(lambda n: [json.encode(items), n, catch(items.append, n)[1] != None])\nmake([{'a': 1}])")
	var all sync.WaitGroup
	for n := range 50 {
		all.Go(func() {
			got, err := h.call(t.Context(), h.kept[0], value.F("n", value.Int(n)))
			if want := fmt.Sprintf(`["[{\"a\":1}]",%d,true]`, n); got != want {
				t.Errorf("got %s, %v; want %s", got, err, want)
			}
		})
	}
	all.Wait()
}

func BenchmarkCall(b *testing.B) {
	for _, bench := range []struct{ name, text string }{
		{"add", "def f(a: int, b: int = 0): return a + b"},
		{"rows", "def f(a): return [{'id': i, 'name': 'x', 'tags': [a]} for i in range(100)]"},
		{"loop", "def f():\n  n = 0\n  for i in range(10000): n += i % 7\n  return n"},
	} {
		b.Run(bench.name, func(b *testing.B) {
			h := newHost(b)
			fn, args := h.function(bench.text), value.Dict{value.F("a", value.Int(1)), value.F("b", value.Int(2))}
			c, err := builtin.Begin(b.Context(), h.script, &backend.Request{}, nil)
			var out []byte
			b.ReportAllocs()
			for b.Loop() {
				var result value.Value
				if result, err = fn.CallNamed(c, args); err == nil {
					out, err = value.AppendJSON(out[:0], result)
				}
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
