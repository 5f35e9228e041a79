// Package pytime holds Python's modules datetime, zoneinfo and time.
package pytime

import (
	"math"
	"time"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pycore"
	"github.com/mcpscript/mcpscript/engine/internal/star/pydata"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// DateTime returns the module datetime.
func DateTime() *pyval.Module {
	return pyval.NewModule("datetime", starlark.StringDict{"UTC": utc()}).With(deltaClass(), timezoneClass(),
		momentClass(ofDate, "year, month, day", pyval.Defs{
			"today()":                  func(a pyval.Args) starlark.Value { return momentAt(time.Now(), nil).as(ofDate) },
			"fromtimestamp(timestamp)": func(a pyval.Args) starlark.Value { return momentAt(timeArgument(a, 0), nil).as(ofDate) },
			"fromordinal(ordinal)":     func(a pyval.Args) starlark.Value { return fromOrdinal(a).as(ofDate) },
		}),
		momentClass(ofTime, clockParams, nil),
		momentClass(ofDateTime, "year, month, day, "+clockParams, pyval.Defs{
			"today()":  func(a pyval.Args) starlark.Value { return momentAt(time.Now(), nil) },
			"now(tz=)": func(a pyval.Args) starlark.Value { return momentAt(time.Now(), zoneArgument(a, 0)) },
			"utcnow()": func(a pyval.Args) starlark.Value {
				return moment{kind: ofDateTime, clock: momentAt(time.Now(), utc()).clock}
			},
			"fromtimestamp(timestamp, tz=)": func(a pyval.Args) starlark.Value { return momentAt(timeArgument(a, 0), zoneArgument(a, 1)) },
			"utcfromtimestamp(timestamp)": func(a pyval.Args) starlark.Value {
				return moment{kind: ofDateTime, clock: momentAt(timeArgument(a, 0), utc()).clock}
			},
			"fromordinal(ordinal)":          func(a pyval.Args) starlark.Value { return fromOrdinal(a) },
			"strptime(date_string, format)": func(a pyval.Args) starlark.Value { return strptime(a.Str(0), a.Str(1)) },
			"combine(date, time, tzinfo=)":  combine,
		}))
}

const clockParams = "hour=, minute=, second=, microsecond=, tzinfo=, *, fold="

func momentClass(k kind, params string, statics pyval.Defs) *pyval.Class {
	first := moment{kind: ofDateTime}.as(k)
	class := pyval.NewClass[moment](k.String()+"("+params+")", func(a pyval.Args) starlark.Value { return first.replace(a) }, statics,
		pyval.Defs{"fromisoformat(text)": func(a pyval.Args) starlark.Value { return fromISO(a.Str(0), k) }})
	class.Is = func(v starlark.Value) bool {
		m, ok := v.(moment)
		return ok && (m.kind == k || k == ofDate && m.kind == ofDateTime)
	}
	class.Statics["min"], class.Statics["max"] = first, moment{clock: fields{9999, 12, 31, 23, 59, 59, 999999}.clock()}.as(k)
	class.Method = func(name string) starlark.Value {
		if first.members()[name] == nil {
			return nil
		}
		return pycore.Unbound(name)
	}
	return class
}

// replace takes its kind's fields from a, and then any zone and fold.
func (m moment) replace(a pyval.Args) moment {
	f := fieldsOf(m.clock)
	from, to := m.kind.span()
	for i := from; i < to; i++ {
		if a.Get(i-from) != nil {
			f[i] = a.Int(i - from)
		}
	}
	if m.clock = f.clock(); m.kind != ofDate {
		if m.fold = a.Flag(to-from+1, m.fold); a.Get(to-from) != nil {
			m.zone = zoneArgument(a, to-from)
		}
	}
	return m
}

func timeArgument(a pyval.Args, i int) time.Time {
	whole, fraction := math.Modf(a.Float(i))
	if !(whole >= -62135596800 && whole < 253402300800) {
		a.Raise(pyerr.ValueError, "%v is not between the years 1 and 9999\na timestamp is in seconds: divide milliseconds by 1000", a.Get(i))
	}
	return time.Unix(int64(whole), int64(math.RoundToEven(fraction*1e6))*1e3)
}

// ordinalOf1970 is the day that Unix counts from, counted from the year 1.
const ordinalOf1970 = 719163

func fromOrdinal(a pyval.Args) moment {
	days := max(0, min(a.Int(0), 1<<30)) - ordinalOf1970
	return moment{kind: ofDateTime, clock: fieldsOf(time.Unix(int64(days)*86400, 0).UTC()).clock()}
}

func combine(a pyval.Args) starlark.Value {
	date, m := pyval.As[moment](a, 0, "date"), pyval.As[moment](a, 1, "time")
	f, days := fieldsOf(m.clock), fieldsOf(date.clock)
	copy(f[:3], days[:3])
	if m.kind, m.clock = ofDateTime, f.clock(); a.Get(2) != nil {
		m.zone = zoneArgument(a, 2)
	}
	return m
}

var momentMembers pyval.Lazy[[3]pyval.Table]

func (m moment) members() pyval.Table                     { return momentMembers.Get(momentMethods)[m.kind] }
func (m moment) Attr(name string) (starlark.Value, error) { return m.members().Attr(m, name) }
func (m moment) AttrNames() []string                      { return m.members().Names() }

func self(a pyval.Args) moment { return a.Self.(moment) }

func momentMethods() (tables [3]pyval.Table) {
	for k, groups := range [3][]pyval.Defs{
		ofDate:     {dateMethods(), {"isoformat()": func(a pyval.Args) starlark.Value { return self(a).Export() }}},
		ofTime:     {clockMethods(), {"isoformat(timespec=)": func(a pyval.Args) starlark.Value { return starlark.String(self(a).iso("", a.StrOr(0, "auto"))) }}},
		ofDateTime: {dateMethods(), clockMethods(), instantMethods()},
	} {
		from, to := kind(k).span()
		params := []string{"year=, month=, day=", "year=, month=, day=, " + clockParams, clockParams}[k]
		common := pyval.Defs{
			"replace(" + params + ")": func(a pyval.Args) starlark.Value { return self(a).replace(a) },
			"strftime(format)":        func(a pyval.Args) starlark.Value { return starlark.String(pyval.Must(self(a).FormatAs(a.Str(0)))) },
		}
		for i := from; i < to; i++ {
			common[fieldNames[i]] = func(a pyval.Args) starlark.Value { return starlark.MakeInt(fieldsOf(self(a).clock)[i]) }
		}
		tables[k] = pyval.NewTable(append(groups, common)...)
	}
	return tables
}

// weekday counts from Monday as 0.
func weekday(t time.Time) int { return (int(t.Weekday()) + 6) % 7 }

func dateMethods() pyval.Defs {
	return pyval.Defs{
		"weekday()":    func(a pyval.Args) starlark.Value { return starlark.MakeInt(weekday(self(a).clock)) },
		"isoweekday()": func(a pyval.Args) starlark.Value { return starlark.MakeInt(weekday(self(a).clock) + 1) },
		"toordinal()": func(a pyval.Args) starlark.Value {
			return starlark.MakeInt(int(self(a).as(ofDate).clock.Unix()/86400) + ordinalOf1970)
		},
		"ctime()":     func(a pyval.Args) starlark.Value { return starlark.String(self(a).clock.Format(time.ANSIC)) },
		"timetuple()": func(a pyval.Args) starlark.Value { return structTime(self(a).clock, -1) },
		"isocalendar()": func(a pyval.Args) starlark.Value {
			year, week := self(a).clock.ISOWeek()
			return pydata.NewNamedTuple("IsoCalendarDate", "year week weekday", starlark.MakeInt(year), starlark.MakeInt(week), starlark.MakeInt(weekday(self(a).clock)+1))
		},
	}
}

func clockMethods() pyval.Defs {
	ifAware := func(get func(m moment) starlark.Value) pyval.Native {
		return func(a pyval.Args) starlark.Value {
			if self(a).zone == nil {
				return nil
			}
			return get(self(a))
		}
	}
	return pyval.Defs{
		"fold":        func(a pyval.Args) starlark.Value { return pyval.Number(starlark.Bool(self(a).fold)) },
		"tzinfo":      ifAware(func(m moment) starlark.Value { return m.zone }),
		"utcoffset()": ifAware(func(m moment) starlark.Value { return delta(m.offset()) * second }),
		"tzname()":    ifAware(func(m moment) starlark.Value { return starlark.String(m.rule().Format("MST")) }),
		"dst()": ifAware(func(m moment) starlark.Value {
			t := m.rule()
			if m.zone.key == "" {
				return nil
			} else if !t.IsDST() {
				return delta(0)
			}
			start, _ := t.ZoneBounds()
			return delta(offsetOf(t)-offsetOf(start.Add(-time.Second))) * second
		}),
	}
}

func instantMethods() pyval.Defs {
	return pyval.Defs{
		"date()": func(a pyval.Args) starlark.Value { return self(a).as(ofDate) },
		"time()": func(a pyval.Args) starlark.Value { return self(a).as(ofTime) },
		"isoformat(sep=, timespec=)": func(a pyval.Args) starlark.Value {
			return starlark.String(self(a).iso(a.StrOr(0, "T"), a.StrOr(1, "auto")))
		},
		"timestamp()": func(a pyval.Args) starlark.Value { return delta(self(a).instant().UnixMicro()).over(second) },
		"astimezone(tz=)": func(a pyval.Args) starlark.Value {
			t, z := self(a).instant(), zoneArgument(a, 0)
			if z == nil {
				name, offset := t.Local().Zone()
				z = fixedZone(offset, name)
			} else if z == self(a).zone {
				return a.Self
			}
			return momentAt(t, z)
		},
	}
}
