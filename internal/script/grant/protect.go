package grant

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcpscript/mcpscript/internal/sys/samepath"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
)

// A guard is a file or served folder that decides what runs here, so that
// changing it would let a tool grant itself more.
type guard struct {
	route
	folder bool
	what   string
}

// guards is worked out for each write: links and folders can change at any time.
func (s *Set) guards() []guard {
	var all []guard
	add := func(path string, folder bool, what string) {
		r, _ := trace(path, true) // a loop of links still has a way to guard
		all = append(all, guard{r, folder, what})
	}
	const script = "a script that this server loads"
	if s.config.Protected != nil {
		files, folders := s.config.Protected()
		for _, file := range files {
			add(file, false, script)
		}
		for _, folder := range folders {
			add(folder, true, "a folder that this server serves")
			entries, _ := os.ReadDir(folder) // what cannot be listed is not served
			for _, e := range entries {
				if e.Type()&fs.ModeSymlink != 0 && isScriptName(e.Name()) {
					add(filepath.Join(folder, e.Name()), false, script)
				}
			}
		}
	}
	for _, program := range s.programs {
		if filepath.IsAbs(program) {
			add(program, false, "a program that the script may run")
		}
	}
	if self, err := os.Executable(); err == nil {
		add(self, false, "the server's own program")
	}
	for _, r := range s.private(Write) {
		all = append(all, guard{r, false, privateFile})
	}
	return all
}

// checkContent refuses to create or change a guarded file.
func (s *Set) checkContent(p place) error { return s.checkGuards(p, s.guards()) }

func (s *Set) checkGuards(p place, guards []guard) error {
	for _, g := range guards {
		switch {
		case !g.folder && sameEntry(g.entry, p.entry):
			return never(p.name, "cannot be changed: it is "+g.what)
		case g.folder && isScriptName(p.path) && sameEntry(g.entry, lookAt(filepath.Dir(p.path))):
			return never(p.name, "cannot be changed: it is a script in "+g.what)
		}
	}
	return s.checkStandIn(p)
}

// checkName refuses to remove, move or replace a guarded file, or any folder or
// link on the way to one.
func (s *Set) checkName(p place) error {
	guards := s.guards()
	if err := s.checkGuards(p, guards); err != nil {
		return err
	}
	for _, g := range guards {
		if g.passes(p.entry) {
			return never(p.name, "cannot be moved, replaced or removed: it leads to "+g.what)
		}
	}
	if filepath.Dir(p.path) == p.path {
		return never(p.name, "is the root of a file system")
	}
	return nil
}

// checkArrival refuses to move a link, or a folder that may hold one, to where a
// grant points. The next load would follow it and grant its target.
func (s *Set) checkArrival(from, to place) error {
	if !from.isRegular() && slices.ContainsFunc(s.areas, func(a area) bool { return a.passes(to.entry) }) {
		return never(to.name, "is named by a grant, so only a plain file can be moved there")
	}
	if !from.isRegular() && s.leadsToPrograms(to.entry) {
		return never(to.name, "is where a granted program is looked for, so only a plain file can be moved there")
	}
	return nil
}

func (r route) passes(e entry) bool {
	return slices.ContainsFunc(r.via, func(step entry) bool { return sameEntry(step, e) })
}

// sameEntry reports whether a and b are one file, or could be once it is created.
func sameEntry(a, b entry) bool {
	return samepath.MayBeOneFile(samepath.Step{Path: a.path, Info: a.info}, samepath.Step{Path: b.path, Info: b.info})
}

func isScriptName(path string) bool { return scriptname.IsScript(samepath.PlainName(path)) }
