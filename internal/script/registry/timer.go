package registry

import (
	"fmt"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A Timer is work between calls.
type Timer struct {
	Every time.Duration // see backend.Timer
	// Run returns a note for its next run, which finds it in the request's
	// arguments. The note may be nil.
	Run func(c *builtin.Call) (value.Dict, error)
}

// AddTimer declares a Timer.
func (d *Declared) AddTimer(t Timer) error {
	if len(d.Timers) >= limits.Timers {
		return fmt.Errorf("this file has %d timers and watches, which is the limit\nhave one of them do several things", limits.Timers)
	}
	d.Timers = append(d.Timers, t)
	return nil
}

// opening is the work that a script puts off until it is served.
type opening struct {
	once sync.Once
	work []func() error
}

// WhenServed puts work off until the script's worker has taken over, or gets a
// request. So it is never done for check, or for a reload that fails.
func (d *Declared) WhenServed(work func() error) {
	if d.opening == nil {
		d.opening = &opening{}
		d.Timers = append(d.Timers, Timer{Run: func(*builtin.Call) (value.Dict, error) { return nil, nil }})
	}
	d.opening.work = append(d.opening.work, work)
}

// Open does the work of WhenServed, the first time. It comes before each request.
func (d *Declared) Open(c *builtin.Call) {
	if d.opening == nil {
		return
	}
	d.opening.once.Do(func() {
		for _, work := range d.opening.work {
			if err := work(); err != nil {
				c.Write("error: " + err.Error() + "\n")
			}
		}
	})
}
