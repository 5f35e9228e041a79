package dev

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
	"github.com/mcpscript/mcpscript/internal/text/secret"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// noCall is the chapter of all that belongs to no call.
const noCall = 0

// A journal holds the events that the page shows, in a chapter for each call. An
// event replaces the one in its slot, which is what bounds a chapter. Writing never
// waits for a page.
type journal struct {
	secrets *secret.Set

	mu       sync.Mutex
	chapters map[int]*chapter
	last     int           // the number of the latest event
	size     int           // of all events
	news     chan struct{} // closed by the next event
}

type chapter struct {
	events map[slot]event
	counts map[string]int // of the events of each series
	last   int
}

type slot struct{ kind, name string }

type event struct {
	number int
	data   []byte
}

func newJournal(secrets *secret.Set) *journal {
	j := &journal{secrets: secrets, chapters: map[int]*chapter{}, news: make(chan struct{})}
	j.open(noCall)
	return j
}

func (j *journal) open(call int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.chapters[call] = &chapter{events: map[slot]event{}, counts: map[string]int{}}
}

// put enters an event, unless its call has been forgotten. Every event passes
// here, so here is where secrets are masked.
func (j *journal) put(call int, kind, name string, body any) {
	data := j.secrets.MaskJSON(client.Encode(body))
	j.mu.Lock()
	defer j.mu.Unlock()
	j.enter(call, slot{kind, name}, data)
	j.forgetOldest()
}

func (j *journal) enter(call int, at slot, body []byte) {
	c := j.chapters[call]
	if c == nil {
		return
	}
	data := fmt.Appendf(nil, `data: {"kind":%q,"call":%d,"at":%d,"body":%s}`+"\n\n", at.kind, call, time.Now().UnixMilli(), body)
	j.last++
	j.size += len(data) - len(c.events[at].data)
	c.events[at], c.last = event{j.last, data}, j.last
	close(j.news)
	j.news = make(chan struct{})
}

// A line is one of a series, of which only the latest are kept. Number shows the gap.
type line struct {
	Number int    `json:"number"`
	Label  string `json:"label"`
	Text   string `json:"text"`
}

// add continues a series.
func (j *journal) add(call int, kind, label, text string) {
	if text = j.secrets.Mask(text); len(text) > limits.DevLineBytes { // a cut would hide a secret from the mask
		text = fmt.Sprintf("%s… (%d bytes in all)", textfile.Prefix(text, limits.DevLineBytes), len(text))
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if c := j.chapters[call]; c != nil {
		c.counts[kind]++
		j.enter(call, slot{kind, strconv.Itoa(c.counts[kind] % limits.DevLines)}, client.Encode(line{c.counts[kind], label, text}))
		j.forgetOldest()
	}
}

// forgetOldest drops calls that have ended, but never the latest, until the rest fit.
func (j *journal) forgetOldest() {
	fits := func() bool { return len(j.chapters)-1 <= limits.DevHistoryCalls && j.size <= limits.DevHistoryBytes }
	if fits() {
		return
	}
	calls := slices.Sorted(maps.Keys(j.chapters))
	for _, call := range calls[:len(calls)-1] {
		if _, ended := j.chapters[call].events[slot{kind: "end"}]; ended && !fits() {
			for _, e := range j.chapters[call].events {
				j.size -= len(e.data)
			}
			delete(j.chapters, call)
		}
	}
	j.enter(noCall, slot{kind: "kept"}, client.Encode(slices.Sorted(maps.Keys(j.chapters))))
}

// since returns the events after one, and a channel that is closed when there are more.
func (j *journal) since(number int) (events []event, news <-chan struct{}) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, c := range j.chapters {
		if c.last <= number {
			continue
		}
		for _, e := range c.events {
			if e.number > number {
				events = append(events, e)
			}
		}
	}
	slices.SortFunc(events, func(a, b event) int { return cmp.Compare(a.number, b.number) })
	return events, j.news
}

// stream sends all that there is, and then each new event, as server-sent events.
func (j *journal) stream(w http.ResponseWriter, r *http.Request) {
	const gather = 10 * time.Millisecond // a flood then goes in batches
	w.Header().Set("Content-Type", "text/event-stream")
	for sent := 0; ; time.Sleep(gather) {
		events, news := j.since(sent)
		for _, e := range events {
			_, _ = w.Write(e.data) // Flush reports a failure
			sent = e.number
		}
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-news:
		case <-r.Context().Done():
			return
		}
	}
}
