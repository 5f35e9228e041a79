package pytime

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/mcpscript/mcpscript/engine/internal/star/pyerr"
	"github.com/mcpscript/mcpscript/engine/internal/star/pyval"
)

type kind uint8

const (
	ofDate kind = iota
	ofDateTime
	ofTime
)

// A moment is a date, a datetime or a time.
type moment struct {
	pyval.Immutable
	kind  kind
	fold  bool      // the second time that the clocks show this
	clock time.Time // what the clocks show, as if in UTC
	zone  *zone     // nil if it is naive
}

// fields are a year, month, day, hour, minute, second and microsecond.
type fields [7]int

var fieldNames = [...]string{"year", "month", "day", "hour", "minute", "second", "microsecond"}

func fieldsOf(t time.Time) fields {
	year, month, day := t.Date()
	hour, minute, second := t.Clock()
	return fields{year, int(month), day, hour, minute, second, t.Nanosecond() / 1000}
}

func (f fields) clock() time.Time {
	for i, most := range (fields{9999, 12, 31, 23, 59, 59, 999999}) {
		if least := 1 - min(1, i/3); f[i] < least || f[i] > most {
			pyval.Raise(pyerr.ValueError, "%s must be in %d..%d", fieldNames[i], least, most)
		}
	}
	t := time.Date(f[0], time.Month(f[1]), f[2], f[3], f[4], f[5], f[6]*1000, time.UTC)
	if t.Day() != f[2] {
		pyval.Raise(pyerr.ValueError, "day is out of range for month")
	}
	return t
}

// span returns which fields a kind has.
func (k kind) span() (from, to int) { return [...]int{0, 0, 3}[k], [...]int{3, 7, 7}[k] }
func (k kind) String() string       { return [...]string{"date", "datetime", "time"}[k] }

// momentAt is what the clocks of a zone, or the machine's for nil, show at t.
func momentAt(t time.Time, z *zone) moment {
	m := moment{kind: ofDateTime, zone: z}
	m.clock = fieldsOf(t.In(m.location())).clock()
	m.fold = m.instant().Unix() != t.Unix()
	return m
}

// as drops the fields that a kind lacks.
func (m moment) as(k kind) moment {
	f, kept := fieldsOf(m.clock), fields{1900, 1, 1}
	from, to := k.span()
	copy(kept[from:to], f[from:to])
	return moment{kind: k, clock: kept.clock()}
}

func (m moment) location() *time.Location {
	if m.zone == nil {
		return time.Local
	}
	return m.zone.Location
}

// rule returns a time at which the zone has the offset that m is read with. Where the
// clocks skip or repeat m, that is before the change, unless m.fold is set.
func (m moment) rule() time.Time {
	first, last := m.clock.Add(-24*time.Hour).In(m.location()), m.clock.Add(24*time.Hour).In(m.location())
	if m.fold {
		first, last = last, first
	}
	for _, t := range [...]time.Time{first, last} {
		if there := m.clock.Add(-time.Duration(offsetOf(t)) * time.Second).In(m.location()); offsetOf(there) == offsetOf(t) {
			return there
		}
	}
	return first
}

func (m moment) offset() int        { return offsetOf(m.rule()) }
func (m moment) instant() time.Time { return m.clock.Add(-time.Duration(m.offset()) * time.Second) }

func (m moment) Type() string           { return m.kind.String() }
func (m moment) Str() string            { return m.iso(" ", "auto") }
func (m moment) Export() starlark.Value { return starlark.String(m.iso("T", "auto")) }

func (m moment) Hash() (uint32, error) {
	if m.zone != nil {
		m.fold = false
		return uint32(m.instant().Unix()), nil
	}
	return uint32(m.clock.Unix()), nil
}

func (m moment) String() string {
	f := fieldsOf(m.clock)
	from, to := m.kind.span()
	for to > 5 && f[to-1] == 0 {
		to--
	}
	text := strings.ReplaceAll(strings.Trim(fmt.Sprint(f[from:to]), "[]"), " ", ", ")
	if m.zone != nil {
		text += ", tzinfo=" + m.zone.String()
	}
	return "datetime." + m.Type() + "(" + text + ")"
}

func (m moment) minus(other moment) delta {
	if m.zone == other.zone {
		return delta(m.clock.UnixMicro() - other.clock.UnixMicro())
	} else if m.zone == nil || other.zone == nil {
		pyval.Raise(pyerr.TypeError, "can't mix offset-naive and offset-aware datetimes\ngive both a zone, as in datetime.now(timezone.utc)")
	}
	return delta(m.instant().UnixMicro() - other.instant().UnixMicro())
}

func (m moment) CompareSameType(op syntax.Token, y starlark.Value, _ int) (bool, error) {
	other, ok := y.(moment)
	if !ok || other.kind != m.kind || (m.zone == nil) != (other.zone == nil) && (op == syntax.EQL || op == syntax.NEQ) {
		return pyval.Unlike(op, m, y)
	}
	return pyval.Try(func() bool { return pyval.Ordered(op, cmp.Compare(m.minus(other), 0)) })
}

func (m moment) Binary(op syntax.Token, y starlark.Value, side starlark.Side) (_ starlark.Value, err error) {
	defer pyval.Recover(&err)
	subtracts := op == syntax.MINUS && side == starlark.Left
	if other, ok := y.(moment); ok && subtracts && other.kind == m.kind && m.kind != ofTime {
		return m.minus(other), nil
	}
	d, ok := y.(delta)
	if !ok || m.kind == ofTime || op != syntax.PLUS && !subtracts {
		return nil, nil
	}
	if days, _ := d.split(); m.kind == ofDate {
		d = delta(days) * day
	}
	if subtracts {
		d = -d
	}
	m.clock, m.fold = time.UnixMicro(m.clock.UnixMicro()+int64(d)).UTC(), false
	if m.clock.Year() < 1 || m.clock.Year() > 9999 {
		return nil, pyerr.OverflowError.Errorf("date value out of range")
	}
	return m, nil
}
