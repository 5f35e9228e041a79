package lua51

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
)

const hangGuard = time.Minute

func expiring(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

// catchers are the ways in which Lua can run the function f and go on after it fails.
func catchers() []string {
	return []string{
		`f()`,
		`return pcall(f)`,
		`return xpcall(f, type)`,
		`return xpcall(error, f)`,
		`return coroutine.resume(coroutine.create(f))`,
		`return pcall(coroutine.wrap(function() return pcall(f) end))`,
	}
}

func TestNothingCatchesACancellation(t *testing.T) {
	s := newState(t)
	for _, endless := range []string{
		`while true do end`,
		`::again:: goto again`,
		`return f()`,
		`("a"):rep(3000):find(".-.-.-.-b")`,
		`("("):rep(1e7):find("%b()")`,
		`table.move({}, -2^52, 2^52, 0, setmetatable({}, {__newindex = rawequal}))`,
	} {
		for _, catcher := range catchers() {
			source := "function f() " + endless + " end " + catcher
			if e := failure(expiring(t), t, s, source); e.Kind != Cancelled || !errors.Is(e, context.DeadlineExceeded) {
				t.Errorf("%s: got kind %d: %v", source, e.Kind, e)
			}
		}
	}
}

func TestNothingCatchesALimit(t *testing.T) {
	s := newState(t)
	for body, want := range map[string]Kind{
		`return 1 + f()`:             Recursion,
		`pcall(f)`:                   Recursion,
		`return coroutine.wrap(f)()`: Recursion,
		`return setmetatable({}, {__index = function(t, k) return t[k] + 1 end}).x`: Recursion,
		`local t = {}; return tostring(setmetatable(t, {__tostring = tostring}))`:   Recursion,
		`("x"):gsub(".", f)`:                  Recursion,
		`string.rep("x", 2^33)`:               Memory,
		`string.rep("", 2^53, ("x"):rep(99))`: Memory,
		`local s = ("x"):rep(2^23); return s` + strings.Repeat(" .. s", 33): Memory,
	} {
		for _, catcher := range catchers() {
			source := "function f() " + body + " end " + catcher
			if e := failure(t.Context(), t, s, source); e.Kind != want || e.Line == 0 {
				t.Errorf("%.200s: got kind %d, want %d: %v", source, e.Kind, want, e)
			}
		}
	}
	if got := evaluate(t, s, `return "still here"`); got != "still here" {
		t.Error(got)
	}
}

func TestTooManyValuesOnTheStack(t *testing.T) {
	for _, source := range []string{
		`local function grow(...) return grow(unpack({}, 1, 2^19)), ... end pcall(grow)`,
		`local function wide() local ` + repeated(190, "v@, ") + `w end
		 local function tail() return wide() end
		 local function deep() local ` + repeated(70, "v@, ") + `w; tail() deep() end pcall(deep)`,
	} {
		if e := failure(t.Context(), t, newState(t), source); e.Kind != Recursion || !strings.Contains(e.Message, "values on the stack") {
			t.Errorf("%.60s: got kind %d: %v", source, e.Kind, e)
		}
	}
}

func TestCoroutinesThatResumeEachOther(t *testing.T) {
	e := failure(t.Context(), t, newState(t), `local a, b
		a = coroutine.wrap(function() b() end); b = coroutine.wrap(function() a() end); a()`)
	if e.Message != "cannot resume normal coroutine" {
		t.Error(e)
	}
}

func TestErrorsSayWhereAndWhat(t *testing.T) {
	for _, c := range []example{
		{"local t = {}\nreturn t.a.b", "t.lua:2: attempt to index field 'a' (a nil value)"},
		{"\nmissing()", "t.lua:2: attempt to call global 'missing' (a nil value)"},
		{"local name\nreturn 'a' .. name", "t.lua:2: attempt to concatenate local 'name' (a nil value)"},
		{"local function check() error('bad', 2) end\n\ncheck()", "t.lua:3: bad"},
		{"\nerror('100%d', 0)", "t.lua:2: 100%d"},
		{"error({message = 'from a table'})", "t.lua:1: from a table"},
		{"error(setmetatable({}, {__tostring = function() return 'object' end}))", "t.lua:1: object"},
		{"error()", "t.lua:1: (error object is a nil value)"},
		{"local f = coroutine.wrap(function()\nerror('inside') end)\nf()", "t.lua:2: inside"},
		{"coroutine.yield()", "t.lua:1: attempt to yield from outside a coroutine, or across a builtin's callback"},
	} {
		if got := failure(t.Context(), t, newState(t), c.source).Error(); got != c.want {
			t.Errorf("%s\n got %q\nwant %q", c.source, got, c.want)
		}
	}
	e := failure(t.Context(), t, newState(t), "local function inner() error('x') end\nlocal function outer() inner() end\nouter()")
	if got := fmt.Sprint(e.Stack); got != "[{t.lua 1 inner} {t.lua 2 outer} {t.lua 3 }]" {
		t.Errorf("stack is %s", got)
	}
}

func TestGoFunctions(t *testing.T) {
	s, cause := newState(t), errors.New("no such file")
	s.register(s.L.G.Global, []function{
		{"open", func(l *lua.LState) int { Raise(l, &Error{Message: cause.Error(), Cause: cause}); return 0 }},
		{"broken", func(*lua.LState) int { panic("a fault") }},
		{"apply", func(l *lua.LState) int {
			results, err := CallFrom(l, l.Get(1))
			if e := (*Error)(nil); errors.As(err, &e) {
				Raise(l, e)
			}
			return push(l, results...)
		}},
	})
	if got := evaluate(t, s, `return apply(function() return pcall(function() open() end) end)`); got != "false, t.lua:1: no such file" {
		t.Error(got)
	}
	if e := failure(t.Context(), t, s, `apply(function() open() end)`); !errors.Is(e, cause) {
		t.Errorf("the cause is lost: %v", e)
	}
	if e := failure(t.Context(), t, s, `pcall(broken)`); e.Kind != Fatal {
		t.Errorf("a panic has kind %d", e.Kind)
	}
	if e := failure(t.Context(), t, s, `local function f() apply(f) end f()`); e.Kind != Recursion {
		t.Errorf("endless callbacks have kind %d", e.Kind)
	}
	if e := failure(t.Context(), t, s, `coroutine.wrap(function() apply(coroutine.yield) end)()`); !strings.Contains(e.Message, "across a builtin") {
		t.Error(e)
	}
}

func TestCallsWaitAnywhereAndTakeTurns(t *testing.T) {
	bodies := []string{
		`return select(2, pcall(wait, id))`,
		`return coroutine.wrap(function() coroutine.yield(wait(id)) end)()`,
		`return (("x"):gsub(".", function() return wait(id) end))`,
		`local got; table.sort({1, 2}, function() got = wait(id) end); return got`,
		`return setmetatable({}, {__index = function(_, key) return wait(key) end})[id]`,
		`return select(2, xpcall(error, function() return wait(id) end))`,
	}
	var lock sync.Mutex
	var waiting, finished sync.WaitGroup
	waiting.Add(len(bodies))
	s := newState(t)
	s.L.Register("wait", func(l *lua.LState) int {
		lock.Unlock()
		defer lock.Lock()
		waiting.Done()
		waiting.Wait() // so every call is inside its wait at once
		return 1
	})
	for id, body := range bodies {
		finished.Go(func() {
			lock.Lock()
			defer lock.Unlock()
			if got := evaluate(t, s, fmt.Sprintf("local id = %d %s", id, body)); got != fmt.Sprint(id) {
				t.Errorf("%s: got %s, want %d", body, got, id)
			}
		})
	}
	finished.Wait()
}

func TestKeptCoroutineObeysTheCallThatResumesIt(t *testing.T) {
	s := newState(t)
	first, cancel := context.WithCancel(t.Context())
	if _, err := s.Call(first, load(t, s, `
		step = coroutine.wrap(function() pcall(function() coroutine.yield() coroutine.yield("second") while true do end end) end)
		step()`)); err != nil {
		t.Fatal(err)
	}
	cancel()
	if got := evaluate(t, s, `return step()`); got != "second" {
		t.Errorf("after its first call ended, it gave %q", got)
	}
	if e := failure(expiring(t), t, s, `step()`); !errors.Is(e, context.DeadlineExceeded) {
		t.Error(e)
	}
	if got := evaluate(t, s, `return pcall(step)`); got != "false, cannot resume dead coroutine" {
		t.Error(got)
	}
}

func TestDroppedCoroutinesAreFreed(t *testing.T) {
	s := newState(t)
	evaluate(t, s, `
		local function generate() pcall(coroutine.yield) end
		for i = 1, 500 do coroutine.wrap(generate)() end
		kept = coroutine.wrap(generate) kept()`)
	started := func() int {
		s.started.mu.Lock()
		defer s.started.mu.Unlock()
		return len(s.started.members)
	}
	for deadline := time.Now().Add(hangGuard); started() > 1 && time.Now().Before(deadline); {
		runtime.GC()
	}
	if got := started(); got != 1 {
		t.Errorf("%d coroutines are left, want the one that is kept", got)
	}
}
