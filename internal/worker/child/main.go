// Package child is the worker process: it loads the scripts, and runs the calls
// that come over the link.
package child

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpscript/mcpscript/engine"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/sys/gcpace"
	"github.com/mcpscript/mcpscript/internal/sys/process"
	"github.com/mcpscript/mcpscript/internal/sys/sharedmem"
	"github.com/mcpscript/mcpscript/internal/sys/stack"
	"github.com/mcpscript/mcpscript/internal/worker/link"
)

// cleanupWait is how long cancelled calls get to clean up before the worker exits.
const cleanupWait = 200 * time.Millisecond

type worker struct {
	engine *engine.Engine
	out    *link.Writer
	// maxResult is the size of the largest result or round of questions.
	maxResult int
	pool      pool
	checkup   checkup
	stops     stops
	solo      solo

	retired       atomic.Bool // see link.Retire
	tellingQueued atomic.Bool // tellQueued is due

	reporting sync.Mutex
	reported  int // how many files the server has heard of

	mu    sync.Mutex
	calls map[uint64]*scriptCall
}

// Main serves the link on stdin and stdout until it closes, and then exits.
func Main() {
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, "mcpscript: only mcpscript itself can start a worker:", err)
		os.Exit(2)
	}
	exit()
}

func exit() {
	process.EndOwnSession()
	os.Exit(0)
}

func serve() error {
	in, out, stderr, err := claimStdio()
	if err != nil {
		return err
	}
	frames := link.NewReader(in)
	first, err := frames.Next()
	if errors.Is(err, io.EOF) {
		return nil
	}
	order, err := first.Order()
	if err != nil {
		return err
	}
	limitMemory(order.MaxMemory)
	grant.GuardStreams(order.Streams)
	sharedmem.Attach(order.Shared)
	w := &worker{
		engine:    engine.New(order.Config, link.MarkOutput(stderr)),
		out:       link.NewWriter(out),
		maxResult: order.Config.MaxResultBytes,
		calls:     map[uint64]*scriptCall{},
	}
	w.engine.OnChange(w.sendChange)
	w.stops.worker = w
	w.pool.pace = w.out.WaitForRoom
	w.checkup.worker, w.checkup.server = w, parent()
	ctx, stopLoading := context.WithCancel(context.Background())
	w.submit(&loading{w, ctx})
	link.PrepareReports()
	w.receive(frames)
	stopLoading()
	w.cleanUp()
	return nil
}

// limitMemory makes the process behave well under the limit that the server enforces.
func limitMemory(limit int64) {
	collectWithin(limit)
	gcpace.KeepRoom(uint64(min(limit/8, limits.GarbageBytes)))
	// A stack grows by doubling. Stopping it early lets runaway recursion be told from other use of memory.
	debug.SetMaxStack(int(min(limit/4, limits.WorkerStackBytes)))
	setBackstop(limit)
}

// collectWithin collects harder near a limit, so that garbage does not pass it.
func collectWithin(limit int64) { debug.SetMemoryLimit(limit / 4 * 3) }

func (w *worker) allCalls() []*scriptCall {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Values(w.calls))
}

func (w *worker) submit(t task) {
	w.pool.submit(t)
	w.checkup.noteWork()
}

type loading struct {
	*worker
	ctx context.Context
}

func (l *loading) run() {
	stack.Reserve()
	err := l.engine.Load(l.ctx)
	report := link.Report{Snapshot: l.engine.Snapshot()}
	if err != nil && !errors.As(err, &report.Error) {
		report.Other = err.Error()
	}
	l.sendReport(link.Loaded, report)
}

// sendSources tells the server of the files read since it last heard, so that
// it watches those of a load that hangs, and those that Lua requires in a call.
func (w *worker) sendSources() {
	w.sendReport(link.Sources, link.Report{Snapshot: w.engine.Snapshot()})
}

// sendChange tells the server of a change that belongs to no call.
func (w *worker) sendChange(what string) {
	if backend.IsList(what) {
		w.sendReport(link.Relisted, link.Report{Snapshot: w.engine.Snapshot()})
	}
	w.out.WaitForRoom()
	w.out.Send(link.EncodeChanged(shorten(what)))
}

func (w *worker) sendReport(kind link.Kind, report link.Report) {
	w.reporting.Lock()
	defer w.reporting.Unlock()
	count := len(report.Snapshot.Files) + len(report.Snapshot.Missing)
	if kind == link.Sources && count <= w.reported {
		return
	}
	if kind != link.Relisted {
		w.reported = count
	}
	// Read under the lock, so that the newest catalog is sent last.
	if kind != link.Sources && report.Error == nil && report.Other == "" {
		report.Catalog = w.engine.Catalog()
	}
	message, err := link.EncodeReport(kind, report)
	if err != nil {
		panic(err) // the engine makes only schemas that are JSON
	}
	w.out.Send(message)
}

func (w *worker) receive(frames *link.Reader) {
	for {
		f, err := frames.Next()
		if err != nil {
			return
		}
		if f.Kind == link.Request {
			w.submit(w.newCall(f.Keep()))
			continue
		}
		w.mu.Lock()
		c := w.calls[f.Call]
		w.mu.Unlock()
		switch {
		case f.Kind == link.Share:
			collectWithin(f.Share())
		case f.Kind == link.Retire:
			w.retire()
		case f.Kind == link.Replaced:
			w.engine.Replaced()
		case c == nil: // it has ended
		case f.Kind == link.Cancel:
			c.stop()
		case f.Kind == link.Proceed:
			c.proceed()
		case f.Kind == link.Answers:
			c.answer(f.Keep().Answers())
		}
	}
}

// cleanUp lets calls roll back and remove what they made, if they are quick.
func (w *worker) cleanUp() {
	for _, c := range w.allCalls() {
		c.cancel()
	}
	for start := time.Now(); w.pool.busy() && time.Since(start) < cleanupWait; {
		time.Sleep(time.Millisecond)
	}
}
