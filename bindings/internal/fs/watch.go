package fs

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type watchArgs struct {
	Path      string           `arg:"path" doc:"a file or folder, which need not exist yet"`
	Fn        builtin.Function `arg:"fn" doc:"may take the list of paths that have appeared, changed or gone"`
	Recursive bool             `arg:"recursive" default:"false" doc:"also watch the folders inside it"`
}

func watchFunc() *builtin.Func {
	return builtin.Define("watch", "None",
		"Runs a function when a file, or what a folder holds, changes while the script is served. It runs as that of `mcp.every` does. "+
			"After a change during a reload, the list holds just `path`.", watch).Only(builtin.WhileLoading)
}

// A watcher compares listings, which works alike on every system and on network drives.
type watcher struct {
	watchArgs
	takesPaths bool

	mu       sync.Mutex // a run that has timed out may not have ended
	reported listing
	digest   string // of reported
	latest   listing
	looks    int // since latest came to differ from reported
	ticks    int // runs since the last look
	hasRun   bool
	failure  string   // of the last look
	owed     []string // what the function has been given, but has not finished with
}

// A listing has a stamp for each path.
type listing map[string]stamp

type stamp struct{ size, modified int64 }

func watch(c *builtin.Call, args watchArgs) (value.Value, error) {
	w := &watcher{watchArgs: args, takesPaths: len(args.Fn.Signature().Params) > 0}
	err := c.Wait(func() (err error) {
		w.reported, err = w.list(c, c.Script.Grants)
		w.digest = w.reported.digest()
		return err
	})
	if err != nil {
		return nil, err
	}
	return nil, registry.Of(c.Script).AddTimer(registry.Timer{Every: limits.WatchPeriod, Run: w.run})
}

func (w *watcher) run(c *builtin.Call) (value.Dict, error) {
	var changed []string
	var digest string
	err := c.Wait(func() (err error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		if changed, err = w.look(c); changed != nil {
			changed = slices.Compact(slices.Sorted(slices.Values(append(changed, w.owed...))))
			if len(changed) > limits.WatchEntries {
				changed = []string{w.Path}
			}
			w.owed = changed
		}
		digest = w.digest
		return err
	})
	if err == nil && changed != nil {
		var arguments []value.Value
		if w.takesPaths {
			arguments = append(arguments, value.Strings(changed))
		}
		if _, err = w.Fn.Call(c, arguments...); err == nil {
			w.mu.Lock()
			w.owed = nil
			w.mu.Unlock()
		}
	}
	return value.Dict{value.F("reported", value.String(digest))}, err
}

// look returns the paths to report now.
func (w *watcher) look(c *builtin.Call) ([]string, error) {
	if !w.hasRun && len(c.Request.Arguments) > 0 {
		w.hasRun = true
		// The worker before this one left a note of what it had reported.
		if note, _ := builtin.AsDict(value.JSON(c.Request.Arguments)); note.Get("reported") != value.String(w.digest) {
			return []string{w.Path}, nil
		}
	}
	w.hasRun = true
	// A large folder is listed less often, unless it is changing.
	if w.ticks++; w.looks == 0 && w.ticks*limits.WatchEntriesPerPeriod < len(w.reported) {
		return nil, nil
	}
	w.ticks = 0
	now, err := w.list(c, c.Script.Grants)
	if err != nil {
		if err.Error() == w.failure { // once is enough
			return nil, nil
		}
		w.failure = err.Error()
		return nil, fmt.Errorf("fs.watch: %w", err)
	}
	settled := maps.Equal(now, w.latest)
	w.latest, w.failure = now, ""
	const mostLooks = 4
	if maps.Equal(now, w.reported) {
		w.looks = 0
		return nil, nil
	}
	if w.looks++; !settled && w.looks < mostLooks { // a file may be half written
		return nil, nil
	}
	changed := now.differences(w.reported)
	w.reported, w.digest, w.looks = now, now.digest(), 0
	return changed, nil
}

func (l listing) differences(before listing) (paths []string) {
	for name, now := range l {
		if was, ok := before[name]; !ok || was != now {
			paths = append(paths, name)
		}
	}
	for name := range before {
		if _, ok := l[name]; !ok {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths
}

func (l listing) digest() string {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(l)) {
		_, _ = fmt.Fprintln(sum, name, l[name]) // a hash never fails
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

func (w *watcher) list(ctx context.Context, grants *grant.Set) (listing, error) {
	found := listing{}
	_, info, err := grants.Stat(w.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return found, nil
	case err != nil:
		return nil, err
	case !info.IsDir():
		return listing{w.Path: stampOf(info)}, nil
	}
	for folders := []string{filepath.ToSlash(w.Path)}; len(folders) > 0 && ctx.Err() == nil; folders = folders[1:] {
		entries, err := entriesOf(grants, folders[0])
		if err != nil && len(found) == 0 { // one inside may be unreadable, or have gone
			return nil, err
		}
		for _, entry := range entries {
			name := path.Join(folders[0], entry.Name())
			if found[name] = stampOf(entry); entry.IsDir() && w.Recursive {
				folders = append(folders, name)
			}
		}
		if len(found) > limits.WatchEntries {
			return nil, fmt.Errorf("%s holds more than the limit of %d files and folders\nwatch a smaller folder", w.Path, limits.WatchEntries)
		}
	}
	return found, ctx.Err()
}

func entriesOf(grants *grant.Set, name string) ([]fs.FileInfo, error) {
	folder, err := grants.OpenFile(name, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	entries, err := folder.Readdir(limits.WatchEntries + 1)
	if err == io.EOF {
		err = nil
	}
	return entries, err
}

// stampOf leaves out a folder's own time, which changes with what it holds.
func stampOf(info fs.FileInfo) stamp {
	if info.IsDir() {
		return stamp{size: -1}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}
