package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/registry"
)

// An offer is all that is served at one time. It never changes.
type offer struct {
	catalog backend.Catalog
	index   index
	finder  *finder // nil without search
}

// live is the part of an Engine that changes after the scripts have loaded.
type live struct {
	current atomic.Pointer[offer] // nil until they have
	hear    func(what string)     // may be nil

	mu      sync.Mutex // held while an offer is made
	mounted []mounted
}

type mounted struct {
	registry.Source
	script *builtin.Script
	number int // of the script in the catalog
}

// OnChange sets the function that hears of changes which belong to no call: a
// resource's URI, or "tools", "prompts" or "resources", after which Catalog is
// new. It must be set before Load, and is called from any goroutine.
func (e *Engine) OnChange(hear func(what string)) { e.live.hear = hear }

// Catalog returns what the scripts declare now. It is empty until Load has succeeded.
func (e *Engine) Catalog() *backend.Catalog { return &e.offered().catalog }

func (e *Engine) offered() *offer {
	if o := e.live.current.Load(); o != nil {
		return o
	}
	return &offer{}
}

// open makes the first offer, once every script has run.
func (e *Engine) open(ctx context.Context) (failures []error) {
	failures = e.settle(ctx)
	e.live.mu.Lock()
	defer e.live.mu.Unlock()
	o, clashes := e.makeOffer()
	if failures = append(failures, clashes...); len(failures) == 0 {
		e.live.current.Store(o)
	}
	return failures
}

// settle waits for all the mounted servers at once, and leaves the load time to end.
func (e *Engine) settle(ctx context.Context) (failures []error) {
	if e.live.mounted == nil {
		return nil
	}
	wait := limits.MountWait
	if e.config.LoadTimeout > 0 {
		wait = min(wait, e.config.LoadTimeout/2)
	}
	ctx, stop := context.WithTimeoutCause(ctx, wait, fmt.Errorf("no answer within %v", wait))
	defer stop()
	warnings, errs := make([][]string, len(e.live.mounted)), make([]error, len(e.live.mounted))
	var all sync.WaitGroup
	for i, m := range e.live.mounted {
		all.Go(func() { warnings[i], errs[i] = m.Settle(ctx) })
	}
	all.Wait()
	for i, m := range e.live.mounted {
		script := &e.catalog.Scripts[m.number]
		script.Warnings = append(script.Warnings, warnings[i]...)
	}
	return slices.DeleteFunc(errs, func(err error) bool { return err == nil })
}

// makeOffer needs e.live.mu. Of two declarations with one name it keeps the first.
func (e *Engine) makeOffer() (o *offer, clashes []error) {
	o = &offer{catalog: e.catalog, index: e.index}
	if o.catalog.Mounts = e.live.mounted != nil; o.catalog.Mounts {
		c, x := &o.catalog, &o.index
		c.Tools, c.Resources, c.Prompts = slices.Clip(c.Tools), slices.Clip(c.Resources), slices.Clip(c.Prompts)
		x.entries, x.templates = maps.Clone(x.entries), slices.Clip(x.templates)
	}
	for _, m := range e.live.mounted {
		declared := *m.Declared()
		declared.Tools = unclaimed(o, &clashes, declared.Tools, func(t *registry.Tool) (key, backend.Position) {
			return key{backend.CallTool, t.Name}, t.At
		})
		declared.Prompts = unclaimed(o, &clashes, declared.Prompts, func(p *registry.Prompt) (key, backend.Position) {
			return key{backend.GetPrompt, p.Name}, p.At
		})
		declared.Resources = unclaimed(o, &clashes, declared.Resources, func(r *registry.Resource) (key, backend.Position) {
			return key{backend.ReadResource, r.URI}, r.At
		})
		clashes = append(clashes, o.index.add(&o.catalog, m.script, &declared)...)
	}
	if o.catalog.Search {
		clashes = append(clashes, e.addSearch(o)...)
	}
	e.maskCatalog(&o.catalog)
	return o, clashes
}

// unclaimed returns the items whose names are free, and adds an error for each of the others.
func unclaimed[T any](o *offer, clashes *[]error, items []T, identify func(T) (key, backend.Position)) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		k, at := identify(item)
		first, taken := o.index.entries[k]
		if taken {
			wayOut := "leave it out with exclude, or give the mount a prefix"
			if k.method == backend.ReadResource {
				wayOut = `a prefix does not change a URI: leave it out with exclude, where "*://*" matches every resource`
			}
			*clashes = append(*clashes, &builtin.Error{At: at, Message: fmt.Sprintf(
				"the mounted %s %q is also declared at %s\n%s", backend.Noun(k.method), k.name, first.at, wayOut)})
		}
		return taken
	})
}

// changed is every script's Script.Changed.
func (e *Engine) changed(what string) {
	e.live.mu.Lock()
	loaded := e.live.current.Load() != nil
	if loaded && backend.IsList(what) && e.live.mounted != nil {
		o, clashes := e.makeOffer()
		e.live.current.Store(o)
		for _, err := range clashes {
			cause, _, _ := strings.Cut(err.Error(), "\n")
			_, _ = fmt.Fprintf(e.stderr, "warning: %s, so it is not served\n", cause) // there is nowhere to report a failure
		}
	}
	e.live.mu.Unlock()
	if loaded && e.live.hear != nil {
		e.live.hear(maskChange(e.secrets, what))
	}
}
