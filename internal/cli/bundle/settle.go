package bundle

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/sys/filelock"
	"github.com/mcpscript/mcpscript/internal/sys/replacefile"
)

// A Home is where an installed bundle runs.
type Home struct {
	Folder string   // of the first script
	Kept   []string // data files that the server has changed, and so did not get the bundle's newer content
	// Unlock lets another server of this bundle, which may be of another version, put its scripts here.
	Unlock func()
}

// Settle brings the user's copy of an unpacked bundle up to date.
func Settle(ctx context.Context, unpacked string) (*Home, error) {
	now, err := readIndex(filepath.Join(unpacked, indexName))
	if err != nil {
		return nil, fmt.Errorf("%w\ninstall the bundle again", err)
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return nil, fmt.Errorf("the bundle has nowhere to keep its data: %w", err)
	}
	top := filepath.Join(config, "mcpscript", "bundles", now.Author, now.Name)
	if err := os.MkdirAll(filepath.Dir(top), 0o700); err != nil {
		return nil, err
	}
	unlock, err := filelock.Lock(ctx, func() (*os.File, error) { return os.OpenFile(top+".lock", os.O_RDWR|os.O_CREATE, 0o600) })
	if errors.Is(err, errors.ErrUnsupported) {
		unlock = func() {}
	} else if err != nil {
		return nil, err
	}
	home := &Home{Folder: filepath.Join(top, now.Name), Unlock: unlock}
	if err := home.update(filepath.Join(unpacked, filesFolder), top, now); err != nil {
		unlock()
		return nil, err
	}
	return home, nil
}

// update can be interrupted at any point, since the index is written last.
func (h *Home) update(from, top string, now index) error {
	var before index
	if _, err := os.Stat(h.Folder); err == nil {
		before, _ = readIndex(top + ".json") // without it, whatever differs counts as the user's
	}
	for name, old := range before.Files {
		path := filepath.Join(top, name)
		if _, stays := now.Files[name]; !stays && (!old.IsData || isAsPacked(path, old)) {
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(now.Files)) {
		path, file := filepath.Join(top, name), now.Files[name]
		old, wasPacked := before.Files[name]
		if file.IsData && old == file || isAsPacked(path, file) && old.Executable == file.Executable {
			continue
		}
		if info, err := os.Lstat(path); err == nil && info.IsDir() {
			_ = os.Remove(path) // the last version's folder, unless the server has put something in it
		}
		if _, err := os.Lstat(path); file.IsData && (wasPacked || err == nil) && !isAsPacked(path, old) && !isAsPacked(path, file) {
			h.Kept = append(h.Kept, path)
			continue
		}
		content, err := os.ReadFile(filepath.Join(from, name))
		if err != nil {
			return fmt.Errorf("%w\ninstall the bundle again", err)
		}
		if err := put(path, content, file.Executable); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(h.Folder, 0o700); err != nil || maps.Equal(before.Files, now.Files) {
		return err
	}
	return put(top+".json", indented(now), false)
}

func isAsPacked(path string, packed indexedFile) bool {
	content, err := os.ReadFile(path)
	return err == nil && sumOf(content) == packed.Sum && !hasPendingChanges(path)
}

func put(path string, content []byte, executable bool) error {
	if err := replacefile.Path(path, string(content), replacefile.Options{Perm: modeOf(executable)}); err != nil || !executable {
		return err
	}
	return os.Chmod(path, modeOf(executable)) // a file that is replaced keeps its mode
}

// ForgetBlanks unsets each variable in which a host has left the placeholder of a field.
func ForgetBlanks() {
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); value == "${user_config."+name+"}" {
			_ = os.Unsetenv(name) // the name is valid
		}
	}
}
