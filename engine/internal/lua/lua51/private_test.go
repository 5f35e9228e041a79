package lua51

import (
	"path/filepath"
	"reflect"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestTheVMIsTheOneWeExpect(t *testing.T) {
	testkit.Must(t, CheckVM())
	testkit.Contains(t, testkit.ReadFile(t, filepath.Join(testkit.Root(), "go.mod")), testedVM+"\n")
}

func TestAnotherLayoutIsRefused(t *testing.T) {
	type longer struct {
		lua.LTable
		Frozen bool
	}
	if checkTables(reflect.TypeFor[longer]()) == nil || checkTables(reflect.TypeFor[Parts]()) == nil {
		t.Error("a table with more fields, or with others, passed")
	}
	type callFrame struct {
		Parent       *callFrame
		Fn           *lua.LFunction
		Pc, TailCall int32
	}
	state := struct{ currentFrame *callFrame }{currentFrame: &callFrame{}}
	if checkFrames(reflect.TypeOf(state)) == nil || checkFrames(reflect.TypeFor[longer]()) == nil {
		t.Error("a state with other frames, or with none, passed")
	}
}
