package pyval

import (
	"math"
	"unicode/utf8"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// A Source is a value, such as a file, that is read through its one Iterator.
type Source interface{ Iterator() *Iterator }

// Iter is Python's iter.
func Iter(t *starlark.Thread, v starlark.Value) (*Iterator, error) {
	var next NextFunc
	i := 0
	switch v := v.(type) {
	case *Iterator:
		return v, nil
	case Source:
		return v.Iterator(), nil
	case starlark.String:
		next = func(*starlark.Thread) (starlark.Value, error) {
			if i == len(v) {
				return nil, nil
			}
			item, size := firstCharacter(string(v[i:]))
			i += size
			return item, nil
		}
	case starlark.Bytes:
		return Iter(t, Iterable(v))
	case starlark.Indexable: // unlike Iterate, this leaves a list free to change if the loop is abandoned
		next = func(*starlark.Thread) (starlark.Value, error) {
			if i++; i > v.Len() {
				return nil, nil
			}
			return v.Index(i - 1), nil
		}
	case starlark.Iterable:
		next = fromCopy(v)
	default:
		return nil, notIterable(v)
	}
	return NewIterator(t, "iterator", next), nil
}

// fromCopy goes over a copy of a dict's or set's keys. It makes that only for the
// second item, so that next(iter(d)) is quick.
func fromCopy(v starlark.Iterable) NextFunc {
	var items []starlark.Value
	taken := 0
	return func(t *starlark.Thread) (item starlark.Value, err error) {
		switch taken++; taken {
		case 1:
			first := v.Iterate()
			defer first.Done()
			first.Next(&item)
			return item, nil
		case 2:
			items, err = Items(t, v)
		}
		if taken <= len(items) {
			item = items[taken-1]
		}
		return item, err
	}
}

func notIterable(v starlark.Value) error {
	return pyerr.TypeError.Errorf("%s value is not iterable", v.Type())
}

// Each calls visit with v's items until it returns false or an error.
func Each(t *starlark.Thread, v starlark.Value, visit func(starlark.Value) (bool, error)) error {
	if source, ok := v.(Source); ok {
		v = source.Iterator()
	}
	if it, ok := v.(*Iterator); ok {
		for {
			item, err := it.Next(t)
			if item == nil || err != nil {
				return err
			}
			if more, err := visit(item); !more || err != nil {
				return err
			}
		}
	}
	items := starlark.Iterate(Iterable(v))
	if items == nil {
		return notIterable(v)
	}
	defer items.Done()
	var pace Pace
	var item starlark.Value
	for items.Next(&item) {
		if err := pace.Step(t); err != nil {
			return err
		}
		if more, err := visit(item); !more || err != nil {
			return err
		}
	}
	return nil
}

// TooLarge is the error of list(range(1 << 62)).
const TooLarge = "out of memory: the script asked for a value too large to exist"

// Items returns v's items in a new slice.
func Items(t *starlark.Thread, v starlark.Value) ([]starlark.Value, error) {
	room := max(0, starlark.Len(v))
	if room > math.MaxInt32 {
		return nil, &builtin.LimitError{Message: TooLarge}
	} else if v.Type() == "range" { // taking all its memory in one step could not be stopped
		room = min(room, 1<<20)
	}
	items := make([]starlark.Value, 0, room)
	switch v := v.(type) {
	case starlark.Tuple:
		return append(items, v...), nil
	case *starlark.List:
		for i := range v.Len() {
			items = append(items, v.Index(i))
		}
		return items, nil
	}
	err := Each(t, v, func(item starlark.Value) (bool, error) {
		items = append(items, item)
		return true, nil
	})
	return items, err
}

// Iterable makes a string or bytes fit for the interpreter's loops, and returns anything else as it is.
func Iterable(v starlark.Value) starlark.Value {
	switch v := v.(type) {
	case starlark.String:
		return characters{v}
	case starlark.Bytes:
		items := make(starlark.Tuple, len(v))
		for i := range len(v) {
			items[i] = starlark.MakeInt(int(v[i]))
		}
		return items
	}
	return v
}

type characters struct{ starlark.Value }

func (c characters) Iterate() starlark.Iterator {
	return &characterLoop{string(c.Value.(starlark.String))}
}

func (c characters) Len() int { return utf8.RuneCountInString(string(c.Value.(starlark.String))) }

// asciiCharacters spares a loop an allocation for each character.
var asciiCharacters Lazy[[]starlark.Value]

func boxCharacters() []starlark.Value {
	boxed := make([]starlark.Value, utf8.RuneSelf)
	for c := range boxed {
		boxed[c] = starlark.String(rune(c))
	}
	return boxed
}

type characterLoop struct{ rest string }

func (l *characterLoop) Done() {}

func (l *characterLoop) Next(p *starlark.Value) bool {
	if l.rest == "" {
		return false
	}
	item, size := firstCharacter(l.rest)
	*p, l.rest = item, l.rest[size:]
	return true
}

func firstCharacter(text string) (starlark.Value, int) {
	if c := text[0]; c < utf8.RuneSelf {
		return asciiCharacters.Get(boxCharacters)[c], 1
	}
	_, size := utf8.DecodeRuneInString(text)
	return starlark.String(text[:size]), size
}
