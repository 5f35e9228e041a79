package xlsx

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// A look is how a cell shows its number. Only that tells a date from any other number.
type look uint8

const (
	asNumber look = iota
	asDate
	asDateAndTime
	asTime
	asDuration
)

// looks returns the look of each style that cells name by number.
func (b *workbook) looks() (all []look, err error) {
	part := targetOf(b.links, "styles")
	if b.files[partKey(part)] == nil {
		return nil, nil
	}
	custom, section := map[string]look{}, ""
	err = b.scan(part, handlers{start: func(e element) error {
		switch name, id := e.Name.Local, e.attr("numFmtId"); {
		case name == "numFmts", name == "cellXfs", name == "cellStyleXfs", name == "dxfs":
			section = name
		case name == "numFmt" && section == "numFmts":
			custom[id] = lookOfCode(e.attr("formatCode"))
		case name == "xf" && section == "cellXfs":
			found, isCustom := custom[id]
			if !isCustom {
				found = builtInLook(id)
			}
			all = append(all, found)
		}
		return checkCount(len(all)+len(custom), limits.DocumentNodes, "styles")
	}})
	return all, err
}

// builtInLook knows the formats that a file need not spell out, with those of East Asia and Thailand.
func builtInLook(id string) look {
	switch n, _ := strconv.Atoi(id); {
	case n == 22, n == 77:
		return asDateAndTime
	case n == 46, n == 79:
		return asDuration
	case 18 <= n && n <= 21, n == 32, n == 33, n == 45, n == 47, n == 75, n == 76, n == 78, n == 80:
		return asTime
	case 14 <= n && n <= 17, 27 <= n && n <= 36, 50 <= n && n <= 58, 71 <= n && n <= 74, n == 81:
		return asDate
	}
	return asNumber
}

var (
	literals = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*[^\]hms][^\]]*\]|general|am/pm`)
	})
	elapsed = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[[hms]+\]`) })
)

// lookOfCode reads a format such as `dd/mm/yyyy` or `[Red]0.00 "days"`.
func lookOfCode(code string) look {
	code, _, _ = strings.Cut(literals().ReplaceAllString(strings.ToLower(code), ""), ";")
	clock := strings.ContainsAny(code, "hs")
	switch {
	case elapsed().MatchString(code):
		return asDuration
	case strings.Contains(code, "#"), strings.Contains(code, "0") && !strings.Contains(code, "s.0"):
		return asNumber // with a currency that is not in quotes
	case strings.ContainsAny(code, "yd") && clock:
		return asDateAndTime
	case clock:
		return asTime
	case strings.ContainsAny(code, "ydm"):
		return asDate
	}
	return asNumber
}

const (
	dayMillis = 24 * 60 * 60 * 1000
	// Days count from the end of 1899, with a 29 February 1900 that never was.
	unixDay, leapDay, days1904, lastDay = 25569, 60, 1462, 2958465
)

// isoText writes a count of days, or returns "" if it is no date.
func (l look) isoText(days float64, from1904 bool) string {
	if !(math.Abs(days) <= lastDay) {
		return ""
	}
	millis := int64(math.Round(days * dayMillis))
	if l == asDuration || l == asTime && 0 <= millis && millis < dayMillis {
		return clockText(millis)
	}
	if from1904 {
		millis += days1904 * dayMillis
	} else if 0 < days && days < leapDay {
		millis += dayMillis
	}
	t := time.UnixMilli(millis - unixDay*dayMillis).UTC()
	if t.Year() < 1 || t.Year() > 9999 {
		return ""
	} else if l == asDate && millis%dayMillis == 0 {
		return t.Format(time.DateOnly)
	}
	return t.Format("2006-01-02T15:04:05.999")
}

func clockText(millis int64) string {
	if millis < 0 {
		return "-" + clockText(-millis)
	}
	const hour = dayMillis / 24
	return fmt.Sprintf("%02d", millis/hour) + time.UnixMilli(millis%hour).UTC().Format(":04:05.999")
}

// daysOf is the reverse of isoText, for a date from March 1900 on.
func daysOf(text string) (days float64, l look, ok bool) {
	layout, l := time.DateOnly, asDate
	if len(text) > len(layout) {
		layout, l = "2006-01-02T15:04:05", asDateAndTime
	}
	t, err := time.Parse(layout, strings.Replace(text, " ", "T", 1))
	days = float64(t.UnixMilli()+unixDay*dayMillis) / dayMillis
	return days, l, err == nil && days > leapDay
}
