package scripttest

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/worker"
)

// Options say which tests to run, and on what.
type Options struct {
	// Serve is the command that serves a script, without the script's path.
	Serve []string
	// Against, if set, is the command of another server to test in its place.
	Against []string
	Match   *regexp.Regexp // of the tests' names
	Config  backend.Config // for the test files
	Worker  worker.Options // likewise; its Timeout also bounds each request to Against
	// Read, if set, hears which files the tests and their servers have loaded or tried to.
	Read func(*backend.Snapshot)
}

// The ways that a test ends.
const (
	Passed  = "passed"
	Failed  = "failed"
	Skipped = "skipped"
)

// A Report is how one test went. A file that does not load has one with no Name.
type Report struct {
	File    string  `json:"file"`
	Name    string  `json:"name"`
	Status  string  `json:"status"`
	Message string  `json:"message,omitempty"`
	Seconds float64 `json:"seconds"`
	Stderr  string  `json:"stderr,omitempty"` // the server's
	// Dir is the test's temporary folder, which differs from run to run.
	Dir       string     `json:"dir,omitempty"`
	Exchanges []Exchange `json:"exchanges,omitempty"`
}

// An Exchange is one request of a test, with its answer.
type Exchange struct {
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  string          `json:"error,omitempty"`
}

// Run runs the tests in files one after another, and reports each as it ends.
func Run(ctx context.Context, files []string, options Options, report func(Report)) error {
	temp, err := os.MkdirTemp("", "mcpscript-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	// A server reports real paths, and the temporary folder may be behind a link.
	if temp, err = filepath.EvalSymlinks(temp); err != nil {
		return err
	}
	web, err := startProxy(temp)
	if err != nil {
		return err
	}
	defer web.close()
	r := &runner{Options: options, temp: temp, web: web, report: report}
	if err := r.askForSources(); err != nil {
		return err
	}
	for _, file := range files {
		if err := r.runFile(ctx, file); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			report(Report{File: file, Status: Failed, Message: err.Error()})
		}
	}
	return nil
}

type runner struct {
	Options
	temp   string
	web    *proxy
	report func(Report)
}

func (r *runner) runFile(ctx context.Context, file string) (err error) {
	script := ""
	if r.Against == nil {
		if script, err = scriptOf(file); err != nil {
			return err
		}
	}
	config := r.Config
	config.Paths, config.Testing = []string{file}, true
	config.Grants.Write = append(slices.Clone(config.Grants.Write), r.temp)
	tests, err := worker.Start(ctx, config, r.Worker)
	if err != nil {
		return err
	}
	defer tests.Close()
	if len(tests.Catalog().Tools) == 0 {
		return errors.New("no tests in this file\na test is a global function, not a local one, whose name starts with test_")
	}
	for _, function := range tests.Catalog().Tools {
		if !r.Match.MatchString(function.Name) {
			continue
		}
		start := time.Now()
		t := &test{runner: r, script: script, Report: Report{File: file, Name: function.Name}}
		if t.run(ctx, tests); ctx.Err() != nil {
			break
		}
		r.collectSources()
		t.Seconds = time.Since(start).Round(time.Millisecond).Seconds()
		r.report(t.Report)
	}
	for _, name := range localTests(file) {
		if r.Match.MatchString(name) {
			r.report(Report{File: file, Name: name, Status: Skipped, Message: `only a global function is run; remove "local"`})
		}
	}
	return nil
}
