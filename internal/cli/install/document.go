package install

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// An object is a value to write, with its keys in order.
type object []field

type field struct {
	key   string
	value any // a string, a []string or an object
}

// A format finds its way around the text of one kind of config. Its set and
// remove are given only text that decodes.
type format interface {
	decode(text string) (map[string]any, error)
	// set gives the key at path a value, and makes the objects above it.
	set(text string, path []string, value any) (string, error)
	// remove deletes one place that defines path, or returns text as it is.
	remove(text string, path []string) (string, error)
}

// A document is the text of a config while it is edited.
type document struct {
	format format
	text   string
}

func (d *document) set(path []string, value any) (err error) {
	d.text, err = d.format.set(d.text, path, value)
	return err
}

func (d *document) remove(path ...string) error {
	for {
		text, err := d.format.remove(d.text, path)
		if err != nil || text == d.text {
			return err
		}
		d.text = text
	}
}

// update sets those fields of want that the object at path does not have yet.
func (d *document) update(path []string, have map[string]any, want object) error {
	for _, f := range want {
		inner, isObject := f.value.(object)
		old, wasObject := have[f.key].(map[string]any)
		at := append(slices.Clone(path), f.key)
		var err error
		switch {
		case isObject && wasObject:
			err = d.update(at, old, inner)
		case !reflect.DeepEqual(have[f.key], decoded(f.value)):
			err = d.set(at, f.value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// decoded returns a field's value in the form that decoding gives it.
func decoded(value any) any {
	words, ok := value.([]string)
	if !ok {
		return value
	}
	list := make([]any, len(words))
	for i, word := range words {
		list[i] = word
	}
	return list
}

// quote writes a string in the syntax that JSON and TOML share.
func quote(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r == '\n':
			b.WriteString(`\n`)
		case r < ' ' || r == 0x7f || r == '\u2028' || r == '\u2029':
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}

// quoteLeaf writes a string or a []string.
func quoteLeaf(value any) string {
	if s, ok := value.(string); ok {
		return quote(s)
	}
	words, _ := value.([]string)
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// A placeError is a fault at one place in a config.
type placeError struct {
	line, column int
	message      string
}

func (e *placeError) Error() string { return fmt.Sprintf("%d:%d: %s", e.line, e.column, e.message) }

func errorAt(text string, offset int, message string) error {
	line, column := textfile.Position(text, offset)
	return &placeError{line, column, message}
}
