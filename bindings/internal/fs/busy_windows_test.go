package fs

import (
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestAFileThatAnotherProgramHoldsForAMomentIsTriedAgain(t *testing.T) {
	for name, args := range map[string][]any{"read": {"a"}, "write": {"a", "new"}, "append": {"a", "more"}, "move": {"a", "b"}, "remove": {"a"}} {
		t.Run(name, func(t *testing.T) {
			s := script(t, "a")
			const shareNothing = 0
			held, err := windows.CreateFile(windows.StringToUTF16Ptr(filepath.Join(s.Dir, "a")), windows.GENERIC_READ, shareNothing, nil, windows.OPEN_EXISTING, 0, 0)
			testkit.Must(t, err)
			time.AfterFunc(200*time.Millisecond, func() { _ = windows.CloseHandle(held) })
			if got := s.Call(name, args...); name == "read" {
				got.IsText("a")
			} else {
				got.Is("null")
			}
		})
	}
}
