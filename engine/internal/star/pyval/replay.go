package pyval

import "go.starlark.net/starlark"

// Replay returns v in a form that gives the same items to each loop. A builtin may
// go over its argument twice, and would find an Iterator empty the second time.
func Replay(v starlark.Iterable) starlark.Iterable {
	switch v := v.(type) {
	case *Iterator:
		return replay{v}
	case Source:
		return replay{v.Iterator()}
	}
	return v
}

// Unspent returns v, or a list of its items if Replay has taken some.
func Unspent(v starlark.Iterable) (_ starlark.Value, err error) {
	defer Recover(&err)
	it, ok := v.(*Iterator)
	if !ok || it.kept == nil {
		return v, nil
	}
	var items []starlark.Value
	for item := range starlark.Elements(replay{it}) {
		items = append(items, item)
	}
	return starlark.NewList(items), nil
}

type replay struct{ *Iterator }

func (r replay) Iterate() starlark.Iterator { return &replayLoop{it: r.Iterator} }

type replayLoop struct {
	it    *Iterator
	given int
}

func (l *replayLoop) Done() {}

func (l *replayLoop) Next(p *starlark.Value) bool {
	it := l.it
	if it.frozen { // calls share it, so nothing may be kept
		return loop{it}.Next(p)
	}
	if l.given == len(it.kept) && it.failure == nil {
		if item, err := it.nextAtHome(); err != nil {
			it.failure = it.withPlace(err)
		} else if item != nil {
			it.kept = append(it.kept, item)
		}
	}
	if l.given == len(it.kept) {
		Check(it.failure)
		return false
	}
	*p = it.kept[l.given]
	l.given++
	return true
}
