package observe

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// bounds are the upper ends of the latency buckets, in seconds.
var bounds = [...]float64{0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300}

// Metrics counts calls, and serves the counts in Prometheus's text format. It writes
// that itself, since the client libraries do work at every start-up. A nil Metrics
// counts nothing.
type Metrics struct {
	health func() Health

	mu       sync.Mutex
	inFlight int
	byTool   map[string]tally
	refused  map[int]int
}

// Health is the state of the processes.
type Health struct {
	Restarts, Reloads          int
	ServerMemory, WorkerMemory int64
}

type tally struct {
	calls, errors int
	buckets       [len(bounds)]int // of the calls that took at most that long
	seconds       float64
}

// NewMetrics calls health each time that the metrics are read.
func NewMetrics(health func() Health) *Metrics {
	return &Metrics{health: health, byTool: map[string]tally{}, refused: map[int]int{}}
}

// Refused counts an HTTP request that was turned away.
func (m *Metrics) Refused(status int) {
	if m != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.refused[status]++
	}
}

func (m *Metrics) begin() {
	if m != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.inFlight++
	}
}

func (m *Metrics) end(what subject, how outcome, took time.Duration) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.inFlight--; what.kind != toolKind {
		return
	}
	t := m.byTool[what.name]
	if t.calls++; how != succeeded && how != cancelled {
		t.errors++
	}
	t.seconds += took.Seconds()
	for i, bound := range bounds {
		if took.Seconds() <= bound {
			t.buckets[i]++
		}
	}
	m.byTool[what.name] = t
}

func (m *Metrics) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	health := m.health()
	m.mu.Lock()
	inFlight, byTool, refused := m.inFlight, maps.Clone(m.byTool), maps.Clone(m.refused)
	m.mu.Unlock()

	var p page
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	eachTool := func(write func(label string, t tally)) {
		for _, name := range slices.Sorted(maps.Keys(byTool)) {
			write(`tool="`+escape.Replace(name)+`"`, byTool[name])
		}
	}
	p.family("calls_total", "counter", "Tool calls that have ended. An unknown tool has an empty name.")
	eachTool(func(label string, t tally) { p.sample("", label, float64(t.calls)) })
	p.family("errors_total", "counter", "Tool calls that failed or were refused.")
	eachTool(func(label string, t tally) { p.sample("", label, float64(t.errors)) })
	p.family("call_duration_seconds", "histogram", "How long tool calls took.")
	eachTool(func(label string, t tally) {
		for i, bound := range bounds {
			p.sample("_bucket", fmt.Sprintf(`%s,le="%g"`, label, bound), float64(t.buckets[i]))
		}
		p.sample("_bucket", label+`,le="+Inf"`, float64(t.calls))
		p.sample("_sum", label, t.seconds)
		p.sample("_count", label, float64(t.calls))
	})
	p.family("calls_in_flight", "gauge", "Calls of tools, prompts and resources that are running.")
	p.sample("", "", float64(inFlight))
	p.family("refused_requests_total", "counter", "HTTP requests that were turned away.")
	for _, status := range slices.Sorted(maps.Keys(refused)) {
		p.sample("", fmt.Sprintf(`status="%d"`, status), float64(refused[status]))
	}
	p.family("worker_restarts_total", "counter", "Workers started in place of one that failed or was stuck.")
	p.sample("", "", float64(health.Restarts))
	p.family("reloads_total", "counter", "Workers started because a script was saved.")
	p.sample("", "", float64(health.Reloads))
	p.family("memory_bytes", "gauge", "The memory of the server, and of its workers together.")
	p.sample("", `process="server"`, float64(health.ServerMemory))
	p.sample("", `process="workers"`, float64(health.WorkerMemory))

	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = w.Write(p.text) // the scraper notices a page that is cut short
}

type page struct {
	text []byte
	name string // of the family that is being written
}

func (p *page) family(name, kind, help string) {
	p.name = "mcpscript_" + name
	p.text = fmt.Appendf(p.text, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", p.name, help, kind)
}

func (p *page) sample(suffix, labels string, value float64) {
	if labels != "" {
		labels = "{" + labels + "}"
	}
	p.text = fmt.Appendf(p.text, "%s%s%s %s\n", p.name, suffix, labels, strconv.FormatFloat(value, 'f', -1, 64))
}
