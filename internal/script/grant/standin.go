package grant

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/sys/samepath"
)

// checkStandIn refuses a file that the system could run in place of a granted
// program: one of its name in PATH, or on Windows one that adds an ending to it.
func (s *Set) checkStandIn(p place) error {
	name := samepath.PlainName(p.path)
	for _, program := range s.programs {
		if !standsInFor(name, program) {
			continue
		}
		folder := lookAt(filepath.Dir(p.path))
		if slices.ContainsFunc(foldersOf(program), func(r route) bool { return sameEntry(r.entry, folder) }) {
			return never(p.name, "cannot be changed: it could run in place of the granted program "+shown(program))
		}
	}
	return nil
}

func standsInFor(name, program string) bool {
	base, ending := samepath.PlainName(program), strings.ToUpper(filepath.Ext(name))
	switch {
	case program == "*":
		return false
	case !onWindows:
		return isBareName(program) && strings.EqualFold(name, base) // a path has a guard of its own
	case ending == ".DLL": // a program loads those beside it before the system's
		return true
	}
	endings := strings.Split(strings.ToUpper(cmp.Or(os.Getenv("PATHEXT"), ".COM;.EXE;.BAT;.CMD")), ";")
	return strings.EqualFold(name, base) || slices.Contains(endings, ending) && strings.EqualFold(name, base+ending)
}

// foldersOf returns the folders in which a program is looked for.
func foldersOf(program string) (folders []route) {
	paths := []string{filepath.Dir(program)}
	if isBareName(program) {
		paths = searchPath()
	}
	for _, path := range paths {
		r, _ := trace(path, true) // nothing runs from a loop of links
		folders = append(folders, r)
	}
	return folders
}

// leadsToPrograms reports whether a granted program is looked for in or below e.
func (s *Set) leadsToPrograms(e entry) bool {
	return slices.ContainsFunc(s.programs, func(program string) bool {
		return program != "*" && slices.ContainsFunc(foldersOf(program), func(r route) bool { return r.passes(e) })
	})
}
