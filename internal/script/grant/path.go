package grant

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/sys/samepath"
)

// Access is what a script wants of a file.
type Access uint8

// Write includes Read.
const (
	Read Access = iota
	Write
)

// An area is a granted folder or file. Its links are followed once, when it is granted.
type area struct {
	route
	access Access
}

func (s *Set) addArea(name string, access Access) error {
	abs, err := s.Abs(name)
	if err != nil {
		return err
	}
	r, err := trace(abs, true)
	if err != nil {
		return fileError(name, err)
	}
	if r.info == nil && strings.Contains(name, "*") {
		return fmt.Errorf("%s: a path cannot have a wildcard\ngrant the folder, which covers all that is in it", shown(name))
	}
	s.areas = append(s.areas, area{r, access})
	return nil
}

// Readable returns the real paths of the granted folders and files.
func (s *Set) Readable() (paths []string) {
	for _, a := range s.areas {
		if !slices.Contains(paths, a.path) {
			paths = append(paths, a.path)
		}
	}
	return paths
}

// A place is an entry that the grants cover.
type place struct {
	entry
	name string // as the script wrote it
	top  string // the granted folder or file that covers it
}

// locate checks name against the grants. followLast is false for an operation on
// a link itself.
func (s *Set) locate(name string, access Access, followLast bool) (place, error) {
	abs, err := s.Abs(name)
	if err != nil {
		return place{}, err
	}
	if s.isForeignShare(abs) {
		return place{}, s.refusePath(name, route{entry: entry{path: abs}}, access)
	}
	r, err := trace(abs, followLast)
	if err != nil {
		return place{}, fileError(name, err)
	}
	top, ok := s.cover(r.path, access)
	if !ok {
		return place{}, s.refusePath(name, r, access)
	}
	if err := checkSystem(name, r.entry, access); err != nil {
		return place{}, err
	}
	return place{r.entry, name, top}, nil
}

// isForeignShare spots a path on a Windows share that no grant mentions. Merely
// looking at it would connect to that host.
func (s *Set) isForeignShare(abs string) bool {
	volume := filepath.VolumeName(abs)
	return len(volume) > len("C:") && !strings.EqualFold(volume, filepath.VolumeName(s.config.Dir)) &&
		!slices.ContainsFunc(s.areas, func(a area) bool { return strings.EqualFold(volume, filepath.VolumeName(a.path)) })
}

// cover returns the widest grant that holds path.
func (s *Set) cover(path string, access Access) (top string, ok bool) {
	for _, a := range s.areas {
		if a.access >= access && samepath.SpeltInside(path, a.path) && (!ok || len(a.path) < len(top)) {
			top, ok = a.path, true
		}
	}
	if ok {
		return top, true
	}
	// Where case or the form of accents does not matter, one folder has many spellings.
	for _, a := range s.areas {
		if a.access < access {
			continue
		}
		// A link that has appeared on the way to a grant must not move it.
		if top, ok = samepath.Inside(path, a.path); ok && samepath.Real(a.path) == a.path {
			return top, true
		}
	}
	return "", false
}

func (s *Set) refusePath(name string, r route, access Access) error {
	target := r.path
	kind, verb := "read", "reading"
	if access == Write {
		kind, verb = "write", "writing"
	}
	cause := fmt.Sprintf("%s %s is not allowed", verb, shown(name))
	grantedLink := func(step entry) bool {
		if _, isLink := samepath.Link(step.path, step.info); !isLink {
			return false
		}
		_, covered := s.cover(step.path, access)
		return covered
	}
	if slices.ContainsFunc(r.via, grantedLink) {
		cause += ": it leads to " + shown(target)
	}
	inScript := target
	if dir, err := trace(s.config.Dir, true); err == nil && samepath.SpeltInside(target, dir.path) && dir.path != separator {
		if inScript, _ = filepath.Rel(dir.path, target); startsAtHome(inScript) {
			inScript = "./" + inScript
		}
	}
	return s.refuse(cause, kind, filepath.ToSlash(inScript), target)
}

// locateFile is locate for reading or changing what a file holds.
func (s *Set) locateFile(name string, access Access) (place, error) {
	p, err := s.locate(name, access, true)
	if err != nil {
		return p, err
	}
	if err := checkOpenable(name, p.info); err != nil {
		return p, err
	}
	if err := s.checkPrivate(p, access); err != nil {
		return p, err
	}
	if access == Write {
		if err = s.checkContent(p); err == nil && s.config.Writing != nil {
			s.config.Writing(p.path)
		}
	}
	return p, err
}

// Path checks that the script may read or write a file, and returns its real
// absolute path, for a library that opens files itself. For Write it creates the
// granted folder if that does not exist yet. Prefer OpenFile: the answer is only
// good until something replaces a folder on the way with a link.
func (s *Set) Path(name string, access Access) (string, error) {
	p, err := s.locateFile(name, access)
	if err == nil && access == Write {
		err = p.createTop()
	}
	if err != nil {
		return "", err
	}
	return p.path, nil
}

// CheckLoad says whether load or require may read the script at an absolute
// path. Scripts in the served file's folder need no grant.
func (s *Set) CheckLoad(path string) error { return s.checkOwn(path, isScriptName) }

// CheckAsset is CheckLoad for the page of a view, or an icon.
func (s *Set) CheckAsset(path string) error {
	return s.checkOwn(path, func(path string) bool {
		extension := strings.ToLower(filepath.Ext(samepath.PlainName(path)))
		return slices.Contains([]string{".html", ".htm", ".svg", ".png", ".jpg", ".jpeg", ".webp", ".gif", ".ico"}, extension)
	})
}

// checkOwn needs no grant for a file in the served file's folder, if both its name
// and that of what it links to are of the kind.
func (s *Set) checkOwn(path string, isKind func(path string) bool) error {
	loader := s
	if isKind(path) {
		dir, err := trace(s.config.Dir, true)
		if err != nil {
			return fileError(s.config.Dir, err)
		}
		loader = &Set{config: s.config, areas: append(slices.Clip(s.areas), area{dir, Read})}
	}
	p, err := loader.locateFile(path, Read)
	if err == nil && !isKind(p.path) {
		_, err = s.locateFile(path, Read)
	}
	return err
}

// fileError words a system error with the path as the script wrote it.
func fileError(name string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, errDescriptor) {
		return never(name, err.Error())
	}
	for {
		switch e := err.(type) {
		case *Refusal:
			return e
		case *fs.PathError:
			err = e.Err
		case *os.LinkError:
			err = e.Err
		default:
			return fmt.Errorf("%s: %w", shown(name), err)
		}
	}
}
