package pyval

import (
	"encoding/binary"
	"math"
	"slices"

	"go.starlark.net/starlark"
)

// Comparing two values takes several dynamic calls. So a sort gives each key a
// number, its rank, and orders those. A rank covers a number or a few bytes of a
// string, in one column of a tuple. Keys that tie are ranked again by what follows.

type entry struct {
	rank  uint64
	place int
}

type sorting struct {
	t       *starlark.Thread
	keys    []starlark.Value
	reverse bool
	pace    Pace
	spare   []entry
}

const (
	rankedBytes = 7 // of a string; the last byte of its rank counts them, or says that more follow
	// Keys that tie for longer than this are compared, which bounds the recursion.
	mostRankedColumns, mostRankedBytes = 8, 40 * rankedBytes
)

// sort orders entries whose keys are equal before a column, and before an offset in its string.
func (s *sorting) sort(entries []entry, column, offset int) {
	if len(entries) < 2 {
		return
	}
	_, inTuples := s.keys[entries[0].place].(starlark.Tuple)
	isText, ok := s.rank(entries, inTuples, column, offset)
	if !ok {
		s.compare(entries)
		return
	}
	s.byRank(entries)
	for len(entries) > 1 {
		rank, tied := entries[0].rank, 1
		for tied < len(entries) && entries[tied].rank == rank {
			tied++
		}
		if s.reverse {
			rank = ^rank
		}
		if isText && byte(rank) > rankedBytes {
			s.sort(entries[:tied], column, offset+rankedBytes)
		} else if inTuples {
			s.sort(entries[:tied], column+1, 0)
		}
		entries = entries[tied:]
	}
}

// rank fails unless the column holds only numbers or only strings.
func (s *sorting) rank(entries []entry, inTuples bool, column, offset int) (isText, ok bool) {
	if column > mostRankedColumns || offset > mostRankedBytes {
		return false, false
	}
	for i := range entries {
		Check(s.pace.Step(s.t))
		key := s.keys[entries[i].place]
		if inTuples {
			row, _ := key.(starlark.Tuple)
			if column >= len(row) {
				return false, false
			}
			key = row[column]
		}
		var rank uint64
		text, keyIsText := key.(starlark.String)
		if keyIsText {
			rank = rankOfText(string(text[offset:]))
		} else if n, isNumber := ExactFloat(key); isNumber {
			rank = rankOfNumber(n)
		} else {
			return false, false
		}
		if i > 0 && keyIsText != isText {
			return false, false
		}
		if s.reverse {
			rank = ^rank
		}
		entries[i].rank, isText = rank, keyIsText
	}
	return isText, true
}

func rankOfText(text string) uint64 {
	var rank [rankedBytes + 1]byte
	rank[rankedBytes] = byte(copy(rank[:], text))
	return binary.BigEndian.Uint64(rank[:])
}

func rankOfNumber(n float64) uint64 {
	if n < 0 {
		return ^math.Float64bits(n)
	}
	return math.Float64bits(n) | 1<<63 // which -0.0 has already
}

// byRank is stable: an insertion sort for a few entries, and a radix sort for more.
func (s *sorting) byRank(entries []entry) {
	const few = 40
	if len(entries) <= few {
		for i, e := range entries {
			for ; i > 0 && entries[i-1].rank > e.rank; i-- {
				entries[i] = entries[i-1]
			}
			entries[i] = e
		}
		return
	}
	var differing uint64
	for _, e := range entries {
		differing |= e.rank ^ entries[0].rank
	}
	if len(s.spare) < len(entries) {
		s.spare = make([]entry, len(entries))
	}
	from, to := entries, s.spare[:len(entries)]
	for shift := uint(0); differing>>shift != 0; shift += 8 {
		if byte(differing>>shift) != 0 {
			Check(Stopped(s.t))
			spread(from, to, shift)
			from, to = to, from
		}
	}
	copy(entries, from)
}

// spread copies entries in the order of one byte of their ranks.
func spread(from, to []entry, shift uint) {
	var starts [256]int
	for _, e := range from {
		starts[byte(e.rank>>shift)]++
	}
	start := 0
	for digit, count := range &starts {
		starts[digit], start = start, start+count
	}
	for _, e := range from {
		digit := byte(e.rank >> shift)
		to[starts[digit]] = e
		starts[digit]++
	}
}

// compare sorts keys of any kind.
func (s *sorting) compare(entries []entry) {
	slices.SortFunc(entries, func(x, y entry) int {
		Check(s.pace.Step(s.t))
		switch sign := Order(s.keys[x.place], s.keys[y.place]); {
		case sign == 0:
			return x.place - y.place
		case s.reverse:
			return -sign
		default:
			return sign
		}
	})
}
