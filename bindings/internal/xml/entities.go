package xml

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// entities are those that a text declares, by name.
type entities map[string]*entity

type entity struct {
	text     string
	external bool
	expanded bool
}

var errEntities = fmt.Errorf("the entities expand past the limit of %d MiB or %d levels", limits.EntityBytes>>20, limits.XMLDepth)

var entityDeclaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<!ENTITY\s+([^\s%]+)\s+("[^"]*"|'[^']*'|SYSTEM|PUBLIC)`)
})

// read notes the declarations of a DOCTYPE. The first for a name counts.
func (e entities) read(doctype string) {
	for _, found := range entityDeclaration().FindAllStringSubmatch(doctype, -1) {
		if name, text := found[1], found[2]; e[name] == nil {
			e[name] = &entity{text: text[1 : len(text)-1], external: text == "SYSTEM" || text == "PUBLIC"}
		}
	}
}

// cutReference finds the next &name; in text. Without one, name is "".
func cutReference(text string) (before, name, after string) {
	for at := 0; ; {
		start := strings.IndexByte(text[at:], '&')
		if start < 0 {
			return text, "", ""
		}
		at += start + 1
		if end := strings.IndexAny(text[at:], ";&< \t\r\n"); end > 0 && text[at+end] == ';' {
			return text[:at-1], text[at : at+end], text[at+end+1:]
		}
	}
}

// usedIn returns the text of each entity that body uses, and measures what they
// would add before any is put in. HTML's entities count too, since feeds use them.
func (e entities) usedIn(body string) (map[string]string, error) {
	used := map[string]string{}
	room := limits.EntityBytes
	for _, name, rest := cutReference(body); name != ""; _, name, rest = cutReference(rest) {
		text, known, err := e.expand(name, &room, 0)
		if err != nil {
			return nil, err
		}
		if known && name[0] != '#' {
			used[name] = text
		}
	}
	return used, nil
}

// expand takes the size of a declared entity from room, at each use.
func (e entities) expand(name string, room *int, depth int) (text string, known bool, err error) {
	declared := e[name]
	if declared == nil {
		// HTML also reads the start of "&copyright;" as an entity.
		text = html.UnescapeString("&" + name + ";")
		return text, text == ";" || !strings.HasSuffix(text, ";"), nil
	}
	if depth > limits.XMLDepth {
		return "", false, errEntities
	}
	if declared.external || !declared.expanded && strings.Contains(declared.text, "<") {
		return "", false, nil
	}
	if !declared.expanded {
		var whole strings.Builder
		for rest := declared.text; rest != ""; {
			var before, inner string
			before, inner, rest = cutReference(rest)
			if whole.WriteString(before); inner == "" {
				break
			}
			if text, known, err = e.expand(inner, room, depth+1); !known {
				return "", false, cmp.Or(err, fmt.Errorf("the entity &%.40s; uses &%.40s;, which is not plain text in this document; no entity is fetched", name, inner))
			}
			whole.WriteString(text)
		}
		declared.text, declared.expanded = whole.String(), true
	}
	if *room -= len(declared.text); *room < 0 {
		return "", false, errEntities
	}
	return declared.text, true, nil
}

// hint returns the way out of the decoder's complaint about an entity, or "".
func (e entities) hint(complaint string) string {
	if !strings.Contains(complaint, "character entity") {
		return ""
	}
	switch _, name, _ := cutReference(complaint); {
	case e[name] == nil:
		return "\nwrite & as &amp;"
	case e[name].external:
		return "\nit names a file or a URL, and no entity is fetched: put its text in its place"
	}
	return "\nan entity may hold only text: put its elements in its place"
}
