package xml

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func encode(c *builtin.Call, args document.EncodeArgs) (value.Value, error) {
	return document.Encode(c, args.Value, func(out *document.Output, v value.Value) error {
		top, _ := v.(value.Dict)
		if len(top) != 1 || top[0].Value.Kind() == value.KindList {
			return errors.New("XML has one root element\ngive a dict with one key, such as {\"items\": {\"item\": [1, 2]}}")
		}
		out.Write(`<?xml version="1.0" encoding="UTF-8"?>`, "\n")
		if err := writeElement(out, top[0].Key, top[0].Value); err != nil {
			return value.AtKey(value.AtKey(err, top[0].Key), "value")
		}
		out.Write("\n")
		return nil
	})
}

// writeElements writes one element, or one for each item of a list.
func writeElements(out *document.Output, name string, v value.Value) error {
	if v.Kind() == value.KindEmpty {
		return nil
	}
	items, isList := v.(value.List)
	if !isList {
		return writeElement(out, name, v)
	}
	for i, item := range items {
		if err := writeElement(out, name, item); err != nil {
			return value.AtIndex(err, i)
		}
	}
	return nil
}

func writeElement(out *document.Output, name string, v value.Value) error {
	if err := checkName(name); err != nil {
		return err
	}
	fields, isDict := document.AsData(v).(value.Dict)
	out.Write("<", name)
	for _, f := range fields {
		if attr, isAttr := strings.CutPrefix(f.Key, "@"); isAttr && f.Value.Kind() != value.KindNull {
			text, err := textOf(f.Value)
			if err = cmp.Or(checkName(attr), err); err != nil {
				return value.AtKey(err, f.Key)
			}
			writeAttr(out, attr, text)
		}
	}
	out.Write(">")
	if !isDict {
		if err := writeText(out, v); err != nil {
			return err
		}
	}
	for _, f := range fields {
		var err error
		if f.Key == textKey {
			err = writeText(out, f.Value)
		} else if !strings.HasPrefix(f.Key, "@") {
			err = writeElements(out, f.Key, f.Value)
		}
		if err != nil {
			return value.AtKey(err, f.Key)
		}
	}
	out.Write("</", name, ">")
	return nil
}

func writeText(out *document.Output, v value.Value) error {
	text, err := textOf(v)
	out.Write(textEscapes().Replace(text))
	return err
}

func writeAttr(out *document.Output, name, text string) {
	out.Write(" ", name, `="`, attrEscapes().Replace(text), `"`)
}

func textOf(v value.Value) (string, error) {
	switch v := v.(type) {
	case value.Null, value.Empty:
		return "", nil
	case value.List, value.Dict:
		return "", builtin.Mismatch("a string, a number or a boolean", v)
	case value.String:
		if at := strings.IndexFunc(string(v), document.NotInXML); at >= 0 {
			r, _ := utf8.DecodeRuneInString(string(v[at:]))
			return "", fmt.Errorf("XML cannot hold the character %U\nremove it, or write the text in base64", r)
		}
		return strings.ToValidUTF8(string(v), "\ufffd"), nil
	}
	text, err := value.AppendJSON(nil, v)
	return strings.Trim(string(text), `"`), err // bytes are base64
}

func checkName(name string) error {
	if !validName().MatchString(name) {
		return fmt.Errorf("%.40q cannot be a name in XML\nstart it with a letter, and use only letters, digits, dots, _ and -", name)
	}
	return nil
}

var validName = sync.OnceValue(func() *regexp.Regexp {
	const part = `[\pL_][\pL\pM\p{Nd}_.-]*`
	return regexp.MustCompile(`^` + part + `(:` + part + `)?$`)
})

// A reader turns a bare CR into LF, and any white space in an attribute into a space.
var (
	textEscapes = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")
	})
	attrEscapes = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;", "\r", "&#13;", "\n", "&#10;", "\t", "&#9;")
	})
)
