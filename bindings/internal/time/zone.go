package time

import (
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// zones holds each *time.Location that has been read, by name.
var zones sync.Map

func findZone(name string) (*time.Location, error) {
	switch strings.ToLower(name) {
	case "", "local":
		return time.Local, nil
	case "utc", "z":
		return time.UTC, nil
	}
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	if t, err := time.Parse("-07:00", name); err == nil {
		_, offset := t.Zone()
		return time.FixedZone(name, offset), nil
	}
	if zone, err := time.LoadLocation(name); err == nil && fs.ValidPath(name) {
		zones.Store(name, zone)
		return zone, nil
	}
	if iana := fromWindows(name); iana != "" && strings.ContainsAny(name, " +-") {
		return findZone(iana)
	}
	return nil, fmt.Errorf("unknown time zone %.80q\nuse an IANA name such as \"America/New_York\", or an offset such as \"+05:30\"", name)
}

type zoneArgs struct {
	Name string   `arg:"name,optional" doc:"the zone; by default the machine's"`
	At   *float64 `arg:"at,optional" doc:"the time; by default now"`
}

func describeZone(_ *builtin.Call, args zoneArgs) (value.Value, error) {
	at := float64(toSeconds(time.Now()))
	if args.At != nil {
		at = *args.At
	}
	t, err := moment(at, args.Name)
	if err != nil {
		return nil, err
	}
	name := t.Location().String()
	if t.Location() == time.Local {
		name = localName(t)
	}
	abbreviation, offset := t.Zone()
	return value.Dict{
		value.F("name", value.String(name)),
		value.F("abbreviation", value.String(abbreviation)),
		value.F("offset", value.Int(offset)),
		value.F("is_dst", value.Bool(isSummerTime(t))),
	}, nil
}

// isSummerTime reports whether the clocks are put forward. Some builds of the zone
// data instead flag Ireland's winter and Morocco's Ramadan, when they are put back.
func isSummerTime(t time.Time) bool {
	before, after := nearestOther(t, -1), nearestOther(t, 1)
	rise := offsetOf(t) - offsetOf(before)
	if rise != 0 && offsetOf(before) == offsetOf(after) && before.IsDST() != t.IsDST() && after.IsDST() != t.IsDST() {
		return rise > 0
	}
	return t.IsDST()
}

// nearestOther returns a time within a year of t, in the given direction, at which
// the clocks are set otherwise, or else t. ZoneBounds will not do: with the built-in
// zones it also stops at each new year.
func nearestOther(t time.Time, direction time.Duration) time.Time {
	const week = 7 * 24 * time.Hour
	for distance := week; distance <= 53*week; distance += week {
		if other := t.Add(direction * distance); other.IsDST() != t.IsDST() || offsetOf(other) != offsetOf(t) {
			return other
		}
	}
	return t
}

func offsetOf(t time.Time) int {
	_, offset := t.Zone()
	return offset
}

// localName finds the IANA name of the machine's zone, which Go only calls
// "Local". Where there is none, the offset at t stands in.
func localName(t time.Time) string {
	_, offset := t.Zone()
	for _, name := range systemZones() {
		if _, after, found := strings.Cut(name, "zoneinfo/"); found {
			name = after
		}
		name = strings.Trim(name, ": \n")
		if zone, err := findZone(name); err == nil && zone != time.Local {
			if _, found := t.In(zone).Zone(); found == offset {
				return zone.String()
			}
		}
	}
	if offset == 0 {
		return "UTC"
	}
	return t.Format("-07:00")
}
