package shortcut

import (
	"strings"
	"unicode"

	"go.starlark.net/starlark"
)

type receiver int

const (
	ofNothing receiver = iota
	ofString
	ofList
	ofDict
	ofSet
)

// A directMethod is the usual case of one of the interpreter's methods. Its run
// returns nil, having changed nothing, where the interpreter's must decide.
type directMethod struct {
	of  receiver
	run func(self starlark.Value, args starlark.Tuple) starlark.Value
}

func (m *directMethod) takes(x starlark.Value) bool {
	switch x.(type) {
	case starlark.String:
		return m.of == ofString
	case *starlark.List:
		return m.of == ofList
	case *starlark.Dict:
		return m.of == ofDict
	case *starlark.Set:
		return m.of == ofSet
	}
	return false
}

func directMethodFor(name string, arguments int) directMethod {
	type form struct {
		name      string
		arguments int
	}
	switch (form{name, arguments}) {
	case form{"append", 1}:
		return directMethod{ofList, appendItem}
	case form{"add", 1}:
		return directMethod{ofSet, addItem}
	case form{"get", 1}, form{"get", 2}:
		return directMethod{ofDict, get}
	case form{"setdefault", 2}:
		return directMethod{ofDict, setDefault}
	case form{"lower", 0}:
		return converting(strings.ToLower)
	case form{"upper", 0}:
		return converting(strings.ToUpper)
	case form{"strip", 0}:
		return converting(strings.TrimSpace)
	case form{"lstrip", 0}:
		return converting(func(text string) string { return strings.TrimLeftFunc(text, unicode.IsSpace) })
	case form{"rstrip", 0}:
		return converting(func(text string) string { return strings.TrimRightFunc(text, unicode.IsSpace) })
	case form{"strip", 1}:
		return trimming(strings.Trim)
	case form{"lstrip", 1}:
		return trimming(strings.TrimLeft)
	case form{"rstrip", 1}:
		return trimming(strings.TrimRight)
	case form{"startswith", 1}:
		return asking(strings.HasPrefix)
	case form{"endswith", 1}:
		return asking(strings.HasSuffix)
	case form{"replace", 2}:
		return directMethod{ofString, replace}
	case form{"isdigit", 0}:
		return allAre(unicode.IsDigit)
	case form{"isalpha", 0}:
		return allAre(unicode.IsLetter)
	case form{"isspace", 0}:
		return allAre(unicode.IsSpace)
	}
	return directMethod{}
}

func appendItem(self starlark.Value, args starlark.Tuple) starlark.Value {
	if self.(*starlark.List).Append(args[0]) != nil {
		return nil
	}
	return starlark.None
}

func addItem(self starlark.Value, args starlark.Tuple) starlark.Value {
	if self.(*starlark.Set).Insert(args[0]) != nil {
		return nil
	}
	return starlark.None
}

func get(self starlark.Value, args starlark.Tuple) starlark.Value {
	switch v, found, err := self.(*starlark.Dict).Get(args[0]); {
	case err != nil:
		return nil
	case found:
		return v
	case len(args) == 2:
		return args[1]
	}
	return starlark.None
}

func setDefault(self starlark.Value, args starlark.Tuple) starlark.Value {
	d := self.(*starlark.Dict)
	if v, found, _ := d.Get(args[0]); found {
		return v
	}
	if d.SetKey(args[0], args[1]) != nil {
		return nil
	}
	return args[1]
}

func textOf(self starlark.Value) string { return string(self.(starlark.String)) }

// changed spares an allocation when text is what self has already.
func changed(self starlark.Value, text string) starlark.Value {
	if text == textOf(self) {
		return self
	}
	return starlark.String(text)
}

func converting(convert func(string) string) directMethod {
	return directMethod{ofString, func(self starlark.Value, _ starlark.Tuple) starlark.Value {
		return changed(self, convert(textOf(self)))
	}}
}

func trimming(trim func(text, characters string) string) directMethod {
	return directMethod{ofString, func(self starlark.Value, args starlark.Tuple) starlark.Value {
		if characters, _ := args[0].(starlark.String); characters != "" {
			return changed(self, trim(textOf(self), string(characters)))
		}
		return nil
	}}
}

func asking(holds func(text, part string) bool) directMethod {
	return directMethod{ofString, func(self starlark.Value, args starlark.Tuple) starlark.Value {
		if part, ok := args[0].(starlark.String); ok {
			return starlark.Bool(holds(textOf(self), string(part)))
		}
		return nil
	}}
}

func allAre(is func(rune) bool) directMethod {
	return directMethod{ofString, func(self starlark.Value, _ starlark.Tuple) starlark.Value {
		for _, r := range textOf(self) {
			if !is(r) {
				return starlark.False
			}
		}
		return self.Truth()
	}}
}

func replace(self starlark.Value, args starlark.Tuple) starlark.Value {
	from, fromIsText := args[0].(starlark.String)
	to, toIsText := args[1].(starlark.String)
	if !fromIsText || !toIsText {
		return nil
	}
	return changed(self, strings.ReplaceAll(textOf(self), string(from), string(to)))
}
