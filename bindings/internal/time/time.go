// Package time holds the module time.
package time

import (
	"fmt"
	"math"
	"time"

	"github.com/itchyny/timefmt-go"

	"github.com/mcpscript/mcpscript/bindings/internal/arg"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module returns the module time.
func Module() *builtin.Module {
	return &builtin.Module{
		Name: "time",
		Doc: "Clocks, dates and time zones. A time is a number of seconds since 1970 UTC, so add and subtract to move it. " +
			"A zone is an IANA name such as \"Europe/Paris\", a Windows name, \"UTC\" or an offset such as \"+05:30\", and is by default the machine's.",
		Funcs: []*builtin.Func{
			builtin.Define("now", "float", "Returns the current time.",
				func(*builtin.Call, struct{}) (value.Value, error) { return toSeconds(time.Now()), nil }),
			builtin.Define("sleep", "None", "Waits, while other calls run. Cancellation or the call's timeout ends the wait.", sleep),
			builtin.Define("format", "str",
				"Writes a time as text, by default as RFC 3339 in whole seconds: `2024-03-01T13:00:00+01:00`.", format),
			builtin.Define("parse", "float",
				"Reads a time. Without `fmt` it reads RFC 3339, its shorter forms such as `2024-03-01 13:00` and `2024-03-01`, and the dates of HTTP and mail. "+
					"A time that the clocks skip or repeat gets the offset from before the change.",
				parse),
			builtin.Define("add", "float",
				"Moves a time by the calendar, so that 09:00 stays 09:00 across a change of the clocks. A day that the month lacks becomes its last.", add),
			builtin.Define("zone", "dict",
				"Describes a zone at one moment: `name`, `abbreviation`, `offset` (seconds east of UTC) and `is_dst`.", describeZone),
		},
	}
}

func toSeconds(t time.Time) value.Float {
	return value.Float(float64(t.Unix()) + float64(t.Nanosecond())/1e9)
}

func fromSeconds(seconds float64) (time.Time, error) {
	const year1, year10000 = -62135596800, 253402300800
	if !(seconds >= year1 && seconds < year10000) {
		return time.Time{}, fmt.Errorf("%v is not between the years 1 and 9999\na time is in seconds: divide milliseconds by 1000", seconds)
	}
	whole, fraction := math.Modf(seconds)
	// A float holds a present-day time only to about a microsecond.
	return time.Unix(int64(whole), int64(math.Round(fraction*1e6))*1e3), nil
}

type sleepArgs struct {
	Seconds float64 `arg:"seconds" doc:"how long; may be a fraction"`
}

func sleep(c *builtin.Call, args sleepArgs) (value.Value, error) {
	if !(args.Seconds >= 0) {
		return nil, fmt.Errorf("seconds: want 0 or more, got %v", args.Seconds)
	}
	return nil, c.Wait(func() error {
		timer := time.NewTimer(arg.Duration(args.Seconds))
		defer timer.Stop()
		select {
		case <-timer.C:
		case <-c.Done():
		}
		return nil
	})
}

type formatArgs struct {
	Time   float64 `arg:"t" doc:"the time"`
	Format *string `arg:"fmt,optional" doc:"a strftime format such as \"%Y-%m-%d %H:%M\"; %f is microseconds and %:z is +01:00"`
	Zone   string  `arg:"zone,optional" doc:"the zone to show it in"`
}

func format(_ *builtin.Call, args formatArgs) (value.Value, error) {
	t, err := moment(args.Time, args.Zone)
	switch {
	case err != nil:
		return nil, err
	case args.Format != nil && len(*args.Format) > limits.TimeFormatBytes:
		return nil, fmt.Errorf("fmt is longer than the limit of %d bytes", limits.TimeFormatBytes)
	case args.Format != nil:
		return value.String(timefmt.Format(t, *args.Format)), nil
	}
	// RFC 3339 cannot write the seconds that offsets had before standard time.
	if _, offset := t.Zone(); offset%60 != 0 {
		t = t.In(time.FixedZone("", offset/60*60))
	}
	return value.String(t.Format(time.RFC3339)), nil
}

func moment(seconds float64, zone string) (time.Time, error) {
	t, err := fromSeconds(seconds)
	if err != nil {
		return t, err
	}
	location, err := findZone(zone)
	if err != nil {
		return t, err
	}
	return t.In(location), nil
}
