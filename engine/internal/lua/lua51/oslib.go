package lua51

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"
)

func (s *State) openOS() {
	opened := time.Now()
	s.library("os", []function{
		{"clock", func(l *lua.LState) int { return pushNumber(l, time.Since(opened).Seconds()) }},
		{"date", osDate},
		{"difftime", func(l *lua.LState) int { return pushInt(l, checkInt(l, 1)-optInt(l, 2, 0)) }},
		{"time", osTime},
	})
}

func osTime(l *lua.LState) int {
	if l.Get(1) == lua.LNil {
		return pushNumber(l, float64(time.Now().Unix()))
	}
	date := checkTable(l, 1)
	const required = -1
	field := func(name string, fallback int) int {
		n, found := asNumber(l.GetField(date, name))
		switch {
		case found && math.Abs(n) <= math.MaxInt32:
			return int(n)
		case found:
			fail(l, "field '%s' is out of range", name)
		case fallback == required:
			fail(l, "field '%s' missing in date table", name)
		}
		return fallback
	}
	day, month, year := field("day", required), field("month", required), field("year", required)
	t := time.Date(year, time.Month(month), day, field("hour", 12), field("min", 0), field("sec", 0), 0, time.Local)
	if isDST := l.GetField(date, "isdst"); isDST != lua.LNil {
		t = assumingDST(t, lua.LVAsBool(isDST))
	}
	return pushNumber(l, float64(t.Unix()))
}

// assumingDST rereads t's clock time as summer or winter time, as C's mktime
// does. The usual os.time(os.date("!*t")) for a zone's offset depends on it.
func assumingDST(t time.Time, isDST bool) time.Time {
	if t.IsDST() == isDST {
		return t
	}
	_, offset := t.Zone()
	for months := 1; months <= 12; months++ {
		if other := t.AddDate(0, months, 0); other.IsDST() == isDST {
			_, assumed := other.Zone()
			return t.Add(time.Duration(offset-assumed) * time.Second)
		}
	}
	return t
}

func osDate(l *lua.LState) int {
	format, utc := strings.CutPrefix(optString(l, 1, "%c"), "!")
	t := time.Now()
	if l.Get(2) != lua.LNil {
		t = time.Unix(int64(checkInt(l, 2)), 0)
	}
	if utc {
		t = t.In(time.FixedZone("GMT", 0))
	}
	if format != "*t" {
		return pushString(l, strftime(l, format, t))
	}
	date := l.CreateTable(0, 9)
	for _, field := range []struct {
		name  string
		value int
	}{
		{"year", t.Year()}, {"month", int(t.Month())}, {"day", t.Day()},
		{"hour", t.Hour()}, {"min", t.Minute()}, {"sec", t.Second()},
		{"wday", int(t.Weekday()) + 1}, {"yday", t.YearDay()},
	} {
		date.RawSetString(field.name, lua.LNumber(field.value))
	}
	date.RawSetString("isdst", lua.LBool(t.IsDST()))
	return push(l, date)
}

func strftime(l *lua.LState, format string, t time.Time) string {
	var out boundedText
	for {
		threadOf(l).checkCancelled()
		plain, rest, found := strings.Cut(format, "%")
		out.add(plain)
		if !found {
			return out.String()
		}
		if rest == "" {
			rest = "%"
		}
		text, known := dateField(rest[0], t)
		if !known {
			badArgument(l, 1, fmt.Sprintf("invalid conversion specifier '%%%c'", rest[0]))
		}
		out.add(text)
		format = rest[1:]
	}
}

// dateField is one of strftime's conversions in the C locale.
func dateField(letter byte, t time.Time) (string, bool) {
	if layout := dateLayout(letter); layout != "" {
		return t.Format(layout), true
	}
	isoYear, isoWeek := t.ISOWeek()
	sinceSunday, sinceMonday := int(t.Weekday()), (int(t.Weekday())+6)%7
	width, n := "%02d", 0
	switch letter {
	case 'C':
		n = t.Year() / 100
	case 'g':
		n = isoYear % 100
	case 'G':
		n = isoYear
	case 'k':
		width, n = "%2d", t.Hour()
	case 'l':
		width, n = "%2d", (t.Hour()+11)%12+1
	case 's':
		return strconv.FormatInt(t.Unix(), 10), true
	case 'u':
		width, n = "%d", sinceMonday+1
	case 'U':
		n = (t.YearDay() + 6 - sinceSunday) / 7
	case 'V':
		n = isoWeek
	case 'w':
		width, n = "%d", sinceSunday
	case 'W':
		n = (t.YearDay() + 6 - sinceMonday) / 7
	default:
		return "", false
	}
	return fmt.Sprintf(width, n), true
}

func dateLayout(letter byte) string {
	layouts := [...]string{
		'a': "Mon", 'A': "Monday", 'b': "Jan", 'B': "January", 'c': time.ANSIC, 'd': "02", 'D': "01/02/06",
		'e': "_2", 'F': time.DateOnly, 'h': "Jan", 'H': "15", 'I': "03", 'j': "002", 'm': "01", 'M': "04",
		'n': "\n", 'p': "PM", 'P': "pm", 'r': "03:04:05 PM", 'R': "15:04", 'S': "05", 't': "\t",
		'T': time.TimeOnly, 'x': "01/02/06", 'X': time.TimeOnly, 'y': "06", 'Y': "2006", 'z': "-0700",
		'Z': "MST", '%': "%",
	}
	if int(letter) < len(layouts) {
		return layouts[letter]
	}
	return ""
}
