// Package grant decides what a script may reach.
package grant

import (
	"fmt"
	"path/filepath"

	"github.com/mcpscript/mcpscript/internal/decl"
)

// Config is what a Set starts from.
type Config struct {
	Dir     string      // the script's folder, absolute
	Flags   decl.Grants // from the command line; relative paths start at the working directory
	Sandbox bool        // Allow adds nothing
	// Protected returns what no script may write: the absolute paths of the files
	// that were loaded or looked for, and of the folders that are served.
	Protected func() (files, folders []string)
}

// A Set holds the grants of one served file. It is safe for concurrent use once
// the script has loaded.
type Set struct {
	config Config
}

// New returns the grants of a script that has not yet declared any.
func New(config Config) (*Set, error) { return &Set{config: config}, nil }

// List returns the grants in force.
func (s *Set) List() decl.Grants { return s.config.Flags }

// CheckLoad says whether load or require may read the script at an absolute path.
func (s *Set) CheckLoad(path string) error {
	if rel, err := filepath.Rel(s.config.Dir, path); err != nil || !filepath.IsLocal(rel) {
		return fmt.Errorf("%s is outside the script's folder", path)
	}
	return nil
}
