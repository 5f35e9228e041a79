package html

import (
	"fmt"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// checkSize refuses a page that would have too many elements, since a parse
// cannot be stopped. A parser opens each unclosed formatting tag again in every
// block that follows, so a small page can become a huge tree.
func checkSize(text string) error {
	var open unclosed
	elements := 0
	for tokens := html.NewTokenizer(strings.NewReader(text)); elements <= limits.DocumentNodes; {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			return nil
		case html.StartTagToken, html.SelfClosingTagToken:
			source := string(tokens.Raw())
			name, _ := tokens.TagName()
			tag := atom.Lookup(name)
			if open.start(tag, source); dom.NameIsBlockNode(tag.String()) {
				elements += len(open)
			}
			elements++
		case html.EndTagToken:
			name, _ := tokens.TagName()
			open.end(atom.Lookup(name))
		}
	}
	return fmt.Errorf("more than the limit of %d elements, counting those that unclosed tags such as <b> repeat", limits.DocumentNodes)
}

// unclosed lists the open formatting tags, and the tables that confine them.
type unclosed []openTag

type openTag struct {
	tag    atom.Atom
	source string
}

// deepestTracked is above the parser's own limit on nesting, and keeps the count linear.
const deepestTracked = 600

func (u *unclosed) start(tag atom.Atom, source string) {
	switch tag {
	case atom.Td, atom.Th:
		if table := u.last(atom.Table); table >= 0 {
			*u = (*u)[:table+1]
		}
	case atom.Table, atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		// A parser repeats only a few tags that are alike.
		if this := (openTag{tag, source}); len(*u) < deepestTracked && (tag == atom.Table || !slices.Contains(*u, this)) {
			*u = append(*u, this)
		}
	}
}

func (u *unclosed) end(tag atom.Atom) {
	if i := u.last(tag); i >= 0 && tag == atom.Table {
		*u = (*u)[:i]
	} else if i >= 0 {
		*u = slices.Delete(*u, i, i+1)
	}
}

func (u *unclosed) last(tag atom.Atom) int {
	for i, open := range slices.Backward(*u) {
		if open.tag == tag {
			return i
		}
	}
	return -1
}
