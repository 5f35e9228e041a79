package time

import (
	"strings"
	"time"
)

// parseMail reads the dates of mail, feeds and HTTP, in their obsolete forms too.
func parseMail(text string, zone *time.Location) (t time.Time, ok bool, err error) {
	text, _, _ = strings.Cut(text, "(") // a comment, such as (CEST)
	if weekday, rest, found := strings.Cut(text, ","); found && isWeekday(weekday) {
		text = rest
	}
	words := strings.Fields(text)
	if len(words) == 0 {
		return t, false, nil
	}
	if t, err := time.Parse("Mon Jan 2 15:04:05 2006", strings.Join(words, " ")); err == nil { // C's asctime
		return whenClocksShow(t, zone), true, nil
	}
	name, written := words[len(words)-1], strings.Join(words[:len(words)-1], " ")
	for _, date := range []string{"2 Jan 2006", "2 January 2006", "2 Jan 06", "2-Jan-2006", "2-Jan-06"} {
		for _, clock := range []string{" 15:04:05", " 15:04"} {
			if t, err := time.Parse(date+clock, written); err == nil {
				t, err = inMailZone(t, name, zone)
				return t, true, err
			}
		}
	}
	return t, false, nil
}

func isWeekday(word string) bool {
	for day := range time.Weekday(7) {
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(day.String()), strings.ToLower(word)) {
			return true
		}
	}
	return false
}

// inMailZone places a reading of the clock by an offset or an abbreviation.
func inMailZone(clock time.Time, name string, zone *time.Location) (time.Time, error) {
	at := func(offset int) time.Time { return clock.Add(-time.Duration(offset) * time.Second) }
	for _, layout := range []string{"-0700", "-07:00", "-07", "GMT-0700", "GMT-07:00"} {
		if t, err := time.Parse(layout, name); err == nil {
			return at(offsetOf(t)), nil
		}
	}
	// The machine's zone does not count for a name that RFC 5322 defines.
	hours, defined := map[string]int{
		"UT": 0, "UTC": 0, "GMT": 0, "Z": 0, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
	}[strings.ToUpper(name)]
	if !defined || zone != time.Local {
		const layout = "2006-01-02 15:04:05"
		if t, err := time.ParseInLocation(layout+" MST", clock.Format(layout)+" "+name, zone); err == nil && t.Location() == zone {
			return t, nil
		}
	}
	if !defined {
		return time.Time{}, ambiguous(name)
	}
	return at(hours * 3600), nil
}
