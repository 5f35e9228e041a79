package worker

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/worker/spawn"
)

// A cause is why a worker ended. It reads on from "the worker".
type cause string

const shuttingDown = "the server is shutting down"

func stopped(why string) cause { return cause("was stopped because " + why) }

func (s *Supervisor) outOfMemory() cause {
	return cause("ran out of memory (the limit is " + mebibytes(s.options.MaxMemory) + "; --max-memory changes it)")
}

func mebibytes(bytes int64) string {
	return strconv.FormatFloat(float64(bytes)/(1<<20), 'g', 6, 64) + " MiB"
}

func (s *Supervisor) loadTimedOut() cause {
	return cause(fmt.Sprintf("timed out after %v (--timeout changes the time limit)", s.options.Timeout))
}

func (s *Supervisor) crashed(crash spawn.Crash) cause {
	switch crash.Cause {
	case spawn.OutOfMemory:
		return s.outOfMemory()
	case spawn.StackOverflow:
		return "overflowed its stack (runaway recursion, or data nested too deeply)"
	}
	return cause("crashed (" + crash.Detail + ")")
}

func (s *Supervisor) diedLoading(why cause) error {
	message := fmt.Sprintf("%s: while loading, the worker %s", strings.Join(s.config.Paths, ", "), why)
	return &backend.LoadError{Problems: []backend.Problem{{Message: message}}}
}

// tookOver returns the lines that announce a new worker.
func tookOver(why purpose, catalog *backend.Catalog) []string {
	var all, stateful, databases, warnings []string
	for _, script := range catalog.Scripts {
		warnings = append(warnings, script.Warnings...)
		if script.HasMemoryDatabase {
			databases = append(databases, script.Path)
		}
		if all = append(all, script.Path); script.Stateful {
			stateful = append(stateful, script.Path)
		}
	}
	news := "reloaded " + cmp.Or(strings.Join(all, ", "), "with no script to serve")
	if why == restarted {
		news, warnings = "restarted the worker", nil
	}
	if len(stateful) > 0 {
		news += "; the Lua globals of " + strings.Join(stateful, ", ") + " were reset"
	}
	if len(databases) > 0 {
		news += "; the SQL databases in memory of " + strings.Join(databases, ", ") + " were reset (give sql.open a file to keep one)"
	}
	return append([]string{news}, warnings...)
}

func (c *supervisedCall) subject() string {
	kind := backend.Noun(c.method)
	switch c.method {
	case backend.Evaluate, backend.CompleteName:
		return "the input"
	case backend.CompletePrompt, backend.CompleteResource:
		kind = "completion for"
	default:
	}
	return fmt.Sprintf("%s %.200q", kind, c.name)
}

func (w *instance) whyWedged() string {
	for _, c := range w.calls {
		if c.state == stuck {
			return c.subject() + " did not stop when it ran out of time or was cancelled"
		}
	}
	return "too much work goes on that stopped calls have given up"
}

func (s *Supervisor) noRoomForSuccessor() string {
	return fmt.Sprintf("a new worker waits until the running calls have ended, because both would pass the memory limit of %s (--max-memory changes it)",
		mebibytes(s.options.MaxMemory))
}

func (s *Supervisor) tooManyOldWorkers(count int) string {
	const most = 5
	var subjects []string
	for _, w := range s.workers {
		for _, c := range w.calls {
			if w.state == draining && c.wanted() {
				subjects = append(subjects, c.subject())
			}
		}
	}
	slices.Sort(subjects)
	subjects = slices.Compact(subjects)
	return fmt.Sprintf("the reload waits, because %d earlier versions of the scripts are still finishing calls or tasks: %s\nit goes ahead when those of one version have ended or been cancelled",
		count, strings.Join(subjects[:min(len(subjects), most)], ", "))
}

func (c *supervisedCall) timedOut() string {
	message := fmt.Sprintf("%s timed out after %v", c.subject(), c.timeout)
	if c.setting != "" {
		message += " (" + c.setting + " changes the time limit)"
	}
	return message
}

func (c *supervisedCall) timedOutWaiting() string {
	if c.s.current != nil {
		return c.timedOut() + " while other large arguments took the memory for its own, and did not run"
	}
	return c.timedOut() + " while it waited for a worker, and did not run"
}

func (c *supervisedCall) tooHeavy() string {
	return c.notRun(fmt.Sprintf("its arguments would take about %d MiB once decoded, and may take %s, which is half of --max-memory\nsend less at a time",
		c.weight>>20, mebibytes(c.s.argumentRoom())))
}

func (c *supervisedCall) notRun(why string) string { return c.subject() + " did not run: " + why }

func (c *supervisedCall) lost(why cause, others int) string {
	company := ""
	if others > 0 {
		company = fmt.Sprintf(" It was one of %d calls lost together.", others+1)
	}
	return fmt.Sprintf("%s failed: its worker %s.%s Its effects are unknown, and it was not run again.", c.subject(), why, company)
}
