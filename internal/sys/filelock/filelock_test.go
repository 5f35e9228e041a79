package filelock

import (
	"errors"
	"io/fs"
	"os"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestAFileThatIsGoneForAnInstantIsWaitedFor(t *testing.T) {
	path, opens := testkit.WriteFile(t, "n.txt", "0"), 0
	unlock, err := Lock(t.Context(), func() (*os.File, error) {
		if opens++; opens == 1 || opens == 3 { // before it is locked, and just after
			return os.Open(path + ".gone")
		}
		return os.Open(path)
	})
	testkit.Must(t, err)
	unlock()
	if _, err := Lock(t.Context(), func() (*os.File, error) { return os.Open(path + ".gone") }); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a file that stays gone gave %v", err)
	}
}
