package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
	"github.com/mcpscript/mcpscript/internal/worker/link"
)

func (s *Supervisor) loadFirst(ctx context.Context) error {
	s.mu.Lock()
	s.launch(first, s.config.Snapshot)
	s.unlock()
	select {
	case err := <-s.started:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// awaitRepair waits for the save that follows a failed first load, if Options.Saved asks for that.
func (s *Supervisor) awaitRepair(ctx context.Context, err error) bool {
	if s.options.Saved == nil || s.watcher == nil || ctx.Err() != nil {
		return false
	}
	s.say("the scripts did not load, so they wait for a save:\n%v", err)
	s.options.Saved(err)
	// A worker that died while loading has not said what it read.
	named := &backend.Snapshot{}
	for _, path := range s.config.Paths {
		if file, err := samepath.Abs(path); err == nil && scriptname.IsScript(path) {
			named.Missing = append(named.Missing, file)
		}
	}
	s.watcher.Add(named)
	return s.watcher.Next(ctx.Done())
}

func (s *Supervisor) reportSave(err error) {
	if saved := s.options.Saved; saved != nil {
		s.later = append(s.later, func() { saved(err) })
	}
}

// restart sees to it that a worker is on its way when none is current.
func (s *Supervisor) restart() {
	if s.closed || s.current != nil || s.backOff.timer != nil || s.loading(restarted) != nil {
		return
	}
	wait := time.Duration(s.backOff.notBefore - s.now())
	if wait <= 0 {
		s.launch(restarted, s.good)
		return
	}
	s.backOff.timer = time.AfterFunc(wait, func() {
		s.mu.Lock()
		defer s.unlock()
		s.backOff.cancel()
		s.restart()
	})
}

// reload loads what is on disk in a new worker, which takes over if it succeeds.
func (s *Supervisor) reload() {
	s.mu.Lock()
	defer s.unlock()
	s.abandonLoad(reloaded)
	s.saved = true
	if old, _ := s.countOld(); old >= limits.OldWorkers {
		s.say("%s", s.tooManyOldWorkers(old))
	} else if s.current != nil {
		s.current.nextSuccessor = 0
	}
	s.seekSuccessor(s.now())
}

func (s *Supervisor) abandonLoad(why purpose) {
	if w := s.loading(why); w != nil {
		w.failsLoad = false
		s.dismiss(w)
	}
}

// scriptsIn returns the scripts that the folders among paths would serve now.
func scriptsIn(paths []string) (scripts []string) {
	for _, path := range paths {
		if folder, err := samepath.Abs(path); err == nil {
			entries, _ := os.ReadDir(folder) // what is not a folder holds none
			scripts = append(scripts, scriptname.Servers(folder, entries)...)
		}
	}
	return scripts
}

func (s *Supervisor) receiveReport(w *instance, f link.Frame) {
	report, err := f.Report()
	if err == nil && s.watcher != nil {
		s.watcher.Add(report.Snapshot)
	}
	if err == nil && s.options.Read != nil && report.Snapshot != nil {
		s.options.Read(report.Snapshot)
	}
	s.mu.Lock()
	defer s.unlock()
	switch {
	case f.Kind == link.Sources:
		if err == nil && w == s.current {
			s.good = report.Snapshot
		}
		return
	case f.Kind == link.Relisted:
		if err == nil && w == s.current {
			s.catalog.Store(report.Catalog)
		}
		return
	case w.state != loading:
		return
	case err != nil:
		w.loadError = fmt.Errorf("cannot read the worker's report: %w", err)
	case report.Error != nil:
		w.loadError = report.Error
	case report.Catalog == nil:
		w.loadError = errors.New(report.Other)
	case w.process.Memory() > s.options.MaxMemory:
		w.blame(s.outOfMemory())
	case !s.fitsBesideCurrent(w):
		s.postpone(w)
	default:
		if w.loadError = checkNoneEmptied(s.good, report.Snapshot); w.loadError == nil {
			s.promote(w, report)
			return
		}
	}
	s.dismiss(w)
}

// checkNoneEmptied refuses a file that a slow editor, or a full disk, has
// truncated. It would load, and take its tools away.
func checkNoneEmptied(before, after *backend.Snapshot) error {
	if before != nil {
		for path, text := range after.Files {
			if len(text) == 0 && len(before.Files[path]) > 0 {
				return fmt.Errorf("%s: the file has become empty\nif that is meant, delete it or put a comment in it", path)
			}
		}
	}
	return nil
}

// promote makes a worker that has loaded the current one.
func (s *Supervisor) promote(w *instance, report link.Report) {
	w.state, w.deadline, w.since, w.failsLoad = serving, never, s.now(), false
	w.loadedMemory = w.process.Memory()
	old := s.current
	s.current, s.good = w, report.Snapshot
	s.abandonLoad(restarted)
	s.backOff.cancel()
	s.timeouts = map[string]time.Duration{}
	for _, tool := range report.Catalog.Tools {
		if tool.Timeout > 0 {
			s.timeouts[tool.Name] = tool.Timeout
		}
	}
	before := s.catalog.Swap(report.Catalog)
	if loaded := s.options.Loaded; loaded != nil {
		s.later = append(s.later, func() { loaded(report.Catalog) })
	}
	if w.purpose != restarted {
		s.reportSave(nil)
	}
	if w.purpose == first {
		s.started <- nil
		return
	}
	if w.purpose == reloaded {
		s.backOff = backOff{}
		s.watcher.Keep(report.Snapshot)
	}
	for _, line := range tookOver(w.purpose, report.Catalog) {
		s.say("%s", line)
	}
	for _, list := range changedLists(w.purpose, before, report.Catalog) {
		s.announce(list)
	}
	if w.purpose == reloaded && len(before.Resources)+len(report.Catalog.Resources) > 0 {
		s.announce(backend.EveryResource)
	}
	if old != nil {
		s.drain(old)
	}
	s.sendWaiting()
}

// loadFailed runs once the worker has ended, so that the error follows all that it printed.
func (s *Supervisor) loadFailed(w *instance) {
	err := w.loadError
	if err == nil {
		err = s.diedLoading(w.cause)
	}
	switch {
	case w.purpose == first:
		s.started <- err
	case s.closed:
	case w.purpose == reloaded:
		s.say("the reload failed, so the last good version is still served:\n%v", err)
		s.reportSave(err)
	case s.current == nil:
		// The next call tries again. With none, a load that always fails costs nothing.
		s.say("the scripts did not load again after a restart:\n%v", err)
		s.failWaiting(fmt.Sprintf("the scripts did not load again after a restart:\n%v", err))
		s.backOff.noteDeath(s.now(), s.now())
	default:
		s.say("the scripts did not load in a new worker, so the old one goes on serving:\n%v", err)
	}
}

// changedLists names the lists that a client should fetch again: after a reload
// each one that the server has or had, and after a restart those that differ.
func changedLists(why purpose, before, after *backend.Catalog) (lists []string) {
	if isNews(why, before.Tools, after.Tools) {
		lists = append(lists, "tools")
	}
	if isNews(why, before.Resources, after.Resources) {
		lists = append(lists, "resources")
	}
	if isNews(why, before.Prompts, after.Prompts) {
		lists = append(lists, "prompts")
	}
	return lists
}

func isNews[T any](why purpose, before, after []T) bool {
	return len(before)+len(after) > 0 && (why == reloaded || !reflect.DeepEqual(before, after))
}
