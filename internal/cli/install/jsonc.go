package install

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// jsonc is JSON that may have comments and trailing commas.
type jsonc struct{}

// lenient accepts what hosts accept. Of two equal keys the last one counts.
func lenient() jsontext.Options {
	return json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// withoutComments overwrites comments with spaces, so that offsets stay true.
func withoutComments(text string) (string, error) {
	out := []byte(text)
	for i := 0; i < len(text); i++ {
		end := i
		switch {
		case text[i] == '"':
			i = closingQuote(text, i)
			continue
		case strings.HasPrefix(text[i:], "//"):
			end = lineEnd(text, i)
		case strings.HasPrefix(text[i:], "/*"):
			n := strings.Index(text[i+2:], "*/")
			if n < 0 {
				return "", errorAt(text, i, "this comment is never closed")
			}
			end = i + n + 4
		}
		if end > i {
			copy(out[i:], strings.Repeat(" ", end-i))
			i = end - 1
		}
	}
	return string(out), nil
}

func closingQuote(text string, open int) int {
	i := open + 1
	for ; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}

// withoutTrailingCommas does the same for a comma between a value and a
// closing bracket, in text that has no comments.
func withoutTrailingCommas(text string) string {
	out := []byte(text)
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = closingQuote(text, i)
		case '}', ']':
			comma := skipBack(text, i, spaces) - 1
			if comma < 0 || text[comma] != ',' {
				continue
			}
			if value := skipBack(text, comma, spaces); value > 0 && !strings.Contains("[{", text[value-1:value]) {
				out[comma] = ' '
			}
		}
	}
	return string(out)
}

// A jsonText is three views of a config, with the same offsets.
type jsonText struct {
	text   string // as written
	code   string // without comments
	strict string // without trailing commas too
}

func readJSON(text string) (jsonText, error) {
	code, err := withoutComments(text)
	return jsonText{text, code, withoutTrailingCommas(code)}, err
}

// root returns the offset of the top-level value, and whether there is one.
func (j jsonText) root() (int, bool) {
	at := skip(j.code, 0, spaces)
	return at, at < len(j.code)
}

func (jsonc) decode(text string) (map[string]any, error) {
	j, err := readJSON(text)
	if err != nil {
		return nil, err
	}
	root, ok := j.root()
	if !ok {
		return nil, nil
	}
	if j.code[root] != '{' {
		return nil, errorAt(text, root, "expected { to start the config")
	}
	dec := jsontext.NewDecoder(strings.NewReader(j.strict), lenient())
	value, err := decodeJSON(dec)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, errorAt(text, skipBack(text, len(text), spaces), "the file ends too soon: a closing bracket or quote is missing")
		}
		return nil, errorAt(text, int(syntax.ByteOffset), syntax.Err.Error())
	}
	if err != nil {
		return nil, err
	}
	if rest := skip(j.code, int(dec.InputOffset()), spaces); rest < len(text) {
		return nil, errorAt(text, rest, "unexpected text after the closing }")
	}
	config, _ := value.(map[string]any)
	return config, nil
}

// decodeJSON decodes objects, arrays and strings, and keeps other values as
// text, so that no number is too large.
func decodeJSON(dec *jsontext.Decoder) (any, error) {
	token, err := dec.ReadToken()
	if err != nil {
		return nil, err
	}
	kind := token.Kind()
	switch kind {
	case '"':
		return token.String(), nil
	case 'n':
		return nil, nil
	case '0', 't', 'f':
		return jsontext.Value(token.String()), nil
	}
	items := []any{}
	for dec.PeekKind() != '}' && dec.PeekKind() != ']' {
		item, err := decodeJSON(dec)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	if _, err := dec.ReadToken(); err != nil || kind == '[' {
		return items, err
	}
	fields := map[string]any{}
	for pair := range slices.Chunk(items, 2) {
		key, _ := pair[0].(string)
		fields[key] = pair[1]
	}
	return fields, nil
}

// A jsonObject is where an object and its members lie in the text.
type jsonObject struct {
	open, close int // the braces
	members     []member
}

type member struct {
	key               string
	start, value, end int
}

// find returns the index of the member that counts for key, or -1.
func (o jsonObject) find(key string) int {
	for i, m := range slices.Backward(o.members) {
		if m.key == key {
			return i
		}
	}
	return -1
}

func (j jsonText) objectAt(open int) (jsonObject, error) {
	o := jsonObject{open: open}
	dec := jsontext.NewDecoder(strings.NewReader(j.strict[open:]), lenient())
	offset := func() int { return open + int(dec.InputOffset()) }
	if _, err := dec.ReadToken(); err != nil {
		return o, err
	}
	for {
		start := skip(j.strict, offset(), spaces+",")
		token, err := dec.ReadToken()
		if err != nil || token.Kind() == '}' {
			o.close = start
			return o, err
		}
		m := member{key: token.String(), start: start, value: skip(j.strict, offset(), spaces+":")}
		if err := dec.SkipValue(); err != nil {
			return o, err
		}
		m.end = offset()
		o.members = append(o.members, m)
	}
}

// descend follows all but the last key of path as far as there are objects.
// It returns the last of them, and the rest of path.
func (j jsonText) descend(path []string) (jsonObject, []string, error) {
	open, _ := j.root()
	for {
		o, err := j.objectAt(open)
		i := o.find(path[0])
		if err != nil || len(path) == 1 || i < 0 || j.code[o.members[i].value] != '{' {
			return o, path, err
		}
		open, path = o.members[i].value, path[1:]
	}
}

// commaAfter returns the offset of the comma that follows m, or -1.
func (j jsonText) commaAfter(m member) int {
	if at := skip(j.code, m.end, spaces); j.code[at] == ',' {
		return at
	}
	return -1
}
