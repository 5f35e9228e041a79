package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestFilesystemServerNamesUnreadableFolders(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	script := filepath.Join(dir, "filesystem.star")
	testkit.Must(t, os.WriteFile(script, []byte(testkit.ReadFile(t, filepath.Join(testkit.Root(), "scripts", "filesystem.star"))), 0o644))
	testkit.Must(t, os.Mkdir(filepath.Join(dir, "locked"), 0))
	for _, above := range []string{dir, filepath.Dir(dir)} {
		testkit.Must(t, os.Chmod(above, 0o755))
	}
	call := func(words ...string) string {
		cmd := exec.CommandContext(t.Context(), testkit.Binary(t), append([]string{"call", script, "--allow-read", dir}, words...)...)
		if cmd.Dir = dir; os.Geteuid() == 0 { // who may read everything
			const nobody = 65534
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
	testkit.Contains(t, call("search_files", "path=.", "pattern=*.txt"), "No matches found", "Not searched, permission denied: "+filepath.Join(dir, "locked"))
	testkit.Contains(t, call("directory_tree", "path=."), `"error": "permission denied"`)
}
