package scaffold

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func shipped() fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"notes.lua": `require("_text")`, "notes_test.lua": "-- test", "_text.lua": `require("_chars")`, "_chars.lua": `require("_text")`,
		"_unused.lua": "", "clock.star": "", "README.md": "",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func TestCopyBringsTheTestAndTheLibraries(t *testing.T) {
	for _, name := range []string{"notes", "notes.lua"} {
		files, err := Copy("dir/mine.lua", shipped(), name)
		var got []string
		for _, f := range files {
			got = append(got, filepath.ToSlash(f.Path))
		}
		want := []string{"dir/mine.lua", "dir/mine_test.lua", "dir/_text.lua", "dir/_chars.lua", "dir/_mcpscript.d.lua", "dir/.luarc.json"}
		if err != nil || !slices.Equal(got, want) || files[1].Text != "-- test" {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestCopyOfNoSuchServer(t *testing.T) {
	for name, want := range map[string]string{
		"clock":      "name the new file mine.star",
		"clock.star": "name the new file mine.star",
		"ntoes":      "did you mean \"notes\"?\nthere are: clock.star, notes.lua",
		"notes_test": "no server",
		"_text":      "no server",
		"../notes":   "no server",
	} {
		if _, err := Copy("mine.lua", shipped(), name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}
