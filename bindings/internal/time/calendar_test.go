package time

import (
	"archive/zip"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestAdd(t *testing.T) {
	for _, c := range []struct {
		from, zone          string
		years, months, days int
		want                string
	}{
		{"2026-03-10T09:00:00+01:00", "Europe/Paris", 0, 1, 0, "2026-04-10T09:00:00+02:00"},
		{"2026-11-02T09:00:00-05:00", "America/New_York", 0, 0, -7, "2026-10-26T09:00:00-04:00"},
		{"2024-01-31T09:00:00Z", "UTC", 0, 1, 0, "2024-02-29T09:00:00Z"},
		{"2024-02-29T09:00:00Z", "UTC", 1, 0, 1, "2025-03-01T09:00:00Z"},
		{"2024-03-31T09:00:00Z", "UTC", 0, -13, 0, "2023-02-28T09:00:00Z"},
		{"2026-03-28T02:30:00+01:00", "Europe/Paris", 0, 0, 1, "2026-03-29T03:30:00+02:00"},
		{"2026-10-26T02:30:00+01:00", "Europe/Paris", 0, 0, -1, "2026-10-25T02:30:00+02:00"},
		{"2026-10-25T02:30:00+01:00", "Europe/Paris", 0, 0, 0, "2026-10-25T02:30:00+01:00"},
	} {
		zone := Option("zone", c.zone)
		sum := Call(t, Module(), "add", Call(t, Module(), "parse", c.from).Value, c.years, c.months, c.days, zone)
		testkit.Must(t, sum.Err)
		Call(t, Module(), "format", sum.Value, zone).IsText(c.want)
	}
	Call(t, Module(), "add", 0, 9000).Fails("9999")
	Call(t, Module(), "add", 0, Option("days", 1<<62)).Fails("9999")
}

func TestDatesOfMailAndFeeds(t *testing.T) {
	const nine = `1749546000.0` // 2025-06-10T09:00:00Z
	for _, text := range []string{
		"Tue, 10 Jun 2025 04:00:00 EST", "Tue, 10 Jun 2025 02:00 PDT", "10 Jun 2025 09:00:00 UT", "Tue,10 Jun 25 09:00:00 Z",
		"Tuesday, 10-Jun-25 09:00:00 GMT", "Tue, 10 Jun 2025 11:00:00 +0200 (CEST)", "Tue,  10 June 2025 11:00:00 +02:00", "Tue Jun 10 09:00:00 2025",
	} {
		Call(t, Module(), "parse", text, Option("zone", "UTC")).Is(nine)
	}
	Call(t, Module(), "parse", "Tue, 10 Jun 2025 17:00:00 CST", Option("zone", "Asia/Shanghai")).Is(nine)
	Call(t, Module(), "parse", "Tue, 10 Jun 2025 11:00:00 CEST", Option("zone", "W. Europe Standard Time")).Is(nine)
	Call(t, Module(), "parse", "Tue, 10 Jun 2025 04:00:00 IST", Option("zone", "UTC")).Fails("IST is ambiguous")
}

func TestEveryWindowsZoneIsKnown(t *testing.T) {
	for line := range strings.Lines(windowsZones) {
		name, _, _ := strings.Cut(line, "=")
		if _, err := findZone(name + " Standard Time"); err != nil {
			t.Error(err)
		}
	}
}

// The built-in zones are those of Go's zoneinfo.zip, which the machine's files would hide.
func TestSummerTimeWithTheBuiltInZones(t *testing.T) {
	root, err := exec.Command(testkit.Program(t, "go"), "env", "GOROOT").Output()
	testkit.Must(t, err)
	builtIn, err := zip.OpenReader(filepath.Join(strings.TrimSpace(string(root)), "lib", "time", "zoneinfo.zip"))
	testkit.Must(t, err)
	defer func() { _ = builtIn.Close() }()
	for name, summer := range map[string]time.Month{"Europe/Dublin": time.July, "Europe/Paris": time.July, "Australia/Sydney": time.January, "Asia/Tokyo": 0} {
		data, err := fs.ReadFile(builtIn, name)
		testkit.Must(t, err)
		zone, err := time.LoadLocationFromTZData(name, data)
		testkit.Must(t, err)
		for year := 1990; year < 2050; year++ {
			for _, month := range []time.Month{time.January, time.July} {
				if got := isSummerTime(time.Date(year, month, 15, 12, 0, 0, 0, zone)); got != (month == summer) {
					t.Errorf("%s, %v %d: got %v", name, month, year, got)
				}
			}
		}
	}
}
