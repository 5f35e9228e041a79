package lua51

import lua "github.com/yuin/gopher-lua"

func baseError(l *lua.LState) int {
	value := l.Get(1)
	if text, ok := value.(lua.LString); ok {
		if level := optInt(l, 2, 1); level > 0 {
			value = lua.LString(threadOf(l).where(level)) + text
		}
	}
	panic(&Error{Value: value, Deliberate: true})
}

func baseAssert(l *lua.LState) int {
	if lua.LVAsBool(checkAny(l, 1)) {
		return l.GetTop()
	}
	switch message := l.Get(2).(type) {
	case *lua.LNilType:
		fail(l, "assertion failed!")
	case lua.LString:
		Raise(l, &Error{Message: string(message), Deliberate: true})
	}
	panic(&Error{Value: l.Get(2), Deliberate: true})
}

func basePcall(l *lua.LState) int {
	return protect(l, checkAny(l, 1), 2, nil)
}

func baseXpcall(l *lua.LState) int {
	return protect(l, l.Get(1), 3, checkAny(l, 2))
}

// protect calls fn with l's arguments from firstArg on, and returns as pcall does.
func protect(l *lua.LState, fn lua.LValue, firstArg int, handler lua.LValue) int {
	t := threadOf(l).nested()
	t.l.Push(fn)
	copyValues(l, firstArg, t.l)
	failure := t.run()
	if failure == nil {
		count := push(l, lua.LTrue) + copyValues(t.l, 1, l)
		t.release()
		return count
	}
	t.passOnUncatchable(failure)
	if handler != nil {
		return push(l, lua.LFalse, t.handle(handler, failure.Value))
	}
	return push(l, lua.LFalse, failure.Value)
}

func (t *thread) passOnUncatchable(failure *Error) {
	if failure.Kind != Runtime {
		t.describe(failure)
		panic(failure)
	}
}

// handle runs xpcall's handler on top of the failed thread, whose frames a
// traceback can still see.
func (t *thread) handle(handler, value lua.LValue) lua.LValue {
	h := t.nested()
	push(h.l, handler, value)
	if failure := h.run(); failure != nil {
		h.passOnUncatchable(failure)
		return lua.LString("error in error handling")
	}
	result := h.l.Get(1)
	h.release()
	return result
}

func copyValues(from *lua.LState, first int, to *lua.LState) int {
	count := max(0, from.GetTop()-first+1)
	reserve(to, count)
	for i := range count {
		to.Push(from.Get(first + i))
	}
	return count
}

func debugTraceback(l *lua.LState) int {
	message, stack := l.Get(1), []Frame(nil)
	if h, ok := message.(*coroutineHandle); !ok {
		stack = Stack(l)
	} else if message = l.Get(2); h.failure != nil {
		stack = h.failure.Stack
	}
	if message == lua.LNil {
		return pushString(l, traceback(stack))
	}
	if text, ok := asString(message); ok {
		return pushString(l, text+"\n"+traceback(stack))
	}
	return push(l, message)
}
