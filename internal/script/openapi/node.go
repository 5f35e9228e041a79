package openapi

import (
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/rawjson"
)

// These read a part of a document, which is plain or still JSON. A part that is
// missing, or of another type, reads as empty: real documents have such slips.

func members(v value.Value) value.Dict {
	if raw, ok := v.(value.JSON); ok {
		s := rawjson.Scan(raw)
		v, _ = outline(&s, 1) // it has been checked
	}
	object, _ := v.(value.Dict)
	return object
}

func items(v value.Value) (list value.List) {
	raw, ok := v.(value.JSON)
	if !ok {
		list, _ = v.(value.List)
		return list
	}
	s := rawjson.Scan(raw)
	_ = s.Array(func() error {
		item, err := s.Skip()
		list = append(list, value.JSON(item))
		return err
	})
	return list
}

// scalar returns a string as it is, and a number or a boolean as JSON writes it.
func scalar(v value.Value) string {
	if v == nil {
		return ""
	}
	switch v.Kind() {
	case value.KindString:
		if raw, ok := v.(value.JSON); ok {
			s := rawjson.Scan(raw)
			text, _ := s.String()
			return text
		}
		text, _ := v.(value.String)
		return string(text)
	case value.KindInt, value.KindFloat, value.KindBool:
		return asJSON(v)
	}
	return ""
}

// asJSON returns "" for what JSON cannot hold, such as YAML's .inf.
func asJSON(v value.Value) string {
	text, err := value.AppendJSON(nil, v)
	if err != nil {
		return ""
	}
	return string(text)
}

func scalars(v value.Value) (texts []string) {
	for _, item := range items(v) {
		texts = append(texts, scalar(item))
	}
	return texts
}

func isTrue(v value.Value) bool { return scalar(v) == "true" }

// beside returns the location that a file at base means by name.
func beside(base, name string) string {
	switch {
	case IsURL(name):
		return name
	case IsURL(base):
		from, fromErr := url.Parse(base)
		to, toErr := url.Parse(name)
		if fromErr != nil || toErr != nil {
			return name
		}
		return from.ResolveReference(to).String()
	}
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return filepath.Join(filepath.Dir(base), filepath.FromSlash(name))
}

// rebase rewrites each $ref in another file as the document itself would write it.
func rebase(v value.Value, file string) {
	for _, item := range items(v) {
		rebase(item, file)
	}
	object, _ := v.(value.Dict)
	for i, f := range object {
		ref, isText := f.Value.(value.String)
		if f.Key != "$ref" || !isText {
			rebase(f.Value, file)
			continue
		}
		name, pointer, _ := strings.Cut(string(ref), "#")
		switch {
		case name == "":
			name = file
		case IsURL(file) || IsURL(name):
			name = beside(file, name)
		case !path.IsAbs(name):
			name = path.Join(path.Dir(file), name)
		}
		object[i].Value = value.String(name + "#" + pointer)
	}
}
