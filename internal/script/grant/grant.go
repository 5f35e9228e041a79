// Package grant decides what a script may reach: files, hosts, programs and
// environment variables. Every route to one of those goes through a Set.
package grant

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
)

// Config is what a Set starts from.
type Config struct {
	Dir     string         // the script's folder, absolute
	Lua     bool           // refusals show mcp.allow in Lua, not in Starlark
	Flags   backend.Grants // from the command line; relative paths start at the working directory
	Sandbox bool           // Allow adds nothing
	// Protected returns what no script may write: the absolute paths of the files
	// that were loaded or looked for, and of the folders that are served.
	Protected func() (files, folders []string)
	// Private has the absolute paths of files that only a grant of the very file covers.
	Private []string
	// Writing, if set, hears the real path of each file whose content may be about to change.
	Writing func(path string)
}

// A Set holds the grants of one served file. It is safe for concurrent use once
// the script has loaded.
type Set struct {
	config   Config
	listed   backend.Grants
	areas    []area
	hosts    []hostPattern
	programs []string // bare names, absolute paths and "*"
	resolver *net.Resolver
}

// New returns the grants of a script that has not yet declared any.
func New(config Config) (*Set, error) {
	s := &Set{config: config}
	flags, err := Absolute(config.Flags)
	if err != nil {
		return nil, err
	}
	if err := s.add(flags); err != nil {
		return nil, fmt.Errorf("--allow-%w", err)
	}
	return s, nil
}

// Absolute returns grants from the command line in a form that means the same
// in any working directory.
func Absolute(flags backend.Grants) (backend.Grants, error) {
	var readErr, writeErr, runErr error
	flags.Read, readErr = fromWorkingDir(flags.Read, false)
	flags.Write, writeErr = fromWorkingDir(flags.Write, false)
	flags.Run, runErr = fromWorkingDir(flags.Run, true)
	return flags, errors.Join(readErr, writeErr, runErr)
}

func fromWorkingDir(paths []string, programs bool) ([]string, error) {
	paths = slices.Clone(paths)
	for i, path := range paths {
		if path == "" || startsAtHome(path) || programs && isBareName(path) {
			continue
		}
		var err error
		if paths[i], err = samepath.Abs(path); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// Allow adds what a script declares while it loads. In a sandbox it only checks
// that the grants are well formed.
func (s *Set) Allow(grants backend.Grants) error {
	if s.config.Sandbox {
		return (&Set{config: s.config}).add(grants)
	}
	return s.add(grants)
}

func (s *Set) add(grants backend.Grants) error {
	for _, kind := range []struct {
		name   string
		items  []string
		listed *[]string
		add    func(string) error
	}{
		{"net", grants.Net, &s.listed.Net, s.addHost},
		{"read", grants.Read, &s.listed.Read, func(path string) error { return s.addArea(path, Read) }},
		{"write", grants.Write, &s.listed.Write, func(path string) error { return s.addArea(path, Write) }},
		{"run", grants.Run, &s.listed.Run, s.addProgram},
		{"env", grants.Env, &s.listed.Env, checkVariablePattern},
	} {
		for _, item := range kind.items {
			if slices.Contains(*kind.listed, item) {
				continue
			}
			if strings.TrimSpace(item) == "" {
				return fmt.Errorf("%s: a grant cannot be empty", kind.name)
			}
			if err := kind.add(item); err != nil {
				return fmt.Errorf("%s: %w", kind.name, err)
			}
			*kind.listed = append(*kind.listed, item)
		}
	}
	return nil
}

// List returns the grants in force. Those of the script are as it wrote them,
// and paths from the command line are absolute.
func (s *Set) List() backend.Grants { return s.listed }
