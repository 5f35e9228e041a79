package grant

import (
	"fmt"
	"slices"
)

const privateFile = "a file in which the server keeps tokens, a key or callers' data"

// private returns the server's own files that no grant names for that access.
func (s *Set) private(access Access) (routes []route) {
	for _, path := range s.config.Private {
		r, _ := trace(path, true) // as in guards
		if !slices.ContainsFunc(s.areas, func(a area) bool { return a.access >= access && a.path == r.path }) {
			routes = append(routes, r)
		}
	}
	return routes
}

// checkPrivate keeps a tool that serves a folder from handing out the tokens in it.
func (s *Set) checkPrivate(p place, access Access) error {
	for _, r := range s.private(access) {
		if sameEntry(r.entry, p.entry) {
			return &Refusal{fmt.Sprintf("%s is %s\nonly a grant that names the file itself covers it", shown(p.name), privateFile)}
		}
	}
	return nil
}
