// Package install adds a server to a host's config, and removes it again.
//
// A config belongs to its user, so it is never decoded and written out afresh.
// An edit splices text into the file and leaves every other byte as it was.
package install

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/sys/samepath"
)

const program = "mcpscript"

// A Server is an entry in a host's config.
type Server struct {
	Name    string
	Command string
	Args    []string
	Env     map[string]string

	// Replace lets the server take the name from another program or script.
	Replace bool
}

// A Config is one host's config file, which need not exist yet.
type Config struct {
	Host   Host
	Path   string
	DryRun bool // work out the Result, and write nothing

	// BackupDir holds the backup, which otherwise lies beside the config.
	BackupDir string
}

// A Result says what an edit did.
type Result struct {
	Changed  bool
	Existed  bool     // the config had a server of that name
	Others   []string // the names of its other servers
	Diff     string   // in a dry run
	Backup   string   // the file that holds the config as it was, if any
	Warnings []string
}

// Add puts s in the config. An entry from an earlier Add is brought up to
// date in place, and keeps the variables and settings that s does not name.
func (c Config) Add(s Server) (Result, error) {
	if err := c.Host.check(s); err != nil {
		return Result{}, err
	}
	var surprises []string
	result, err := c.edit(s.Name, func(d *document, old any) error {
		if entry := savedFrom(old); entry.runs(s.Command) {
			if script := entry.otherScript(s); script != "" && !s.Replace {
				return nameTaken(script, s.Name)
			}
			surprises = entry.surprisesOf(s)
			return d.update([]string{c.Host.key, s.Name}, entry, c.Host.entry(s))
		}
		if old != nil && !s.Replace {
			return nameTaken("another program", s.Name)
		}
		if err := d.remove(c.Host.key, s.Name); err != nil {
			return err
		}
		return d.set([]string{c.Host.key, s.Name}, c.Host.entry(s))
	})
	result.Warnings = slices.Concat(result.Warnings, surprises, c.Host.warnings(s))
	return result, err
}

// KeptEnv returns the variables of the entry that adding s would update, if there is one.
func (c Config) KeptEnv(s Server) map[string]string {
	if entry := c.entries()[s.Name]; entry.runs(s.Command) && (entry.otherScript(s) == "" || s.Replace) {
		return entry.env()
	}
	return nil
}

// NamesFor returns the servers that word stands for: the one of that name, or else
// those that command was installed to run for that path.
func (c Config) NamesFor(word, command string) []string {
	entries := c.entries()
	if _, ok := entries[word]; ok || word == "" {
		return []string{word}
	}
	path, err := samepath.Abs(word)
	if err != nil {
		return nil
	}
	usual := c.Host.DefaultName(path)
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(entries)), func(name string) bool {
		return !entries[name].runs(command) || !slices.ContainsFunc(entries[name].scripts(), isSameAs(path))
	})
	if slices.Contains(names, usual) || len(names) == 0 && entries[usual].runs(command) && entries[usual].mayBeCalled(path) {
		return []string{usual}
	}
	return names
}

// entries returns none for a broken config, which an edit then reports.
func (c Config) entries() map[string]saved {
	file, err := readFile(c.Path)
	if err != nil {
		return nil
	}
	text, err := encodingOf(file.data).decode(file.data)
	if err != nil {
		return nil
	}
	config, err := c.Host.format().decode(text)
	if err != nil {
		return nil
	}
	entries := map[string]saved{}
	for name, entry := range savedFrom(config[c.Host.key]) {
		entries[name] = savedFrom(entry)
	}
	return entries
}

// Remove takes the named server out of the config, if it is there.
func (c Config) Remove(name string) (Result, error) {
	return c.edit(name, func(d *document, _ any) error { return d.remove(c.Host.key, name) })
}

func nameTaken(by, name string) error {
	return fmt.Errorf("%s is installed as %q\nchoose another name with --name, or pass --name %[2]s to replace it", by, name)
}

func (h Host) entry(s Server) object {
	var entry, env object
	if h.typed {
		entry = append(entry, field{"type", "stdio"})
	}
	entry = append(entry, field{"command", s.Command}, field{"args", s.Args})
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		env = append(env, field{name, s.Env[name]})
	}
	if env != nil {
		entry = append(entry, field{"env", env})
	}
	return entry
}

func (s Server) values() []string {
	return slices.Concat([]string{s.Command}, s.Args, slices.Sorted(maps.Values(s.Env)))
}

func (h Host) check(s Server) error {
	if s.Name == "" {
		return errors.New("the server's name is empty; give one with --name")
	}
	if h.noUnderscore && strings.Contains(s.Name, "_") {
		return fmt.Errorf("%s takes no underscore in a server's name; try --name %s", h.Title, strings.ReplaceAll(s.Name, "_", "-"))
	}
	for _, text := range slices.Concat(s.values(), slices.Collect(maps.Keys(s.Env)), []string{s.Name}) {
		if !utf8.ValidString(text) {
			return fmt.Errorf("%q is not UTF-8, so no config can hold it; rename it", text)
		}
	}
	return nil
}

func (h Host) warnings(s Server) (warnings []string) {
	if !allPlain(s.Name) {
		warnings = append(warnings, fmt.Sprintf("%s may refuse the name %q; letters, digits and - are safe", h.Title, s.Name))
	}
	// The value may be a secret, so the warning does not quote it.
	if h.expands != "" && slices.ContainsFunc(s.values(), func(v string) bool { return strings.Contains(v, h.expands) }) {
		warnings = append(warnings, fmt.Sprintf("a value contains %s, which %s reads as the start of a variable", h.expands, h.Title))
	}
	return warnings
}
