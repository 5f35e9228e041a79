package time

import (
	"context"
	"math"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
)

const noon = 1709294400 // 2024-03-01T12:00:00Z

func TestFormat(t *testing.T) {
	Call(t, Module(), "format", noon, Option("zone", "UTC")).IsText("2024-03-01T12:00:00Z")
	Call(t, Module(), "format", noon, Option("zone", "Asia/Kathmandu")).IsText("2024-03-01T17:45:00+05:45")
	Call(t, Module(), "format", noon+0.1, "%a %-d %b %H:%M:%S.%f %:z", "-03:30").IsText("Fri 1 Mar 08:30:00.100000 -03:30")
	Call(t, Module(), "format", -0.5, "%F %T.%f", "UTC").IsText("1969-12-31 23:59:59.500000")
	Call(t, Module(), "format", 0, Option("zone", "Africa/Monrovia")).IsText("1969-12-31T23:16:00-00:44")
	Call(t, Module(), "format", noon*1000).Fails("milliseconds")
	Call(t, Module(), "format", math.NaN()).Fails("years")
	Call(t, Module(), "format", noon, Option("zone", "Mars/Olympus")).Fails("Mars/Olympus", "IANA")
}

func TestParse(t *testing.T) {
	paris := Option("zone", "Europe/Paris")
	for _, text := range []string{
		"2024-03-01T12:00:00Z", "2024-03-01t12:00:00.000z", "2024-03-01 13:00", "2024-03-01T14:00+0200", "2024-03-01 12:00:00+00",
		"2024-03-01 07:00:00 -0500", "2024-03-01 12:00:00 UTC", "Fri, 01 Mar 2024 12:00:00 GMT", "Fri, 1 Mar 2024 13:00:00 CET",
	} {
		Call(t, Module(), "parse", text, paris).Is("1709294400.0")
	}
	Call(t, Module(), "parse", "01/03/2024 1 PM", "%d/%m/%Y %I %p", paris).Is("1709294400.0")
	Call(t, Module(), "parse", "2024-02-30").Fails("day out of range")
	Call(t, Module(), "parse", "30/02/2024", "%d/%m/%Y").Fails("day out of range")
	Call(t, Module(), "parse", "01/02/2024").Fails("fmt")
	Call(t, Module(), "parse", "2024", "%d/%m").Fails("does not match")
	Call(t, Module(), "parse", "2024-03-01 IST", "%F %Z", paris).Fails("IST is ambiguous")
}

func TestParseWhereTheClocksChange(t *testing.T) {
	for _, c := range []struct{ text, zone, want string }{
		{"2024-03-10 02:30", "America/New_York", "2024-03-10T03:30:00-04:00"},
		{"2024-03-10 03:30", "America/New_York", "2024-03-10T03:30:00-04:00"},
		{"2024-11-03 01:30", "America/New_York", "2024-11-03T01:30:00-04:00"},
		{"2024-11-03 02:30", "America/New_York", "2024-11-03T02:30:00-05:00"},
		{"2024-03-31 02:30", "Europe/Paris", "2024-03-31T03:30:00+02:00"},
		{"2024-10-27 02:30", "Europe/Paris", "2024-10-27T02:30:00+02:00"},
		{"2024-10-27 02:30+01:00", "Europe/Paris", "2024-10-27T02:30:00+01:00"},
		{"Sun, 27 Oct 2024 02:30:00 CET", "Europe/Paris", "2024-10-27T02:30:00+01:00"},
		{"2024-09-08", "America/Santiago", "2024-09-08T01:00:00-03:00"},
	} {
		zone := Option("zone", c.zone)
		Call(t, Module(), "format", Call(t, Module(), "parse", c.text, zone).Value, zone).IsText(c.want)
	}
}

func TestZone(t *testing.T) {
	const halfAYear = 182 * 24 * 3600
	Call(t, Module(), "zone", "Europe/Dublin", noon).Is(`{"name":"Europe/Dublin","abbreviation":"GMT","offset":0,"is_dst":false}`)
	Call(t, Module(), "zone", "Europe/Dublin", noon+halfAYear).Is(`{"name":"Europe/Dublin","abbreviation":"IST","offset":3600,"is_dst":true}`)
	Call(t, Module(), "zone", "America/New_York", noon).Is(`{"name":"America/New_York","abbreviation":"EST","offset":-18000,"is_dst":false}`)
	Call(t, Module(), "zone", "Australia/Sydney", noon).Is(`{"name":"Australia/Sydney","abbreviation":"AEDT","offset":39600,"is_dst":true}`)
}

func TestSleep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		Call(t, Module(), "sleep", 1.5).Is("null")
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		CallContext(ctx, t, Module(), "sleep", math.Inf(1)).Fails("deadline")
		if got := time.Since(start); got != 2500*time.Millisecond {
			t.Errorf("slept %v, want 2.5s", got)
		}
	})
	Call(t, Module(), "sleep", -1).Fails("0 or more")
}
