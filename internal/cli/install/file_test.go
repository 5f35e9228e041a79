package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func wantFiles(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("files: got %v, %v; want %v", got, err, want)
	}
}

func wantMode(t *testing.T, path string, want os.FileMode) {
	t.Helper()
	info, err := os.Stat(path)
	testkit.Must(t, err)
	if runtime.GOOS != "windows" && info.Mode() != want {
		t.Errorf("%s has mode %v, want %v", path, info.Mode(), want)
	}
}

func TestEveryHostInANewHome(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"XDG_CONFIG_HOME", "APPDATA", "LOCALAPPDATA", "CODEX_HOME", "CLAUDE_CONFIG_DIR"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, h := range Hosts() {
		path, err := h.UserConfig()
		if err != nil || !strings.HasPrefix(path, home) {
			t.Fatalf("%s: %s, %v", h.Name, path, err)
		}
		if result := mustAdd(t, Config{Host: h, Path: path}, tools()); result.Backup != "" || !result.Changed {
			t.Errorf("%s: %+v", h.Name, result)
		}
		wantMode(t, path, 0o600)
		text := testkit.ReadFile(t, path)
		if !strings.Contains(text, h.key) || strings.Contains(text, `"type": "stdio"`) != h.typed {
			t.Errorf("%s:\n%s", h.Name, text)
		}
	}
}

func TestNothingIsWrittenInADryRunOrForNoChange(t *testing.T) {
	dir := t.TempDir()
	c := Config{Host: host(t, "codex"), Path: filepath.Join(dir, "new", "config")}
	if result, err := c.Remove("tools"); err != nil || result.Changed {
		t.Errorf("Remove: %+v, %v", result, err)
	}
	c.DryRun = true
	if diff := mustAdd(t, c, tools()).Diff; !strings.Contains(diff, "\n+[mcp_servers.tools]\n") {
		t.Errorf("diff:\n%s", diff)
	}
	wantFiles(t, dir)
}

func TestModeAndSymlinksSurvive(t *testing.T) {
	real := configWith(t, "cursor", "{}")
	testkit.Must(t, os.Chmod(real.Path, 0o640))
	dir := t.TempDir()
	relative, err := filepath.Rel(dir, real.Path)
	testkit.Must(t, err)
	testkit.Symlink(t, relative, filepath.Join(dir, "first"))
	testkit.Must(t, os.Symlink("first", filepath.Join(dir, "second")))
	testkit.Must(t, os.Symlink("later/config", filepath.Join(dir, "dangling")))
	for link, target := range map[string]string{"second": real.Path, "dangling": filepath.Join(dir, "later", "config")} {
		c := Config{Host: real.Host, Path: filepath.Join(dir, link)}
		mustAdd(t, c, tools())
		if _, err := os.Readlink(c.Path); err != nil || !strings.Contains(testkit.ReadFile(t, target), "tools") {
			t.Errorf("%s: %v; its target holds %s", link, err, testkit.ReadFile(t, target))
		}
	}
	wantMode(t, real.Path, 0o640)
	wantMode(t, filepath.Join(dir, "second"+backupSuffix), 0o640)
	wantFiles(t, filepath.Dir(real.Path), "config")
}

func TestFilesThatAreRefused(t *testing.T) {
	readOnly, huge := configWith(t, "cursor", "{}"), configWith(t, "cursor", "")
	testkit.Must(t, os.Chmod(readOnly.Path, 0o444))
	testkit.Must(t, os.Truncate(huge.Path, limits.HostConfigBytes+1))
	for want, c := range map[string]Config{"read-only": readOnly, "larger than": huge, "not a file": {Host: huge.Host, Path: t.TempDir()}} {
		if _, err := c.Add(tools()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	wantText(t, readOnly, "{}")
}

func TestNoChangeWithoutABackup(t *testing.T) {
	c := configWith(t, "cursor", "{}")
	testkit.Must(t, os.Mkdir(c.Path+backupSuffix, 0o755))
	if _, err := c.Add(tools()); err == nil {
		t.Error("no error")
	}
	wantText(t, c, "{}")
	wantFiles(t, filepath.Dir(c.Path), "config", "config"+backupSuffix)
}

func TestAWriteByTheHostIsNotLost(t *testing.T) {
	c := configWith(t, "cursor", "{}")
	f, err := readFile(c.Path)
	testkit.Must(t, err)
	testkit.Must(t, os.WriteFile(c.Path, []byte(`{"a":1}`), 0o644))
	if _, err := f.replace([]byte("stale"), c.backupPath()); !errors.Is(err, errBusy) {
		t.Errorf("got %v", err)
	}
	wantText(t, c, `{"a":1}`)
}

func TestInstallsAtTheSameTime(t *testing.T) {
	c := configWith(t, "cursor", "{}")
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			s := tools()
			s.Name = fmt.Sprint("s", i)
			if _, err := c.Add(s); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if others := mustAdd(t, c, tools()).Others; len(others) != 8 {
		t.Errorf("left: %v", others)
	}
}
