package worker

import (
	"fmt"
	"slices"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/worker/link"
	"github.com/mcpscript/mcpscript/internal/worker/spawn"
)

// An instance is one worker, from its start to its end.
type instance struct {
	purpose    purpose
	state      state
	process    *spawn.Process // nil until it has started
	calls      map[uint64]*call
	stopping   int     // how many calls are in that state
	deadline   instant // when it is killed if it is still in this state
	since      instant // when it became current
	cause      cause   // why it ends, once that is known
	unexpected bool    // its end is news, which stderr has yet to get
	// failsLoad is set from the start until a load has succeeded or been given
	// up: the worker's end then means that the load failed.
	failsLoad bool
	loadError error
}

type purpose uint8

const (
	first     purpose = iota
	restarted         // on the last good source
	reloaded          // on what is on disk
)

type state uint8

const (
	loading  state = iota
	serving        // it is current
	draining       // it finishes its calls after a reload
	retired        // one of its calls is stuck, and the others have a moment left
	leaving        // it has been asked to exit
	dead           // it has been killed or has exited
)

// blame records the first reason for a worker's end.
func (w *instance) blame(why cause) {
	if w.cause == "" {
		w.cause = why
	}
}

func (s *Supervisor) launch(why purpose, source *backend.Snapshot) {
	w := &instance{purpose: why, calls: map[uint64]*call{}, deadline: s.now().add(s.options.Timeout), failsLoad: true}
	order := link.Order{Config: s.config, MaxMemory: s.options.MaxMemory, Streams: grant.Streams(), Shared: s.shared.Address()}
	order.Config.Snapshot = source
	s.workers = append(s.workers, w)
	s.startClock()
	s.running.Go(func() { s.run(w, order) })
}

// run is the goroutine of one worker.
func (s *Supervisor) run(w *instance, order link.Order) {
	var exit spawn.Exit
	process, err := spawn.Start(s.self, s.shared, s.stderr)
	if err == nil {
		s.attach(w, process, order)
		s.listen(w, process.From)
		s.mu.Lock()
		s.kill(w)
		s.unlock()
		exit = process.Wait()
	}
	s.mu.Lock()
	defer s.unlock()
	if err != nil {
		w.state, w.loadError = dead, fmt.Errorf("cannot start a worker: %w", err)
	}
	s.bury(w, exit)
}

// listen reads until the worker is gone. It pauses in a flood of reports, which
// are dropped if they pile up, so that the client's writer gets a turn even on
// one thread. Merely yielding would not wake a writer that waits for its pipe.
func (s *Supervisor) listen(w *instance, from *link.Reader) {
	const (
		floodBytes = 128 << 10
		envelope   = 100 // about what a notification adds to a report
	)
	reported := 0
	for f, err := from.Next(); err == nil; f, err = from.Next() {
		s.receive(w, f)
		if f.Kind != link.Progress && f.Kind != link.Log {
			continue
		}
		if reported += f.Size() + envelope; reported > floodBytes {
			reported = 0
			time.Sleep(time.Millisecond)
		}
	}
}

func (s *Supervisor) attach(w *instance, process *spawn.Process, order link.Order) {
	message, err := link.EncodeOrder(order)
	s.mu.Lock()
	defer s.unlock()
	w.process = process
	if err != nil || w.state != loading {
		w.loadError = err
		process.Kill()
		return
	}
	process.To.Send(message)
}

func (s *Supervisor) receive(w *instance, f link.Frame) {
	if f.Kind == link.Loaded || f.Kind == link.Sources || f.Kind == link.Relisted {
		s.receiveReport(w, f)
		return
	}
	s.mu.Lock()
	c := w.calls[f.Call]
	wanted := c != nil && c.wanted()
	switch {
	case f.Kind == link.Changed:
		s.announce(f.Changed())
	case c == nil:
	case f.Kind == link.Stopping:
		s.confirmStop(c)
	case f.Kind == link.Done:
		s.confirmStop(c)
		c.state, c.request = settled, link.Message{}
		delete(w.calls, c.id)
		if w == s.current {
			s.backOff.deaths = 0
		} else if len(w.calls) == 0 {
			s.dismiss(w)
		}
	}
	s.unlock()
	if wanted {
		c.tell(f)
	}
}

// withdraw sends no more calls to a worker that is on its way out.
func (s *Supervisor) withdraw(w *instance, to state, deadline instant) {
	w.state, w.deadline = to, deadline
	s.startClock()
	if w == s.current {
		s.current = nil
		s.backOff.noteDeath(s.now(), w.since)
		s.restart()
	}
}

// retire replaces a worker in which a call is stuck.
func (s *Supervisor) retire(w *instance, stuck *call) {
	if w.state < retired {
		w.blame(stuck.wouldNotStop())
		w.unexpected = true
		s.withdraw(w, retired, s.now().add(limits.RetireWait))
	}
}

// dismiss asks a worker to clean up and exit.
func (s *Supervisor) dismiss(w *instance) {
	if w.state < leaving {
		s.withdraw(w, leaving, s.now().add(limits.StopWait))
		if w.process != nil {
			w.process.HangUp()
		}
	}
}

func (s *Supervisor) kill(w *instance) {
	if w.state < dead {
		w.unexpected = w.unexpected || w.state == serving || w.state == draining
		if w.cause != "" {
			s.reportEnd(w) // before its successor is announced
		}
		s.withdraw(w, dead, never)
		if w.process != nil {
			w.process.Kill()
		}
	}
}

func (s *Supervisor) reportEnd(w *instance) {
	if w.unexpected {
		w.unexpected = false
		s.say("the worker %s", w.cause)
	}
}

// bury settles what a worker has left behind.
func (s *Supervisor) bury(w *instance, exit spawn.Exit) {
	s.workers = slices.DeleteFunc(s.workers, func(other *instance) bool { return other == w })
	// A deep stack may have passed the memory limit while Go described it.
	if w.cause == "" || exit.Crash.Cause == spawn.StackOverflow {
		w.cause = s.crashed(exit.Crash)
	}
	if w.failsLoad {
		s.loadFailed(w)
	}
	s.reportEnd(w)
	s.settleLost(w, exit.UnreadFrom)
	if s.closed {
		s.failWaiting(shuttingDown)
	}
	s.sendWaiting()
	if len(s.waiting) > 0 {
		s.restart()
	}
	s.startClock()
}
