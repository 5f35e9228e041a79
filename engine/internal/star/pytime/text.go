package pytime

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/itchyny/timefmt-go"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
	"github.com/mcpscript/mcpscript/internal/limits"
)

func (m moment) iso(separator, timespec string) string {
	if timespec == "auto" {
		if timespec = "seconds"; m.clock.Nanosecond() != 0 {
			timespec = "microseconds"
		}
	}
	i := slices.Index([]string{"hours", "minutes", "seconds", "milliseconds", "microseconds"}, timespec)
	if i < 0 {
		pyval.Raise(pyerr.ValueError, "unknown timespec %.40q", timespec)
	}
	text := m.clock.Format("15:04:05.000000")[:[...]int{2, 5, 8, 12, 15}[i]]
	if m.zone != nil {
		text += offsetText(m.offset(), ":")
	}
	switch m.kind {
	case ofDate:
		return m.clock.Format(time.DateOnly)
	case ofTime:
		return text
	}
	return m.clock.Format(time.DateOnly) + separator + text
}

// FormatAs is strftime.
func (m moment) FormatAs(format string) (string, error) {
	if len(format) > limits.TimeFormatBytes {
		return "", pyerr.ValueError.Errorf("the format is longer than the limit of %d bytes", limits.TimeFormatBytes)
	}
	if m.zone != nil {
		return timefmt.Format(m.instant().In(time.FixedZone(m.rule().Zone())), format), nil
	}
	if strings.ContainsAny(format, "zZ") {
		format = strings.NewReplacer("%%", "%%", "%z", "", "%:z", "", "%Z", "").Replace(format)
	}
	return timefmt.Format(m.clock, format), nil
}

// A reader takes the parts of a time from the front of a text.
type reader struct {
	rest string
	bad  bool
}

func (r *reader) skip(choices string) bool {
	found := r.rest != "" && strings.IndexByte(choices, r.rest[0]) >= 0
	if found {
		r.rest = r.rest[1:]
	}
	return found
}

func (r *reader) digits() int { return len(r.rest) - len(strings.TrimLeft(r.rest, "0123456789")) }

// number reads from least to most digits.
func (r *reader) number(least, most int) int {
	size := min(most, r.digits())
	n, _ := strconv.Atoi(r.rest[:size])
	r.rest, r.bad = r.rest[size:], r.bad || size < least
	return n
}

// upTo reads two digits if they are no more than most, and else one.
func (r *reader) upTo(most int) int {
	before := *r
	if n := r.number(1, 2); n <= most {
		return n
	}
	*r = before
	return r.number(1, 1)
}

// microseconds reads the digits after a point.
func (r *reader) microseconds() int {
	missing := 6 - min(6, r.digits())
	return r.number(1, 6) * int(math.Pow10(missing))
}

// clock reads hours, and any minutes and seconds.
func (r *reader) clock(into []int) {
	into[0] = r.number(2, 2)
	for i := 1; i < 3 && (r.skip(":") || r.digits() > 0); i++ {
		into[i] = r.number(2, 2)
	}
}

func (r *reader) zone() *zone {
	negative := strings.HasPrefix(r.rest, "-")
	if r.skip("Z") {
		return utc()
	} else if !r.skip("+-") {
		return nil
	}
	var parts [3]int
	r.clock(parts[:])
	offset := parts[0]*3600 + parts[1]*60 + parts[2]
	if negative {
		offset = -offset
	}
	return fixedZone(offset, "")
}

// name reads one of the names that count gives, in any case, and returns its number.
func (r *reader) name(count int, name func(i int) string) int {
	for i := range count {
		if size := len(name(i)); len(r.rest) >= size && strings.EqualFold(r.rest[:size], name(i)) {
			r.rest = r.rest[size:]
			return i
		}
	}
	r.bad = true
	return 0
}

