package fs

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestALargeFolderIsListedLessOften(t *testing.T) {
	for files, wantRuns := range map[int]int{1: 2, 2*limits.WatchEntriesPerPeriod + 1: 4} {
		dir := t.TempDir()
		for i := range files {
			testkit.Must(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(i)), nil, 0o600))
		}
		grants, err := grant.New(grant.Config{Dir: dir, Flags: backend.Grants{Read: []string{dir}}})
		testkit.Must(t, err)
		c, err := builtin.Begin(t.Context(), &builtin.Script{Grants: grants}, &backend.Request{}, nil)
		testkit.Must(t, err)
		w := &watcher{watchArgs: watchArgs{Path: "."}}
		w.reported, err = w.list(c, grants)
		testkit.Must(t, err)
		testkit.Must(t, os.WriteFile(filepath.Join(dir, "new"), nil, 0o600))
		for run := 1; run <= wantRuns; run++ {
			if changed, err := w.look(c); err != nil || slices.Equal(changed, []string{"new"}) != (run == wantRuns) {
				t.Errorf("with %d files, run %d gave %v, %v", files, run, changed, err)
			}
		}
		c.End()
	}
}
