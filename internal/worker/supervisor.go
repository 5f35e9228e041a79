// Package worker runs scripts in a second process, so that none can take the
// server down. A Supervisor is the server's end: it enforces the timeout and
// the memory limit, replaces workers, and reloads.
package worker

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/sys/logqueue"
	"github.com/mcpscript/mcpscript/internal/sys/sharedmem"
	"github.com/mcpscript/mcpscript/internal/worker/child"
	"github.com/mcpscript/mcpscript/internal/worker/spawn"
	"github.com/mcpscript/mcpscript/internal/worker/spawn/early"
	"github.com/mcpscript/mcpscript/internal/worker/watch"
)

// IsChild reports whether this process was started as a worker.
func IsChild() bool { return len(os.Args) == 2 && os.Args[1] == early.Argument }

// Main is the whole life of a worker process. It does not return.
func Main() {
	spawn.RestoreName()
	child.Main()
}

// Options are the limits of a Supervisor. A zero value means the default.
type Options struct {
	Timeout   time.Duration
	MaxMemory int64
	// Stderr gets the scripts' output and the Supervisor's notices. Unless it
	// is a *logqueue.Queue, it is put behind one that Close flushes.
	Stderr io.Writer
	Watch  bool // reload when a script is saved
	// Loaded, if set, hears each time a worker becomes current, the first
	// included. It must not block.
	Loaded func(*backend.Catalog)
	// Saved, if set with Watch, hears how each load of what is on disk has ended,
	// and must not block. Start then outlasts a failure, and waits for a save that loads.
	Saved func(error)
	// Read, if set, hears which files each load has read or tried to, even one that fails.
	Read func(*backend.Snapshot)
}

// A Supervisor is a backend.Backend whose scripts run in worker processes.
type Supervisor struct {
	config  backend.Config
	options Options
	stderr  *logqueue.Queue
	self    *spawn.Executable
	shared  *sharedmem.Memory // outlives the workers
	watcher *watch.Watcher    // nil unless Options.Watch
	epoch   time.Time
	lastID  atomic.Uint64
	catalog atomic.Pointer[backend.Catalog]
	started chan error // the end of the first load
	running sync.WaitGroup

	// mu guards the rest, and every instance and call. Release it with unlock.
	mu        sync.Mutex
	later     []func()          // what must not run under mu
	workers   []*instance       // all that have not ended, oldest first
	current   *instance         // takes new calls; nil between workers
	waiting   []*supervisedCall // for a worker to take them, in order
	arguments int64             // the weight of the calls that workers have
	saved     bool              // a reload is due
	good      *backend.Snapshot
	timeouts  map[string]time.Duration // of the tools that have their own
	onChange  func(what string)
	clock     *time.Timer
	ticking   bool
	backOff   backOff
	launched  [reloaded + 1]int // by purpose
	closed    bool
}

// Start starts a worker and waits until it has loaded the scripts. An error in
// them is a *backend.LoadError. ctx only bounds this wait.
func Start(ctx context.Context, config backend.Config, options Options) (*Supervisor, error) {
	self, err := spawn.Self()
	if err != nil {
		return nil, fmt.Errorf("cannot find this program's file to start a worker: %w", err)
	}
	options.Timeout = cmp.Or(options.Timeout, limits.CallTimeout)
	options.MaxMemory = cmp.Or(options.MaxMemory, limits.WorkerMemoryBytes)
	s := &Supervisor{config: config, options: options, self: self, shared: spawn.NewMemory(), epoch: time.Now(), started: make(chan error, 1)}
	if s.stderr, _ = options.Stderr.(*logqueue.Queue); s.stderr == nil {
		s.stderr = logqueue.New(cmp.Or(options.Stderr, io.Discard))
	}
	if options.Watch {
		s.watcher = watch.New(func() []string { return scriptsIn(config.Paths) })
	}
	err = s.loadFirst(ctx)
	for err != nil && s.awaitRepair(ctx, err) {
		err = s.loadFirst(ctx)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	if options.Watch {
		go s.watcher.Run(s.reload)
	}
	return s, nil
}

// Catalog implements backend.Backend.
func (s *Supervisor) Catalog() *backend.Catalog { return s.catalog.Load() }

// OnChange implements backend.Backend.
func (s *Supervisor) OnChange(hear func(what string)) {
	s.mu.Lock()
	defer s.unlock()
	s.onChange = hear
}

// Close fails the calls that are left, and waits until every worker and every
// program of one has ended. It may be called more than once.
func (s *Supervisor) Close() {
	s.mu.Lock()
	if !s.closed && s.watcher != nil {
		s.watcher.Stop()
	}
	s.closed = true
	s.backOff.cancel()
	s.failWaiting(shuttingDown)
	for _, w := range s.workers {
		w.blame(stopped(shuttingDown))
		s.dismiss(w)
	}
	s.unlock()
	s.running.Wait()
	s.self.Close()
	s.shared.Close()
	if s.options.Stderr != io.Writer(s.stderr) {
		s.stderr.Flush()
	}
}

// unlock releases mu, and then does what was put off until later. Listeners run
// there, since they may call back.
func (s *Supervisor) unlock() {
	later := s.later
	s.later = nil
	s.mu.Unlock()
	for _, do := range later {
		do()
	}
}

func (s *Supervisor) announce(what string) {
	if hear := s.onChange; hear != nil {
		s.later = append(s.later, func() { hear(what) })
	}
}

func (s *Supervisor) say(format string, args ...any) {
	_, _ = fmt.Fprintf(s.stderr, "mcpscript: "+format+"\n", args...) // the queue never fails
}

// loading returns the worker that is loading for a purpose, or nil.
func (s *Supervisor) loading(why purpose) *instance {
	i := slices.IndexFunc(s.workers, func(w *instance) bool { return w.state == loading && w.purpose == why })
	if i < 0 {
		return nil
	}
	return s.workers[i]
}
