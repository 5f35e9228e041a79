package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
)

func TestEveryShippedServerPassesItsTests(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testkit.Root(), "scripts", "[a-z]*.*"))
	for _, path := range paths {
		if !scriptname.IsServer(filepath.Base(path)) {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			out, err := exec.Command(testkit.Binary(t), "test", path).CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			if !strings.HasSuffix(string(out), " 0 skipped\n") {
				testkit.Missing(t, "what these skipped tests ask for:\n"+string(out))
			}
		})
	}
}
