package fs

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type globArgs struct {
	Pattern      string           `arg:"pattern" doc:"such as \"docs/**/*.md\"; with / at the end it matches only folders"`
	Exclude      value.Value      `arg:"exclude,optional" type:"list[str] | str" doc:"patterns for what to leave out, with all below it; one without a / matches a name at any depth"`
	Root         string           `arg:"root,optional" doc:"the folder that a relative pattern and its results start at"`
	OnUnreadable builtin.Function `arg:"on_unreadable,optional" doc:"called with each folder that was passed over because it may not be read"`
}

// A search is one run of glob.
type search struct {
	root        string
	exclude     []string
	call        *builtin.Call
	base        string   // the folder before the first wildcard
	rest        string   // the pattern below base
	steps       []string // the elements of rest, as far as each matches exactly one name
	endless     bool     // anything may lie below steps
	foldersOnly bool
	found       names
	unreadable  []string
}

func glob(c *builtin.Call, args globArgs) (value.Value, error) {
	exclude, err := patterns(args.Exclude)
	if err != nil {
		return nil, value.AtKey(err, "exclude")
	}
	args.Pattern = filepath.ToSlash(args.Pattern)
	for i := range exclude {
		exclude[i] = slashedExclusion(exclude[i])
	}
	for _, pattern := range append([]string{args.Pattern}, exclude...) {
		if err := checkPattern(pattern); err != nil {
			return nil, err
		}
	}
	s := search{root: args.Root, exclude: exclude, call: c}
	args.Pattern, s.foldersOnly = strings.CutSuffix(args.Pattern, "/")
	s.base, s.rest = doublestar.SplitPattern(args.Pattern)
	for step := range strings.SplitSeq(s.rest, "/") {
		// An element is not valid by itself when braces span a slash.
		if s.endless = step == "**" || !doublestar.ValidatePattern(step); s.endless {
			break
		}
		s.steps = append(s.steps, step)
	}
	found, err := waitFor(c, func() (value.Value, error) {
		if err := s.walk("", 0); err != nil && !isAbsent(err) {
			return nil, err
		}
		return s.found.sorted(), nil
	})
	slices.Sort(s.unreadable)
	for i := 0; err == nil && args.OnUnreadable != nil && i < len(s.unreadable); i++ {
		_, err = args.OnUnreadable.Call(c, value.String(s.unreadable[i]))
	}
	return found, err
}

func patterns(given value.Value) ([]string, error) {
	switch {
	case given == nil:
		return nil, nil
	case given.Kind() == value.KindString:
		given = value.List{given}
	}
	return builtin.AsStrings(given)
}

// slashedExclusion takes a backslash for a separator on Windows, except where it escapes a bracket.
func slashedExclusion(pattern string) string {
	slashed := []byte(filepath.ToSlash(pattern))
	for i := 1; i < len(pattern); i++ {
		if strings.ContainsRune("[]{}", rune(pattern[i])) {
			slashed[i-1] = pattern[i-1]
		}
	}
	return string(slashed)
}

func checkPattern(pattern string) error {
	switch {
	case pattern == "" || len(pattern) > limits.PathBytes || !doublestar.ValidatePattern(pattern):
		return fmt.Errorf("%.200q is not a valid pattern\nclose each [ and {, or write it as [[] or [{]", pattern)
	case strings.Count(pattern, "{") > limits.GlobAlternatives:
		return fmt.Errorf("the pattern %.200q has more than %d groups in braces", pattern, limits.GlobAlternatives)
	}
	return nil
}

// walk searches the folder dir, which is depth levels below base.
func (s *search) walk(dir string, depth int) error {
	var below []string
	err := eachEntry(s.call, s.onDisk(dir), func(entry fs.DirEntry) error {
		rel := path.Join(dir, entry.Name())
		if depth < len(s.steps) && !matches(s.steps[depth], entry.Name()) || s.excludes(rel) {
			return nil
		}
		if entry.IsDir() && (s.endless || depth+1 < len(s.steps)) {
			below = append(below, rel)
		}
		if (entry.IsDir() || !s.foldersOnly) && matches(s.rest, rel) {
			return s.found.add(s.result(rel))
		}
		return nil
	})
	for _, folder := range below {
		if err != nil {
			break
		}
		if err = s.walk(folder, depth+1); errors.Is(err, fs.ErrPermission) {
			s.unreadable = append(s.unreadable, s.result(folder))
		}
		if isUnreadable(err) {
			err = nil
		}
	}
	return err
}

// matches ignores the form of accents, which differs between what people type and what macOS stores.
func matches(pattern, name string) bool {
	return doublestar.MatchUnvalidated(norm.NFC.String(pattern), norm.NFC.String(name))
}

func isUnreadable(err error) bool {
	return isAbsent(err) || errors.Is(err, fs.ErrPermission)
}

// result is a match as the script's pattern would spell it.
func (s *search) result(rel string) string {
	switch {
	case s.base != ".":
		return strings.TrimSuffix(s.base, "/") + "/" + rel
	case startsAfresh(rel): // a file named ~
		return "./" + rel
	}
	return rel
}

func (s *search) onDisk(rel string) string {
	name := s.base
	if rel != "" {
		name = s.result(rel)
	}
	switch {
	case s.root == "" || startsAfresh(name):
		return name
	case name == ".":
		return s.root
	}
	return s.root + "/" + name
}

func (s *search) excludes(rel string) bool {
	return slices.ContainsFunc(s.exclude, func(pattern string) bool {
		if pattern = strings.TrimSuffix(pattern, "/"); !strings.Contains(pattern, "/") {
			return matches(pattern, path.Base(rel))
		}
		pattern = strings.TrimPrefix(pattern, "./")
		return matches(pattern, rel) || matches(pattern, s.result(rel))
	})
}
