package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcpscript/mcpscript/bench/internal/work"
)

var hello = job{"echo", `{"text":"hello"}`, "hello"}

func payload(mebibytes int) job {
	return job{"echo", `{"text":"` + strings.Repeat(`a line of \"text\", 32 bytes ok\n`, mebibytes<<15) + `END"}`, "END"}
}

func rows(n int) job { return job{"rows", fmt.Sprintf(`{"n":%d}`, n), fmt.Sprint("item ", n-1)} }

func compute() job { return job{"compute", `{"n":100000}`, work.Compute(100000)} }

// waits returns the milliseconds for n sleeps of 50 ms that are sent at once.
func (s *server) waits(n int) float64 {
	return float64(n) * 1000 / s.window(n, 0, job{"wait", `{"n":50}`, "done"})
}

// rested returns the median microseconds of a call that finds the server asleep.
func (s *server) rested(j job) float64 {
	const pause = 20 * time.Millisecond
	var times []float64
	for range turn / pause {
		time.Sleep(pause)
		times = append(times, 1000*s.call(j))
	}
	return median(times)
}

const (
	// turn is how long one server is measured before the next.
	turn = 150 * time.Millisecond
	// Neither of these is measured. warmUp is for a JIT compiler. leadIn precedes each
	// turn, since a server may have given its memory back while it waited.
	warmUp = 700 * time.Millisecond
	leadIn = 100 * time.Millisecond
)

// A measure is one row of a table.
type measure struct {
	name, unit string
	begin      func(subject) trial
	skips      func(subject) bool // may be nil
	// oneCore runs it with the driver and the server on the same single core.
	oneCore bool
	// once keeps it out of the table for pipes, since the connection does not matter.
	once bool

	// Ours are compared with the best of the rivals, or else each with itself in
	// the baseline, whose turns alternate with its own. A target of 0 is none.
	rivals         func(subject) bool
	baseline       func(subject) trial
	higherIsBetter bool
	target         float64
}

// A trial is a subject that is ready to give a figure in each round.
type trial struct {
	take func() float64
	stop func()
}

// afresh is for a measure that starts its own servers in each round.
func afresh(f func(subject) float64) func(subject) trial {
	return func(sub subject) trial { return trial{func() float64 { return f(sub) }, func() {}} }
}

// warmedBy keeps one server for all the rounds, after width calls at a time have warmed it.
func warmedBy(width int, j job, f func(*server, job) float64) func(subject) trial {
	return func(sub subject) trial {
		s := start(sub)
		s.window(width, warmUp, j)
		return trial{func() float64 {
			s.window(width, leadIn, j)
			return f(s, j)
		}, s.stop}
	}
}

func startTime(sub subject) float64 {
	var times []float64
	for begin := time.Now(); time.Since(begin) < turn; {
		t := time.Now()
		s := start(sub)
		times = append(times, millisecondsSince(t))
		s.stop()
	}
	return median(times)
}

func idleMemory(sub subject) trial {
	s := start(sub)
	defer s.stop() // at once, or both of ours would share the pages of their binary
	s.call(hello)
	size := s.memoryMiB("smaps_rollup", "Pss")
	return trial{func() float64 { return size }, func() {}}
}

func waiting(sub subject) trial {
	s := start(sub)
	return trial{func() float64 { return s.waits(200) }, s.stop}
}

