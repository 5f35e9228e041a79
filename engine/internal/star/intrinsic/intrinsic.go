// Package intrinsic holds the functions that lowered code calls. No script can
// name one, so each trusts the shape of its arguments.
package intrinsic

import (
	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pysrc"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/engine/internal/star/record"
)

// The names, with their arguments.
const (
	None = "<None>"

	LocalBox  = "<local box>"  // ([value])
	GlobalBox = "<global box>" // ([value])
	FillBox   = "<fill box>"   // (box, name, value) is value
	EmptyBox  = "<empty box>"  // (box, name)

	Try        = "<try>"         // (fn) is fn's result, or the error that it raised
	Catches    = "<catches>"     // (outcome[, classes])
	Rethrow    = "<rethrow>"     // (outcome) does nothing unless that is an error
	Raise      = "<raise>"       // (exception[, cause])
	FailAssert = "<fail assert>" // ([message])
	Enter      = "<enter>"       // (manager)
	Exit       = "<exit>"        // (manager)

	Spread         = "<spread>"          // (iterables) is a list of their items
	Merge          = "<merge>"           // (dicts)
	MergeArguments = "<merge arguments>" // (dicts), which share no key
	Tuple          = "<tuple>"           // (list)
	Set            = "<set>"             // (list)
	Unpack         = "<unpack>"          // (iterable, before, after) has a list in the place of the *
	Slice          = "<slice>"           // (x, low, high, step) has the field items
	DelItem        = "<del item>"        // (x, key)
	DelSlice       = "<del slice>"       // (x, low, high, step)

	Generate       = "<generate>"        // (iterable, fn) gives what fn makes of each item
	GenerateNested = "<generate nested>" // (iterable, fn) gives the items of that
	Skip           = "<skip>"            // what fn makes of an item that is left out

	Sink  = "<sink>"  // (builtin's name[, *shortcut.Step])
	Drain = "<drain>" // (sink, list[, default]) is that builtin's result

	Binary  = "<binary>"  // (operator, x, y)
	Compare = "<compare>" // (operator, x, y)
	Is      = "<is>"      // (x, y)
	TypeIs  = "<type is>" // (x, class or classes)
	Format  = "<format>"  // (x, conversion, spec)

	Class = "<class>" // as record.NewClass
)

type function func(t *starlark.Thread, args starlark.Tuple) (starlark.Value, error)

// Lookup returns the value of a name, or nil.
func Lookup(name string) starlark.Value {
	switch name {
	case None:
		return starlark.None
	case Skip:
		return skip{}
	case pysrc.Ellipsis:
		return record.Ellipsis
	case Class:
		return starlark.NewBuiltin(name, record.NewClass)
	}
	run := functionNamed(name)
	if run == nil {
		return nil
	}
	if IsIndexed(name) {
		return &indexed{run: run}
	}
	return starlark.NewBuiltin(name, func(t *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
		return run(t, args)
	})
}

// IsIndexed reports whether a function takes its arguments as name[a, b], which is quicker than a call but gives it no thread.
func IsIndexed(name string) bool {
	switch name {
	case FillBox, Catches, Compare, Is, TypeIs, Format:
		return true
	}
	return false
}

type indexed struct {
	unseen
	run function
}

func (i *indexed) Get(args starlark.Value) (starlark.Value, bool, error) {
	v, err := i.run(nil, args.(starlark.Tuple))
	return v, true, err
}

func functionNamed(name string) function {
	if name[0] != '<' {
		return nil
	}
	return map[string]function{
		LocalBox: boxMaker("local"), GlobalBox: boxMaker("global"), FillBox: fillBox, EmptyBox: emptyBox,
		Try: try, Catches: catches, Rethrow: rethrow, Raise: raise, FailAssert: failAssert, Enter: enter, Exit: exit,
		Spread: spread, Merge: merger(true), MergeArguments: merger(false), Tuple: makeTuple, Set: makeSet,
		Unpack: unpack, Slice: newSlice, DelItem: delItem, DelSlice: delSlice,
		Generate: generator(false), GenerateNested: generator(true), Sink: newSink, Drain: drain,
		Binary: binary, Compare: compare, Is: is, TypeIs: typeIs, Format: format,
	}[name]
}

type unseen = pyval.Unseen

func toInt(v starlark.Value) int {
	n, _ := v.(starlark.Int).Int64()
	return int(n)
}
