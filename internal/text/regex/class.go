package regex

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// A class is a set of characters.
type class struct {
	ascii  [utf8.RuneSelf]bool
	ranges []rune // first and last of each, in order
}

func newClass(ranges []rune) *class {
	c := &class{ranges: ranges}
	for r := range rune(utf8.RuneSelf) {
		c.ascii[r] = c.has(r)
	}
	return c
}

// foldedClass holds r in each of its cases.
func foldedClass(r rune) *class {
	ranges := []rune{r, r}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		ranges = append(ranges, other, other)
	}
	slices.Sort(ranges)
	return newClass(ranges)
}

func (c *class) has(r rune) bool {
	i, found := slices.BinarySearch(c.ranges, r)
	return found || i%2 == 1
}

// width returns the size of the character at a place, or 0 if the class lacks it.
func (c *class) width(text string, at int) int {
	switch {
	case at >= len(text):
	case text[at] >= utf8.RuneSelf:
		if r, size := utf8.DecodeRuneInString(text[at:]); c.has(r) {
			return size
		}
	case c.ascii[text[at]]:
		return 1
	}
	return 0
}

// span returns where a run of the class's characters ends.
func (c *class) span(text string, at int) int {
	for {
		for at < len(text) && text[at] < utf8.RuneSelf && c.ascii[text[at]] {
			at++
		}
		size := c.width(text, at)
		if size == 0 {
			return at
		}
		at += size
	}
}

// A byteSet holds the bytes that can come next.
type byteSet [256]bool

func (s *byteSet) addClass(c *class) {
	wide := len(c.ranges) > 0 && c.ranges[len(c.ranges)-1] >= utf8.RuneSelf
	for b := range s {
		s[b] = s[b] || b < utf8.RuneSelf && c.ascii[b] || b >= utf8.RuneSelf && wide
	}
}

// meets reports whether s admits a character of c.
func (s *byteSet) meets(c *class) bool {
	if s == nil {
		return true
	}
	var starts byteSet
	starts.addClass(c)
	for b := range s {
		if s[b] && starts[b] {
			return true
		}
	}
	return false
}

// admits reports whether text can go on at a place. A nil set admits anything, even the end.
func (s *byteSet) admits(text string, at int) bool { return s == nil || at < len(text) && s[text[at]] }
