package grant

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/windows"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

// These tests need no symbolic links, which few users of Windows may make.

func shortPath(t *testing.T, path string) string {
	short := make([]uint16, 1024)
	_, err := windows.GetShortPathName(windows.StringToUTF16Ptr(path), &short[0], uint32(len(short)))
	testkit.Must(t, err)
	return windows.UTF16ToString(short)
}

func TestNoSpellingLeavesAGrantedFolder(t *testing.T) {
	root := tree(t, "data/spare", "data-old/x", "secret/x")
	s := granted(t, Config{Dir: root}, backend.Grants{Write: []string{"data"}})
	unchanged(t, root)
	secret := filepath.Join(root, "secret", "x")
	outside := []string{
		`data\..\secret\x`, `DATA/..\Secret/X`, `data-old\x`, secret, strings.ToLower(secret), secret[len("C:"):],
		`\\?\` + secret, `\\.\` + secret, shortPath(t, secret), secret + "::$DATA",
	}
	allRefused(t, reads(s), outside...)
	allRefused(t, writes(s), outside...)
	allRefused(t, renames(s), outside...)
	for _, name := range []string{root[:len("C:")] + `secret\x`, `data\NUL`, `data\CON`, `data\.. \secret\x`, `data\new.`} {
		if write(s, name) == nil {
			t.Errorf("%s was written", name)
		}
	}
}

func TestEverySpellingInsideAGrantedFolderWorks(t *testing.T) {
	root := tree(t, "my long folder/a long name.txt")
	s := granted(t, Config{Dir: root}, backend.Grants{Read: []string{"my long folder"}})
	file := filepath.Join(root, "my long folder", "a long name.txt")
	for _, name := range []string{`.\MY LONG FOLDER\a long name.txt`, strings.ToLower(file), filepath.ToSlash(file), file[len("C:"):], shortPath(t, file)} {
		if got, err := readAll(s, name); err != nil || got != "my long folder/a long name.txt" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestNoSpellingChangesWhatTheServerLoads(t *testing.T) {
	root := tree(t, "app/my tools.star", "served/a.lua", "data/spare")
	script := filepath.Join(root, "app", "my tools.star")
	s := granted(t, Config{Dir: root, Protected: func() (files, folders []string) {
		return []string{script, filepath.Join(root, "app", "optional.star")}, []string{filepath.Join(root, "served")}
	}}, backend.Grants{Write: []string{"."}})
	unchanged(t, root)
	files := []string{
		`APP\MY TOOLS.STAR`, `app\my tools.star. `, `app\my tools.star::$DATA`, `app.\my tools.star`, shortPath(t, script),
		`App\Optional.star`, `SERVED\new.lua`, `served\new.lua.`, `served\new.lua::$DATA`, `served.\new.lua`,
	}
	allRefused(t, writes(s), files...)
	allRefused(t, renames(s), append(files, "APP", "Served")...)
}
