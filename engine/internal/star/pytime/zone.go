package pytime

import (
	"cmp"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// A zone is a timezone or a ZoneInfo.
type zone struct {
	pyval.Immutable
	*time.Location
	key string // of a ZoneInfo
}

// zones holds each ZoneInfo that has been read, by key. Values in one zone subtract by their clocks.
var zones sync.Map

// ZoneInfo returns the module zoneinfo.
func ZoneInfo() *pyval.Module {
	class := pyval.NewClass[*zone]("ZoneInfo(key)", func(a pyval.Args) starlark.Value {
		key := a.Str(0)
		if known, ok := zones.Load(key); ok {
			return known.(*zone)
		}
		location, err := time.LoadLocation(key)
		if err != nil || !fs.ValidPath(key) || key == "Local" {
			pyval.Raise(pyerr.ZoneInfoNotFoundError, "No time zone found with key %.80s", key)
		}
		known, _ := zones.LoadOrStore(key, &zone{Location: location, key: key})
		return known.(*zone)
	})
	return pyval.NewModule("zoneinfo", starlark.StringDict{"ZoneInfoNotFoundError": pyerr.ZoneInfoNotFoundError}).With(class)
}

var utcZone pyval.Lazy[*zone]

func utc() *zone { return utcZone.Get(func() *zone { return &zone{Location: time.UTC} }) }

func fixedZone(offset int, name string) *zone {
	if offset <= -86400 || offset >= 86400 {
		pyval.Raise(pyerr.ValueError, "an offset must be less than 24 hours")
	} else if offset == 0 && name == "" {
		return utc()
	}
	return &zone{Location: time.FixedZone(cmp.Or(name, "UTC"+offsetText(offset, ":")), offset)}
}

func timezoneClass() *pyval.Class {
	class := pyval.NewClass[*zone]("timezone(offset, name=)", func(a pyval.Args) starlark.Value {
		return fixedZone(int(pyval.As[delta](a, 0, "timedelta")/second), a.StrOr(1, ""))
	})
	class.Statics["utc"] = utc()
	return class
}

// zoneArgument returns nil for None.
func zoneArgument(a pyval.Args, i int) *zone {
	if a.Given(i) == nil {
		return nil
	}
	return pyval.As[*zone](a, i, "timezone or ZoneInfo")
}

func offsetOf(t time.Time) int {
	_, offset := t.Zone()
	return offset
}

func offsetText(offset int, separator string) string {
	sign, size := "+", max(offset, -offset)
	if offset < 0 {
		sign = "-"
	}
	text := fmt.Sprintf("%s%02d%s%02d", sign, size/3600, separator, size/60%60)
	if size%60 != 0 {
		text += fmt.Sprintf("%s%02d", separator, size%60)
	}
	return text
}

var zoneMembers pyval.Lazy[pyval.Table]

func (z *zone) Str() string            { return z.Location.String() }
func (z *zone) Export() starlark.Value { return starlark.String(z.Str()) }
func (z *zone) Hash() (uint32, error)  { return starlark.String(z.key).Hash() }
func (z *zone) fixedOffset() int       { return offsetOf(time.Time{}.In(z.Location)) }
func (z *zone) Attr(name string) (starlark.Value, error) {
	return zoneMembers.Get(zoneMethods).Attr(z, name)
}
func (z *zone) AttrNames() []string { return zoneMembers.Get(zoneMethods).Names() }

func (z *zone) Type() string {
	if z.key != "" {
		return "ZoneInfo"
	}
	return "timezone"
}

func (z *zone) String() string {
	switch {
	case z.key != "":
		return "zoneinfo.ZoneInfo(key='" + z.key + "')"
	case z == utc():
		return "datetime.timezone.utc"
	}
	return "datetime.timezone(" + (delta(z.fixedOffset()) * second).String() + ")"
}

func (z *zone) CompareSameType(op syntax.Token, y starlark.Value, _ int) (bool, error) {
	if other, ok := y.(*zone); ok && (op == syntax.EQL || op == syntax.NEQ) && z.key == other.key && z.fixedOffset() == other.fixedOffset() {
		return op == syntax.EQL, nil
	}
	return pyval.Unlike(op, z, y)
}

func zoneMethods() pyval.Table {
	ask := func(a pyval.Args) starlark.Value {
		m := moment{kind: ofDateTime}
		if a.Given(0) != nil {
			m = pyval.As[moment](a, 0, "datetime")
		} else if a.Self.(*zone).key != "" {
			return nil
		}
		m.zone = a.Self.(*zone)
		return a.Call(pyval.Must(m.Attr(a.Name())))
	}
	return pyval.NewTable(pyval.Defs{
		"utcoffset(dt)": ask, "tzname(dt)": ask, "dst(dt)": ask,
		"key": func(a pyval.Args) starlark.Value { return starlark.String(a.Self.(*zone).Str()) },
	})
}