func fromISO(text string, k kind) moment {
	r, f, m := reader{rest: text}, fields{1900, 1, 1}, moment{kind: k}
	hasClock := k == ofTime
	if !hasClock {
		f[0] = r.number(4, 4)
		dashed := r.skip("-")
		f[1] = r.number(2, 2)
		r.bad = r.bad || r.skip("-") != dashed
		f[2] = r.number(2, 2)
		hasClock = k == ofDateTime && r.skip("Tt _")
	}
	if hasClock {
		if r.clock(f[3:]); r.skip(".,") {
			f[6] = r.microseconds()
			r.rest = r.rest[r.digits():]
		}
		m.zone = r.zone()
	}
	if r.bad || r.rest != "" {
		pyval.Raise(pyerr.ValueError, "Invalid isoformat string: '%.80s'", text)
	}
	m.clock = f.clock()
	return m
}

// A parsing is one call of strptime.
type parsing struct {
	reader
	fields             fields
	found              *zone
	yearDay, afternoon int
	twelveHours        bool
}

func strptime(text, format string) moment {
	const spaces = " \t\r\n"
	p := parsing{reader: reader{rest: text}, fields: fields{1900, 1, 1}}
	for rest := format; rest != "" && !p.bad; {
		switch {
		case rest[0] == '%' && len(rest) > 1:
			p.directive(rest[1])
			rest = rest[2:]
		case strings.IndexByte(spaces, rest[0]) >= 0:
			p.bad = !p.skip(spaces)
			p.rest, rest = strings.TrimLeft(p.rest, spaces), strings.TrimLeft(rest, spaces)
		default:
			_, size := utf8.DecodeRuneInString(rest)
			p.name(1, func(int) string { return rest[:size] })
			rest = rest[size:]
		}
	}
	if p.bad {
		pyval.Raise(pyerr.ValueError, "time data '%.80s' does not match format '%.80s'", text, format)
	} else if p.rest != "" {
		pyval.Raise(pyerr.ValueError, "unconverted data remains: %.80s", p.rest)
	}
	if p.twelveHours {
		p.fields[3] = p.fields[3]%12 + 12*p.afternoon
	}
	if p.yearDay > 0 {
		date := fieldsOf(time.Date(p.fields[0], 1, p.yearDay, 0, 0, 0, 0, time.UTC))
		copy(p.fields[:3], date[:3])
	}
	return moment{kind: ofDateTime, clock: p.fields.clock(), zone: p.found}
}

func (p *parsing) directive(letter byte) {
	shortened := func(name string) string {
		if letter >= 'a' {
			return name[:3]
		}
		return name
	}
	oneOf := func(names ...string) int { return p.name(len(names), func(i int) string { return names[i] }) }
	switch f := &p.fields; letter {
	case 'Y':
		f[0] = p.number(4, 4)
	case 'y':
		f[0] = 1969 + (p.number(2, 2)+31)%100
	case 'm':
		f[1] = p.upTo(12)
	case 'b', 'B':
		f[1] = 1 + p.name(12, func(i int) string { return shortened(time.Month(i + 1).String()) })
	case 'd':
		f[2] = p.upTo(31)
	case 'j':
		p.yearDay = p.number(1, 3)
	case 'a', 'A':
		p.name(7, func(i int) string { return shortened(time.Weekday(i).String()) })
	case 'H':
		f[3] = p.upTo(23)
	case 'I':
		f[3], p.twelveHours = p.upTo(12), true
	case 'p':
		p.afternoon = oneOf("AM", "PM")
	case 'M':
		f[4] = p.upTo(59)
	case 'S':
		f[5] = p.upTo(61)
	case 'f':
		f[6] = p.microseconds()
	case 'z':
		p.found = p.zone()
		p.bad = p.bad || p.found == nil
	case 'Z':
		oneOf("UTC", "GMT")
	case '%':
		oneOf("%")
	default:
		pyval.Raise(pyerr.ValueError, "strptime has no %%%c\nit has %%Y %%y %%m %%b %%B %%d %%j %%a %%A %%H %%I %%p %%M %%S %%f %%z and %%Z", letter)
	}
}
