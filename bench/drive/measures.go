package main

import (
	"fmt"
	"os"
	"os/exec"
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

// A measure is one row of the table.
type measure struct {
	name, unit string
	run        func(subject) float64
	skips      func(subject) bool // may be nil
	// oneCore runs it with the driver and the server on the same single core.
	oneCore bool

	// Ours are compared with the best of the rivals. A target of 0 is none.
	rivals         func(subject) bool
	higherIsBetter bool
	target         float64
}

func running(f func(*server) float64) func(subject) float64 {
	return func(sub subject) float64 {
		s := start(sub)
		defer s.stop()
		return f(s)
	}
}

// warm gives a JIT compiler a second of calls before measuring.
func warm(f func(*server) float64) func(subject) float64 {
	return running(func(s *server) float64 {
		s.window(64, time.Second, hello)
		return f(s)
	})
}

func startTime(sub subject) float64 {
	var times []float64
	for begin := time.Now(); len(times) < 21 && time.Since(begin) < time.Second; {
		t := time.Now()
		s := start(sub)
		times = append(times, millisecondsSince(t))
		s.stop()
	}
	return median(times)
}

func measures() []measure {
	goSDK := func(s subject) bool { return s.name == "gosdk" }
	rtt := warm(func(s *server) float64 { return 1000 * s.serial(5000, hello) })
	computing := running(func(s *server) float64 { return s.window(4, time.Second, compute()) })
	return []measure{
		{name: "start", unit: "ms", run: startTime, rivals: goSDK, target: 2},
		{name: "idle", unit: "MiB", rivals: goSDK, target: 2.5, run: running(func(s *server) float64 {
			s.serial(1, hello)
			return s.memoryMiB("smaps_rollup", "Pss")
		})},
		{name: "rtt-1core", unit: "µs", run: rtt, oneCore: true, rivals: subject.isPeer, target: 1},
		{name: "rtt", unit: "µs", run: rtt, rivals: subject.isGo, target: 1},
		{name: "pipelined", unit: "calls/s", rivals: subject.isPeer, higherIsBetter: true, target: 4,
			run: warm(func(s *server) float64 { return s.window(64, time.Second, hello) })},
		{name: "1MiB", unit: "ms", rivals: subject.isPeer, target: 1,
			run: running(func(s *server) float64 { return s.serial(30, payload(1)) })},
		{name: "rows", unit: "ms", skips: subject.isFloor, rivals: subject.isPeer, target: 1,
			run: running(func(s *server) float64 { return s.serial(300, rows(1000)) })},
		{name: "waits", unit: "ms", skips: subject.isFloor, rivals: subject.isPeer, target: 1,
			run: running(func(s *server) float64 { return s.waits(200) })},
		{name: "http", unit: "calls/s", rivals: subject.isGo, higherIsBetter: true, target: 1,
			skips: func(s subject) bool { return !s.isOurs() && !s.isGo() },
			run:   func(s subject) float64 { return httpCalls(s, 64) }},
		{name: "compute-1core", unit: "calls/s", run: computing, oneCore: true, skips: subject.isFloor, rivals: subject.isPeer, higherIsBetter: true},
		{name: "compute", unit: "calls/s", run: computing, skips: subject.isFloor, rivals: subject.isPeer, higherIsBetter: true},
	}
}

// take measures one subject once.
func (m measure) take(sub subject) float64 {
	if !m.oneCore {
		return m.run(sub)
	}
	cmd := exec.Command("taskset", "-c", "0", must(os.Executable()), "-once", m.name, sub.name+"="+strings.Join(sub.argv, " "))
	cmd.Stderr = os.Stderr
	return must(strconv.ParseFloat(strings.TrimSpace(string(must(cmd.Output()))), 64))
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
		{"payload, MiB", 1, loaded(func(s *server, n int) float64 { return s.serial(30, payload(n)) })},
		{"rows", 1000, loaded(func(s *server, n int) float64 { return s.serial(300, rows(n)) })},
		{"waiting calls", 200, loaded((*server).waits)},
		{"tools, to start", 100, func(sub subject, n int) (float64, float64) {
			sub = sub.with("--", strconv.Itoa(n))
			return loaded(func(*server, int) float64 { return startTime(sub) })(sub, n)
		}},
	}
}
