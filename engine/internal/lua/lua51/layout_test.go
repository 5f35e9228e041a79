package lua51

import (
	"reflect"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestPartsMatchesLTable(t *testing.T) {
	ours, theirs := reflect.TypeFor[Parts](), reflect.TypeFor[lua.LTable]()
	names := []string{"Metatable", "array", "dict", "strdict", "keys", "k2i"}
	if ours.Size() != theirs.Size() || theirs.NumField() != len(names) {
		t.Fatal("LTable has changed its size")
	}
	for i, name := range names {
		if a, b := ours.Field(i), theirs.Field(i); b.Name != name || a.Type != b.Type || a.Offset != b.Offset {
			t.Errorf("field %d is %v in Parts and %v in LTable", i, a, b)
		}
	}
}
