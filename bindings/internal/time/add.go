package time

import (
	"errors"
	"time"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type addArgs struct {
	Time   float64 `arg:"t" doc:"the time"`
	Years  int     `arg:"years" default:"0" doc:"may be negative, as may the others"`
	Months int     `arg:"months" default:"0" doc:"added with the years"`
	Days   int     `arg:"days" default:"0" doc:"added last"`
	Zone   string  `arg:"zone,optional" doc:"the zone whose calendar and clock count"`
}

var errYear = errors.New("the result is not between the years 1 and 9999")

func add(_ *builtin.Call, args addArgs) (value.Value, error) {
	t, err := moment(args.Time, args.Zone)
	if err != nil {
		return nil, err
	}
	const farthest = 10_000 * 366 // keeps the sums from overflowing
	if max(args.Years, args.Months, args.Days) > farthest || min(args.Years, args.Months, args.Days) < -farthest {
		return nil, errYear
	}
	if args.Years == 0 && args.Months == 0 && args.Days == 0 { // even in an hour that is repeated
		return toSeconds(t), nil
	}
	endOfMonth := time.Date(t.Year()+args.Years, t.Month()+time.Month(args.Months)+1, 0, 0, 0, 0, 0, time.UTC)
	clock := time.Date(endOfMonth.Year(), endOfMonth.Month(), min(t.Day(), endOfMonth.Day())+args.Days,
		t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.UTC)
	if clock.Year() < 1 || clock.Year() > 9999 {
		return nil, errYear
	}
	return toSeconds(whenClocksShow(clock, t.Location())), nil
}

// whenClocksShow returns the moment at which a zone's clocks show what clock does
// in UTC. A time that they skip or repeat gets the offset from before the change.
func whenClocksShow(clock time.Time, zone *time.Location) time.Time {
	by := func(near time.Time) (t time.Time, holds bool) {
		offset := offsetOf(near.In(zone))
		t = clock.Add(-time.Duration(offset) * time.Second)
		return t, offsetOf(t.In(zone)) == offset
	}
	earlier, holds := by(clock.Add(-24 * time.Hour))
	if later, laterHolds := by(clock.Add(24 * time.Hour)); !holds && laterHolds {
		return later
	}
	return earlier
}