func measures() []measure {
	goSDK := func(s subject) bool { return s.name == "gosdk" }
	oneByOne := func(s *server, j job) float64 { return s.serial(3, turn, j) }
	rtt := warmedBy(64, hello, func(s *server, j job) float64 { return 1000 * oneByOne(s, j) })
	atOnce := func(width int, j job) func(subject) trial {
		return warmedBy(width, j, func(s *server, j job) float64 { return s.window(width, turn, j) })
	}
	return []measure{
		{name: "start", unit: "ms", begin: afresh(startTime), rivals: goSDK, target: 1.8},
		{name: "idle", unit: "MiB", begin: idleMemory, rivals: goSDK, target: 2.4},
		{name: "rtt-1core", unit: "µs", begin: rtt, oneCore: true, rivals: subject.isPeer, target: 0.8},
		{name: "rtt", unit: "µs", begin: rtt, rivals: subject.isGo, target: 0.8},
		{name: "rtt-rested", unit: "µs", begin: warmedBy(64, hello, (*server).rested), once: true, rivals: subject.isGo},
		{name: "pipelined", unit: "calls/s", begin: atOnce(64, hello), rivals: subject.isPeer, higherIsBetter: true, target: 5},
		{name: "1MiB", unit: "ms", begin: warmedBy(1, payload(1), oneByOne), rivals: subject.isPeer, target: 0.8},
		{name: "rows", unit: "ms", begin: warmedBy(1, rows(1000), oneByOne), skips: subject.isFloor, rivals: subject.isPeer, target: 1},
		{name: "waits", unit: "ms", begin: waiting, once: true, skips: subject.isFloor, rivals: subject.isPeer, target: 1},
		{name: "http", unit: "calls/s", begin: overHTTP, once: true, rivals: subject.isGo, higherIsBetter: true, target: 1,
			skips: func(s subject) bool { return !s.isOurs() && !s.isGo() }},
		{name: "http-oauth", unit: "calls/s", begin: withOAuth, once: true, baseline: overHTTP, higherIsBetter: true, target: 0.8,
			skips: func(s subject) bool { return !s.isOurs() }},
		{name: "compute", unit: "calls/s", begin: atOnce(4, compute()), once: true, skips: subject.isFloor, rivals: subject.isPeer, higherIsBetter: true},
	}
}

// A result is a subject's medians. They are 0 where it was not measured.
type result struct{ Figure, Baseline float64 }

// take has the subjects take turns.
func (m measure) take(subjects []subject, rounds int) []result {
	if m.oneCore && runtime.NumCPU() > 1 {
		return m.takeOnOneCore(subjects, rounds)
	}
	type series struct {
		trial
		figures []float64
		median  *float64
	}
	results := make([]result, len(subjects))
	var all []*series
	for i, s := range subjects {
		if m.skips != nil && m.skips(s) {
			continue
		}
		if all = append(all, &series{trial: m.begin(s), median: &results[i].Figure}); m.baseline != nil {
			all = append(all, &series{trial: m.baseline(s), median: &results[i].Baseline})
		}
	}
	for range rounds {
		for _, s := range all {
			s.figures = append(s.figures, s.take())
		}
	}
	for _, s := range all {
		s.stop()
		*s.median = median(s.figures)
	}
	return results
}

func (m measure) takeOnOneCore(subjects []subject, rounds int) (results []result) {
	cmd := exec.Command("taskset", "-c", "0", must(os.Executable()),
		"-json", m.name, "-rounds", strconv.Itoa(rounds), "-over", subjects[0].over.String())
	for _, s := range subjects {
		cmd.Args = append(cmd.Args, s.name+"="+strings.Join(s.argv, " "))
	}
	cmd.Stderr = os.Stderr
	check(json.Unmarshal(must(cmd.Output()), &results))
	return results
}

// ratio is 0 if there is nothing to compare subject i with.
func (m measure) ratio(subjects []subject, results []result, i int) float64 {
	if m.baseline != nil {
		return results[i].Figure / results[i].Baseline
	}
	var rivals []float64
	for j, s := range subjects {
		if m.rivals(s) && results[j].Figure > 0 {
			rivals = append(rivals, results[j].Figure)
		}
	}
	switch {
	case rivals == nil:
		return 0
	case m.higherIsBetter:
		return results[i].Figure / slices.Max(rivals)
	}
	return results[i].Figure / slices.Min(rivals)
}

// A growth is a load at one size and at ten times that.
type growth struct {
	name string
	size int
	run  func(sub subject, size int) (milliseconds, peakMiB float64)
}

// growthTarget is the most that ten times the load may cost, in time and in memory.
const growthTarget = 12

func growths() []growth {
	loaded := func(load func(s *server, size int) float64) func(subject, int) (float64, float64) {
		return func(sub subject, size int) (float64, float64) {
			s := start(sub)
			defer s.stop()
			elapsed := load(s, size)
			return elapsed, s.memoryMiB("status", "VmHWM")
		}
	}
	return []growth{
		{"payload, MiB", 1, loaded(func(s *server, n int) float64 { return s.serial(11, 0, payload(n)) })},
		{"rows", 1000, loaded(func(s *server, n int) float64 { return s.serial(31, 0, rows(n)) })},
		{"waiting calls", 200, loaded((*server).waits)},
		{"tools, to start", 100, func(sub subject, n int) (float64, float64) {
			sub = sub.with("--", strconv.Itoa(n))
			return loaded(func(*server, int) float64 { return startTime(sub) })(sub, n)
		}},
	}
}
