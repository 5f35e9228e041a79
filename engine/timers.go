package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Replaced tells e that another Engine now serves the scripts. It ends each
// program of exec.start as soon as no call is using it.
func (e *Engine) Replaced() {
	e.replacement.context()
	e.replacement.happen()
}

type replacement struct {
	once   sync.Once
	ctx    context.Context
	happen context.CancelFunc
}

func (r *replacement) context() context.Context {
	r.once.Do(func() { r.ctx, r.happen = context.WithCancel(context.Background()) })
	return r.ctx
}

// addTimers names each timer by its file and its place among that file's timers,
// which an edit seldom changes. The server keeps the schedule by that name.
func (x *index) addTimers(catalog *backend.Catalog, s *builtin.Script, declared *registry.Declared) {
	// In a test's server, a timer's requests would meet the test's canned replies.
	if declared.Lacking != nil || os.Getenv(backend.TestDirVariable) != "" {
		return
	}
	number := 0
	for _, t := range declared.Timers {
		var k key
		for taken := true; taken; _, taken = x.entries[k] {
			number++
			k = key{backend.RunTimer, fmt.Sprintf("%s timer %d", filepath.Base(s.Path), number)}
		}
		catalog.Timers = append(catalog.Timers, backend.Timer{Name: k.name, Every: t.Every})
		x.entries[k] = entry{script: s, run: func(c *builtin.Call, _ content.Encoder) (outcome backend.Outcome, err error) {
			note, err := t.Run(c)
			if err == nil {
				outcome.Result, err = value.AppendJSON(nil, note)
			}
			return outcome, err
		}}
	}
}
