package elsewhere

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
)

// A watcher keeps the lists of a mounted upstream up to date. They outlast a
// connection, so that a call to one of their items can start the server again.
type watcher struct {
	*upstream
	mounts    []*mount // changes only while the script loads
	mounted   atomic.Bool
	beginning sync.Mutex                      // one upstream may have several mounts
	lists     atomic.Pointer[backend.Catalog] // nil until the server has answered
	reading   sync.Mutex                      // held while lists is replaced

	newsLock sync.Mutex
	news     []string      // names of lists and URIs, each once
	wake     chan struct{} // of the latest connection; signals news
}

func listNames() []string { return []string{"tools", "prompts", "resources"} }

// begin has the server listed and watched from now on.
func (w *watcher) begin() error {
	w.beginning.Lock()
	defer w.beginning.Unlock()
	w.mounted.Store(true)
	c, err := w.connection(w.life)
	if err == nil && w.lists.Load() == nil { // the script's top level made the connection
		ctx, stop := context.WithTimeout(w.life, limits.UpstreamStartWait)
		defer stop()
		if err = w.attach(ctx, c); err != nil {
			err = w.blame(err)
		}
	}
	return err
}

// attach reads a new connection's lists, and follows their changes while it lasts.
func (w *watcher) attach(ctx context.Context, c *client.Client) error {
	if !w.mounted.Load() {
		// Over HTTP a call repeats some arguments in headers, and the list says which.
		_, err := c.List(ctx, client.Tools)
		return err
	}
	wake := make(chan struct{}, 1)
	w.newsLock.Lock()
	w.wake = wake
	w.newsLock.Unlock()
	changed, err := w.read(ctx, c, listNames())
	if err != nil {
		return err
	}
	for _, name := range changed {
		w.script.Changed(name)
	}
	go w.follow(c, wake)
	return nil
}

// read fetches the named lists, and returns the names of those that now differ.
func (w *watcher) read(ctx context.Context, c *client.Client, names []string) (changed []string, err error) {
	w.reading.Lock()
	defer w.reading.Unlock()
	var fresh, all backend.Catalog
	for _, list := range client.Lists() {
		if !slices.Contains(names, list.Capability) {
			continue
		}
		items, err := c.List(ctx, list)
		if err != nil && (list == client.Tools || c.Err() != nil || ctx.Err() != nil) {
			return nil, err
		} else if err != nil {
			w.print(fmt.Sprintf("warning: %s failed, so that list is not served: %v", list.Method, err))
		}
		list.AddTo(&fresh, items)
	}
	if last := w.lists.Load(); last != nil {
		all = *last
	}
	for _, name := range names {
		var differs bool
		switch name {
		case "tools":
			differs = replace(&all.Tools, fresh.Tools)
		case "prompts":
			differs = replace(&all.Prompts, fresh.Prompts)
		default:
			differs = replace(&all.Resources, fresh.Resources)
		}
		if differs {
			changed = append(changed, name)
		}
	}
	w.lists.Store(&all)
	return changed, nil
}

func replace[T any](list *[]T, with []T) (differs bool) {
	differs = !slices.Equal(client.Encode(*list), client.Encode(with))
	*list = with
	return differs
}

// hear must not block, so it only notes what follow has to do.
func (w *watcher) hear(method string, params client.Object) {
	what, isList := strings.CutSuffix(strings.TrimPrefix(method, "notifications/"), "/list_changed")
	if method == "notifications/resources/updated" && strings.Contains(params.Text("uri"), ":") {
		what = params.Text("uri")
	} else if !isList || !backend.IsList(what) {
		return
	}
	w.newsLock.Lock()
	defer w.newsLock.Unlock()
	if !slices.Contains(w.news, what) && (isList || len(w.news) < limits.ServerBacklog) {
		w.news = append(w.news, what)
	}
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *watcher) follow(c *client.Client, wake <-chan struct{}) {
	uris := w.watchedURIs()
	stopListening := w.listen(c, uris)
	defer func() { stopListening() }()
	for {
		select {
		case <-c.Done():
			return
		case <-wake:
		}
		w.newsLock.Lock()
		news := w.news
		w.news = nil
		w.newsLock.Unlock()
		w.passOn(c, news)
		if now := w.watchedURIs(); !slices.Equal(now, uris) {
			stopListening()
			uris, stopListening = now, w.listen(c, now)
		}
	}
}

func (w *watcher) passOn(c *client.Client, news []string) {
	ctx, stop := context.WithTimeout(w.life, limits.UpstreamStartWait)
	defer stop()
	for _, what := range news {
		if !backend.IsList(what) {
			if slices.ContainsFunc(w.mounts, func(m *mount) bool { return m.serves(what) }) {
				w.script.Changed(what)
			}
		} else if _, err := w.read(ctx, c, []string{what}); err != nil {
			w.print(fmt.Sprintf("warning: its %s have changed, but cannot be listed: %v", what, err))
		} else {
			w.script.Changed(what)
		}
	}
}

// watchedURIs are subscribed to up front, since our own clients' subscriptions end at the protocol side.
func (w *watcher) watchedURIs() (uris []string) {
	for _, r := range w.lists.Load().Resources {
		if len(r.Variables) == 0 && len(uris) < limits.UpstreamSubscriptions {
			uris = append(uris, r.URI)
		}
	}
	return uris
}

func (w *watcher) listen(c *client.Client, uris []string) (stop func()) {
	ctx, stop := context.WithCancel(w.life)
	missed := false
	go retry(ctx, func() bool {
		if missed {
			w.catchUp(ctx, c)
		}
		missed = true
		return c.Watch(ctx, uris) && c.Err() == nil
	})
	return stop
}

// catchUp finds what changed while nobody listened, as when a server on HTTP was replaced.
func (w *watcher) catchUp(ctx context.Context, c *client.Client) {
	ctx, stop := context.WithTimeout(ctx, limits.UpstreamStartWait)
	defer stop()
	changed, _ := w.read(ctx, c, listNames()) // if it is still down, the next try finds out
	for _, name := range changed {
		w.script.Changed(name)
	}
}

// retry calls try until it returns false or ctx ends, with pauses that grow while it fails quickly.
func retry(ctx context.Context, try func() (again bool)) {
	for pause := time.Second; ; pause = min(2*pause, limits.UpstreamRetryWait) {
		start := time.Now()
		if !try() {
			return
		}
		if time.Since(start) > limits.UpstreamRetryWait {
			pause = time.Second
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}
