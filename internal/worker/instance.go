package worker

import (
	"fmt"
	"slices"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/sys/stack"
	"github.com/mcpscript/mcpscript/internal/worker/link"
	"github.com/mcpscript/mcpscript/internal/worker/spawn"
)

// exitWait is how long a worker has to clean up, once nobody waits for its calls.
const exitWait = 500 * time.Millisecond

// An instance is one worker, from its start to its end.
type instance struct {
	purpose    purpose
	state      state
	process    *spawn.Process // nil until it has started
	calls      map[uint64]*supervisedCall
	stuck      int // how many calls are in that state
	leftover   link.Leftover
	retired    bool    // it has been sent link.Retire
	deadline   instant // when it is killed if it is still in this state
	since      instant // when it became current
	cause      cause   // why it ends, once that is known
	unexpected bool    // its end is news, which stderr has yet to get
	// failsLoad is set from the start until a load has succeeded or been given
	// up: the worker's end then means that the load failed.
	failsLoad bool
	loadError error

	nextSuccessor instant // the earliest that one is tried again
	memory        int64   // as last measured
	loadedMemory  int64   // what it held once it had loaded
	share         int64   // what it last heard that it may hold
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
	draining       // it finishes its calls after another has taken over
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
	w := &instance{purpose: why, calls: map[uint64]*supervisedCall{}, deadline: s.now().add(s.options.Timeout), failsLoad: true}
	order := link.Order{Config: s.config, MaxMemory: s.options.MaxMemory, Streams: grant.Streams(), Shared: s.shared.Address()}
	order.Config.Snapshot, order.Config.LoadTimeout = source, s.options.Timeout
	if w.share = s.options.MaxMemory; s.current != nil {
		w.loadedMemory = s.current.loadedMemory // what loading is expected to take
	}
	s.workers = append(s.workers, w)
	s.launched[why]++
	s.startClock()
	s.running.Go(func() { s.run(w, order) })
}

// run is the goroutine of one worker.
func (s *Supervisor) run(w *instance, order link.Order) {
	stack.Reserve()
	var exit spawn.Exit
	process, err := spawn.Start(s.self, s.shared, s.stderr)
	if err == nil {
		s.attach(w, process, order)
		link.PrepareReports()
		for f, err := process.From.Next(); err == nil; f, err = process.From.Next() {
			s.receive(w, f)
		}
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

// dismiss asks a worker to clean up and exit.
func (s *Supervisor) dismiss(w *instance) {
	if w.state < leaving {
		s.withdraw(w, leaving, s.now().add(exitWait))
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
