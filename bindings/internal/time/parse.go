package time

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/itchyny/timefmt-go"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type parseArgs struct {
	Text   string `arg:"text" doc:"the date and time"`
	Format string `arg:"fmt,optional" doc:"a strftime format such as \"%d/%m/%Y %H:%M\""`
	Zone   string `arg:"zone,optional" doc:"the zone of a text that has no offset"`
}

func parse(_ *builtin.Call, args parseArgs) (value.Value, error) {
	zone, err := findZone(args.Zone)
	if err != nil {
		return nil, err
	}
	read := func(zone *time.Location) (time.Time, error) {
		text := strings.TrimSpace(args.Text)
		if args.Format == "" {
			return parseStandard(text, zone)
		}
		return parseFormatted(text, strings.TrimSpace(args.Format), zone)
	}
	t, err := read(zone)
	if err != nil {
		return nil, fmt.Errorf("cannot read %.80q: %w", args.Text, err)
	}
	// Where the clocks change, Go picks either offset, and so can take a skipped
	// midnight for the day before. Python takes the earlier one.
	if earlier := offsetOf(t.Add(-24 * time.Hour).In(zone)); earlier != offsetOf(t.Add(24*time.Hour).In(zone)) {
		byEarlier, err := read(time.FixedZone("", earlier))
		wasSkipped := offsetOf(t) != earlier-int(t.Sub(byEarlier).Seconds())
		if err == nil && (wasSkipped || offsetOf(byEarlier.In(zone)) == earlier) {
			t = byEarlier
		}
	}
	return toSeconds(t), nil
}

func parseStandard(text string, zone *time.Location) (time.Time, error) {
	iso := strings.ToUpper(strings.Replace(text, " ", "T", 1))
	layouts := []string{time.DateOnly}
	for _, clock := range []string{"T15:04:05", "T15:04"} {
		for _, offset := range []string{"Z07:00", "", "Z0700", "Z07", " Z07:00", " Z0700", " UTC"} {
			layouts = append(layouts, time.DateOnly+clock+offset)
		}
	}
	if strings.HasSuffix(iso, " UTC") {
		zone = time.UTC
	}
	for _, layout := range layouts {
		t, err := time.ParseInLocation(layout, iso, zone)
		if err == nil {
			return t, nil
		}
		if e, ok := errors.AsType[*time.ParseError](err); ok && strings.HasSuffix(e.Message, "out of range") {
			return t, errors.New(strings.TrimPrefix(e.Message, ": "))
		}
	}
	if t, ok, err := parseMail(text, zone); ok {
		return t, err
	}
	return time.Time{}, errors.New("want a time such as 2024-03-01T13:00:00Z or 2024-03-01\nfor another form give fmt, such as \"%d/%m/%Y\"")
}

func parseFormatted(text, format string, zone *time.Location) (time.Time, error) {
	t, err := timefmt.ParseInLocation(text, format, zone)
	if err != nil {
		return t, fmt.Errorf("it does not match %.80q: %.200s", format, cmp.Or(errors.Unwrap(err), err).Error())
	}
	// The parser rolls 30 February over into March. The same day of January shows that.
	written, _ := timefmt.Parse(text, format)
	if january, err := timefmt.Parse(text+" 01", format+" %m"); err == nil && january.Day() != written.Day() {
		return t, errors.New("day out of range")
	}
	if strings.Contains(format, "%z") || strings.Contains(format, ":z") {
		return t, nil
	}
	return t, checkAbbreviation(t, zone)
}

// checkAbbreviation refuses a name such as IST, which Go would take for UTC.
func checkAbbreviation(t time.Time, zone *time.Location) error {
	name, offset := t.Zone()
	if offset != 0 || t.Location() == zone || name == "" || name == "UTC" || name == "GMT" {
		return nil
	}
	return ambiguous(name)
}

func ambiguous(name string) error {
	return fmt.Errorf("the abbreviation %.20s is ambiguous\nwrite an offset such as +0100, or give the zone that it belongs to", name)
}
