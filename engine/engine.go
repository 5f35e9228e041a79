// Package engine loads scripts and runs requests on them, whatever the language.
// It runs in the worker process, and enforces no timeout or memory cap itself.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/bindings"
	"github.com/mcpscript/mcpscript/engine/internal/script"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
	"github.com/mcpscript/mcpscript/internal/text/secret"
)

// An Engine is one load of a server's scripts.
type Engine struct {
	config  backend.Config
	stderr  io.Writer
	modules []*builtin.Module
	sources *sources
	secrets *secret.Set

	replacement replacement
	scripts     []*builtin.Script // even those that failed to load

	catalog backend.Catalog
	index   index
	live    live
}

// New returns an Engine that has loaded nothing yet. Scripts print to stderr,
// which must be safe for concurrent use. If it is nil, what they print is dropped.
func New(config backend.Config, stderr io.Writer) *Engine {
	if stderr == nil {
		stderr = io.Discard
	}
	modules := bindings.Modules()
	if config.Testing {
		modules = append(modules, bindings.TestModule())
		// A test file does not declare its server's secrets, but can meet them in test.http_requests.
		stderr = maskedWriter{stderr, secret.SetOf(config.Env)}
	}
	secrets := &secret.Set{}
	return &Engine{config: config, stderr: maskedWriter{stderr, secrets}, secrets: secrets, modules: modules, sources: newSources(config)}
}

// Snapshot returns the source that has been read so far, even by a failed Load.
func (e *Engine) Snapshot() *backend.Snapshot { return e.sources.snapshot() }

// Load runs the top level of each script. It goes on past a script that fails,
// so that its error, a *backend.LoadError, has every problem. Loading again takes
// a new Engine.
func (e *Engine) Load(ctx context.Context) error {
	if e.index.entries != nil {
		return e.loadError([]error{errors.New("Load was already called on this Engine\nmake another with engine.New")})
	}
	if len(e.config.Paths) == 0 {
		return e.loadError([]error{errors.New("there is nothing to load\nname a script or a folder in Config.Paths")})
	}
	defer e.sources.stopNotingWrites()
	served, failures := e.sources.expand(e.config.Paths)
	failures = append(failures, e.setVariables()...)
	failures = append(failures, e.loadExtension()...)
	for _, path := range served {
		failures = append(failures, e.loadScript(ctx, path)...)
	}
	if e.config.Strict {
		failures = append(failures, e.check(served)...)
	} else if backend.UseOf(&e.config) == backend.ForDev && len(failures) == 0 {
		for _, flaw := range e.check(served) {
			e.catalog.Scripts[0].Warnings = append(e.catalog.Scripts[0].Warnings, asWarning(flaw))
		}
	}
	if len(failures) > 0 {
		return e.loadError(failures)
	}
	e.catalog.Name = cmp.Or(e.catalog.Name, strings.TrimSuffix(scriptname.Stem(filepath.Base(absolute(e.config.Paths[0]))), ".exe"))
	e.catalog.Version = cmp.Or(e.catalog.Version, "0.0.0")
	if failures = e.open(ctx); len(failures) > 0 {
		return e.loadError(failures)
	}
	return nil
}

// Close does what Replaced does, and closes the scripts' databases and stores,
// even after a failed Load. Call it once Load and every Run have returned.
// The Engine then serves nothing.
func (e *Engine) Close() {
	e.live.mu.Lock()
	e.live.current.Store(nil)
	e.live.mu.Unlock()
	e.Replaced()
	for _, s := range e.scripts {
		s.Close()
	}
}

// check looks for errors in the source of every file that was read.
func (e *Engine) check(served []string) (failures []error) {
	files := e.sources.opened()
	for _, file := range files {
		language := languageOf(file.Name)
		var peers []script.File
		if !slices.Contains(served, file.Name) { // a library runs in the globals of what loads it
			peers = slices.DeleteFunc(slices.Clone(files), func(f script.File) bool { return languageOf(f.Name) != language })
		}
		for _, err := range language.Check(file, e.modules, peers...) {
			failures = append(failures, err)
		}
	}
	return failures
}

