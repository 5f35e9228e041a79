package lua51

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"sync"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// This file alone reaches gopher-lua's private fields. A program that embeds us
// may be built with another version, so CheckVM must pass before any of it runs.

// Parts is the layout of a lua.LTable. Other packages may only read it.
//
// The public way through a table in order, Next, hashes every key twice and
// allocates for every index. The public way to fill one spends most of its time
// on the index that Next needs, which most tables never use.
type Parts struct {
	metatable lua.LValue                `vm:"Metatable"`
	Array     []lua.LValue              `vm:"array"`
	Other     map[lua.LValue]lua.LValue `vm:"dict"`
	Named     map[string]lua.LValue     `vm:"strdict"`
	keys      []lua.LValue              `vm:"keys"`
	index     map[lua.LValue]int        `vm:"k2i"` // into keys; a record's first keys are not in it
}

// PartsOf looks inside a table.
func PartsOf(table *lua.LTable) *Parts { return (*Parts)(unsafe.Pointer(table)) }

// framesOn yields the functions that are running on l, innermost first. The
// public GetStack gives no instruction, takes quadratic time and returns the
// wrong frame after a tail call.
func framesOn(l *lua.LState) iter.Seq[frame] {
	return func(yield func(frame) bool) {
		next := reflect.ValueOf(l).Elem().FieldByName("currentFrame")
		for ; !next.IsNil(); next = next.Elem().FieldByName("Parent") {
			f := next.Elem()
			if !yield(frame{
				l:         l,
				fn:        (*lua.LFunction)(f.FieldByName("Fn").UnsafePointer()),
				pc:        max(0, int(f.FieldByName("Pc").Int())-1),
				tailCalls: int(f.FieldByName("TailCall").Int()),
			}) {
				return
			}
		}
	}
}

const testedVM = "github.com/yuin/gopher-lua v1.1.2"

// CheckVM reports whether the gopher-lua in this program is laid out as we expect.
func CheckVM() error { return checkVM() }

var checkVM = sync.OnceValue(func() error {
	err := errors.Join(checkTables(reflect.TypeFor[lua.LTable]()), checkFrames(reflect.TypeFor[lua.LState]()))
	if err != nil {
		return fmt.Errorf("this program was built with a gopher-lua that cannot run our Lua: %w\nrequire %s in its go.mod", err, testedVM)
	}
	return nil
})

func checkTables(theirs reflect.Type) error {
	ours := reflect.TypeFor[Parts]()
	if ours.Size() != theirs.Size() || ours.NumField() != theirs.NumField() {
		return errors.New("LTable has another size")
	}
	for i := range ours.NumField() {
		if a, b := ours.Field(i), theirs.Field(i); a.Tag.Get("vm") != b.Name || a.Type != b.Type || a.Offset != b.Offset {
			return fmt.Errorf("LTable has %s %s where we expect %s", b.Name, b.Type, a.Tag.Get("vm"))
		}
	}
	return nil
}

func checkFrames(state reflect.Type) error {
	current, ok := state.FieldByName("currentFrame")
	if !ok || current.Type.Kind() != reflect.Pointer || current.Type.Elem().Kind() != reflect.Struct {
		return errors.New("LState has no currentFrame")
	}
	number := reflect.TypeFor[int]()
	for name, want := range map[string]reflect.Type{"Parent": current.Type, "Fn": reflect.TypeFor[*lua.LFunction](), "Pc": number, "TailCall": number} {
		if field, _ := current.Type.Elem().FieldByName(name); field.Type != want {
			return fmt.Errorf("a call frame has no %s %s", name, want)
		}
	}
	return nil
}
