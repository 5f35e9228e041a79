package worker

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/worker/spawn"
)

// A cause is why a worker ended. It reads on from "the worker".
type cause string

const shuttingDown = "the server is shutting down"

func stopped(why string) cause { return cause("was stopped because " + why) }

func (s *Supervisor) outOfMemory() cause {
	mebibytes := strconv.FormatFloat(float64(s.options.MaxMemory)/(1<<20), 'g', 6, 64)
	return cause("ran out of memory (the limit is " + mebibytes + " MiB; --max-memory changes it)")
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

func (c *call) subject() string {
	kind := [...]string{
		backend.CallTool: "tool", backend.ReadResource: "resource", backend.GetPrompt: "prompt",
		backend.CompletePrompt: "completion for", backend.CompleteResource: "completion for",
	}[c.method]
	return fmt.Sprintf("%s %.200q", kind, c.name)
}

func (c *call) wouldNotStop() cause {
	return stopped(fmt.Sprintf("%s did not stop within %v of running out of time or being cancelled", c.subject(), limits.StopWait))
}

func (c *call) timedOut() string {
	setting := "--timeout"
	switch {
	case c.ownTimeout:
		setting = "its timeout= option"
	case c.method == backend.CallTool:
		setting = "--timeout or the tool's timeout= option"
	}
	return fmt.Sprintf("%s timed out after %v (%s changes the time limit)", c.subject(), c.timeout, setting)
}

func (c *call) timedOutWaiting() string {
	return c.timedOut() + " while it waited for a worker, and did not run"
}

func (c *call) notRun(why string) string { return c.subject() + " did not run: " + why }

func (c *call) lost(why cause, others int) string {
	company := ""
	if others > 0 {
		company = fmt.Sprintf(" It was one of %d calls lost together.", others+1)
	}
	return fmt.Sprintf("%s failed: its worker %s.%s Its effects are unknown, and it was not run again.", c.subject(), why, company)
}
