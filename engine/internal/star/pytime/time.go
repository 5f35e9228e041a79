package pytime

import (
	"time"

	"go.starlark.net/starlark"

	"github.com/mcpscript/mcpscript/engine/internal/star/pydata"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

// Time returns the module time.
func Time() *pyval.Module {
	start := time.Now()
	elapsed := func(pyval.Args) starlark.Value { return starlark.Float(time.Since(start).Seconds()) }
	when := func(a pyval.Args) time.Time {
		if a.Given(0) == nil {
			return time.Now()
		}
		return timeArgument(a, 0)
	}
	return pyval.NewModule("time", nil, pyval.Defs{
		"time()":      func(pyval.Args) starlark.Value { return starlark.Float(time.Now().UnixMicro()) / 1e6 },
		"time_ns()":   func(pyval.Args) starlark.Value { return starlark.MakeInt64(time.Now().UnixNano()) },
		"monotonic()": elapsed, "perf_counter()": elapsed,
		"sleep(seconds)": func(a pyval.Args) starlark.Value {
			if a.Float(0) < 0 {
				a.Raise(pyerr.ValueError, "the length cannot be negative")
			}
			return pyval.Must(a.Ours("time", "sleep", starlark.Float(a.Float(0))))
		},
		"gmtime(seconds=)": func(a pyval.Args) starlark.Value { return structTime(when(a).UTC(), 0) },
		"localtime(seconds=)": func(a pyval.Args) starlark.Value {
			if t := when(a); t.IsDST() {
				return structTime(t, 1)
			}
			return structTime(when(a), 0)
		},
		"ctime(seconds=)":          func(a pyval.Args) starlark.Value { return starlark.String(when(a).Format(time.ANSIC)) },
		"mktime(t)":                func(a pyval.Args) starlark.Value { return starlark.Float(fromStructTime(a, 0).instant().Unix()) },
		"strptime(string, format)": func(a pyval.Args) starlark.Value { return structTime(strptime(a.Str(0), a.Str(1)).clock, -1) },
		"strftime(format, t=)": func(a pyval.Args) starlark.Value {
			m := momentAt(time.Now(), &zone{Location: time.Local})
			if a.Get(1) != nil {
				m.clock = fromStructTime(a, 1).clock
			}
			return starlark.String(pyval.Must(m.FormatAs(a.Str(0))))
		},
	})
}

func structTime(t time.Time, isDST int) starlark.Value {
	var items []starlark.Value
	f := fieldsOf(t)
	for _, n := range append(f[:6:6], weekday(t), t.YearDay(), isDST) {
		items = append(items, starlark.MakeInt(n))
	}
	return pydata.NewNamedTuple("struct_time", "tm_year tm_mon tm_mday tm_hour tm_min tm_sec tm_wday tm_yday tm_isdst", items...)
}

func fromStructTime(a pyval.Args, i int) moment {
	items := a.Items(i)
	var f fields
	for k := range 6 {
		if len(items) != 9 || starlark.AsInt(items[k], &f[k]) != nil {
			a.Mismatch(i, "a tuple of 9 integers")
		}
	}
	return moment{kind: ofDateTime, clock: f.clock()}
}