func (e *Engine) loadScript(ctx context.Context, path string) []error {
	file, err := e.sources.open(path)
	if err != nil {
		return []error{err}
	}
	language := languageOf(path)
	s := &builtin.Script{Path: file.Name, Dir: e.sources.folderOf(file), Args: e.config.Args, Stderr: e.stderr, Changed: e.changed}
	e.scripts = append(e.scripts, s)
	s.Secrets, s.StandIn, s.Replaced = e.secrets, e.standIns(s), e.replacement.context()
	s.Grants, err = grant.New(grant.Config{
		Dir: s.Dir, Flags: e.config.Grants, Sandbox: e.config.Sandbox, Protected: e.sources.protected, Lua: language.Extension == scriptname.Lua,
		Private: e.config.Private,
		Writing: e.sources.noteWrite,
	})
	if err != nil {
		return []error{err}
	}
	s.ReadDocument = e.sources.documentReader(s)
	if s.ReadAsset = e.sources.assetReader(s); !e.config.Testing {
		s.LineAt = e.sources.lineAt
	}
	if language.TakesTurns {
		s.Turn = builtin.NewTurn()
	}
	program, err := e.runTopLevel(ctx, language, s, file)
	if e.noteSettings(s); err != nil {
		return blameSettings(s, err)
	}
	declared := registry.Of(s)
	if e.config.Testing {
		declared = testsOf(program)
	}
	if e.config.Strict && declared.Flaws != nil {
		return declared.Flaws
	}
	for _, flaw := range declared.Flaws {
		declared.Warnings = append(declared.Warnings, asWarning(flaw))
	}
	e.describe(declared, program)
	for _, source := range declared.Sources {
		e.live.mounted = append(e.live.mounted, mounted{source, s, len(e.catalog.Scripts)})
	}
	e.catalog.Scripts = append(e.catalog.Scripts, backend.Script{
		Path: file.Name, Language: language.Name, Stateful: language.TakesTurns,
		Grants: s.Grants.List(), Warnings: declared.Warnings, HasMemoryDatabase: s.HasMemoryDatabase.Load(), HasAround: declared.Around != nil,
		StoodIn: stoodIn(s), UpstreamFiles: s.UpstreamFiles,
	})
	failures := e.index.add(&e.catalog, s, declared)
	e.index.addSession(s, file, program)
	return failures
}

func asWarning(flaw error) string { return strings.ReplaceAll(flaw.Error(), "\n", "; ") }

func (e *Engine) runTopLevel(ctx context.Context, language *script.Language, s *builtin.Script, file script.File) (_ script.Program, err error) {
	c, err := builtin.Begin(ctx, s, nil, nil)
	if err != nil {
		return script.Program{}, err
	}
	defer c.End()
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%s: crash while loading: %v", file.Name, p)
		}
	}()
	return language.Load(c, file, script.Environment{
		Modules: e.modules, Interactive: backend.UseOf(&e.config) == backend.ForRepl,
		Open: func(from script.File, name string) (script.File, error) {
			return e.sources.openLibrary(s.Grants, from, name)
		},
	})
}

// describe takes the server's name and version from the first script that gives
// them, and its instructions from all.
func (e *Engine) describe(declared *registry.Declared, program script.Program) {
	e.catalog.Name, e.catalog.Version = cmp.Or(e.catalog.Name, declared.Name), cmp.Or(e.catalog.Version, declared.Version)
	e.catalog.About = e.catalog.About.Or(declared.About)
	e.catalog.Search = e.catalog.Search || declared.Search
	instructions := *cmp.Or(declared.Instructions, &program.Doc)
	e.catalog.Instructions = strings.TrimSpace(e.catalog.Instructions + "\n\n" + instructions)
}

func (e *Engine) loadError(failures []error) error {
	report, seen := &backend.LoadError{Settings: e.catalog.Settings}, map[backend.Problem]bool{}
	for _, err := range failures {
		problem := backend.Problem{Message: err.Error()}
		if inScript, ok := errors.AsType[*builtin.Error](err); ok {
			problem = backend.Problem{At: inScript.At, Message: inScript.Message, Traceback: inScript.Traceback}
			problem.Source, problem.At.Col = e.sources.line(inScript.At)
			if !isDeep(problem.Traceback) {
				problem.Traceback = ""
			}
		}
		e.maskProblem(&problem)
		// Loading and checking may both find a fault.
		same := backend.Problem{At: problem.At}
		if problem.At.Line == 0 {
			same.Message = problem.Message
		}
		if !seen[same] {
			seen[same] = true
			report.Problems = append(report.Problems, problem)
		}
	}
	return report
}
