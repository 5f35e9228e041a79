package install

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// A change edits one server in d. old is its entry, or nil if it has none.
type change func(d *document, old any) error

// edit applies a change to the file, and starts over if another program is
// writing it.
func (c Config) edit(name string, apply change) (Result, error) {
	deadline := time.Now().Add(limits.HostConfigWait)
	for {
		result, err := c.tryEdit(name, apply)
		if err == nil {
			return result, nil
		}
		if errors.Is(err, errBusy) && time.Now().Before(deadline) {
			time.Sleep(10 * time.Millisecond)
			continue
		}
		if _, ok := errors.AsType[*placeError](err); ok {
			return Result{}, fmt.Errorf("%s:%w\nthe file was left as it is; mend that line and try again", c.Path, err)
		}
		return Result{}, fmt.Errorf("%s: %w", c.Path, err)
	}
}

func (c Config) tryEdit(name string, apply change) (Result, error) {
	file, err := readFile(c.Path)
	if err != nil {
		return Result{}, err
	}
	enc := encodingOf(file.data)
	before, err := enc.decode(file.data)
	if err != nil {
		return Result{}, err
	}
	after, result, err := c.Host.rewrite(before, name, apply)
	if err != nil || !result.Changed {
		return result, err
	}
	if enc.utf16 != nil {
		result.Warnings = append(result.Warnings, fmt.Sprintf("%s is UTF-16, and stays so; if %s cannot read it, save it as UTF-8", c.Path, c.Host.Title))
	}
	if c.DryRun {
		result.Diff = udiff.Unified(c.Path, c.Path, before, after)
		return result, nil
	}
	result.Backup, err = file.replace(enc.encode(after), c.backupPath())
	return result, err
}

func (h Host) format() format {
	if h.toml {
		return tomlFormat{}
	}
	return jsonc{}
}

// rewrite applies a change to the text of a config.
func (h Host) rewrite(text, name string, apply change) (string, Result, error) {
	d := &document{h.format(), text}
	before, err := d.format.decode(text)
	if err != nil {
		return "", Result{}, err
	}
	servers, _ := before[h.key].(map[string]any)
	old, existed := servers[name]
	if err := apply(d, old); err != nil {
		return "", Result{}, err
	}
	// Whatever the layout, never save a config that has lost something else.
	after, err := d.format.decode(d.text)
	if err != nil || h.allBut(name, before) != h.allBut(name, after) {
		return "", Result{}, fmt.Errorf("%q cannot be changed without disturbing the rest, so the file was left as it is; edit it by hand", name)
	}
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(servers)), func(other string) bool { return other == name })
	return d.text, Result{Changed: d.text != text, Existed: existed, Others: others}, nil
}

// allBut prints a decoded config without one server. Printed forms can be
// compared where the values cannot: TOML has NaN.
func (h Host) allBut(name string, config map[string]any) string {
	servers, _ := config[h.key].(map[string]any)
	config, servers = maps.Clone(config), maps.Clone(servers)
	delete(config, h.key)
	delete(servers, name)
	return fmt.Sprintf("%q %q", config, servers)
}
