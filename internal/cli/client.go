package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/auth"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
	"github.com/mcpscript/mcpscript/internal/protocol/mcp"
)

// A target is what `call` and `list` talk to through the protocol, as a host
// would: scripts inside this process, or a running server.
type target struct {
	*client.Client
	catalog *backend.Catalog
	stop    func() // ends the scripts, if there are any
}

func isURL(word string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(word), "://")
	return found && (scheme == "http" || scheme == "https")
}

// open loads the scripts at paths, or connects to the one URL there. The caller closes the target.
func (a *app) open(ctx context.Context, flags *scriptFlags, paths []string, options client.Options) (*target, error) {
	options.Version, options.Handshake = version(), true
	if isURL(paths[0]) {
		forScripts := func(f *pflag.Flag) bool { return f.Changed && f.Name != "timeout" }
		if len(paths) > 1 || len(flags.config.Args) > 0 || slices.ContainsFunc(flags.declared, forScripts) {
			return nil, usagef("a running server has its own scripts, grants and arguments; with a URL, only --timeout applies")
		}
		return openURL(ctx, paths[0], flags, options)
	}
	scripts, err := a.load(ctx, flags, paths)
	if err != nil {
		return nil, err
	}
	a.warn(scripts.Catalog())
	c, err := client.Connect(ctx, client.InProcess(mcp.NewServer(scripts, mcp.Options{Stderr: a.stderr}).NewSession("")), options)
	if err != nil {
		scripts.Close()
		return nil, inOwnWords(err)
	}
	return &target{c, scripts.Catalog(), scripts.Close}, nil
}

func openURL(ctx context.Context, address string, flags *scriptFlags, options client.Options) (*target, error) {
	ctx, cancel := flags.withTimeout(ctx)
	defer cancel()
	c, err := client.Connect(ctx, client.HTTP(address, sendWithToken), options)
	if refusal, ok := errors.AsType[*client.StatusError](err); ok && refusal.Status == http.StatusUnauthorized {
		return nil, fmt.Errorf("%w\nput a token that it accepts in %s", err, auth.SharedVariable)
	} else if ok && (refusal.Status == http.StatusNotFound || refusal.Status == http.StatusMethodNotAllowed) {
		return nil, fmt.Errorf("%w\ngive the URL of its Streamable HTTP endpoint, which often ends in /mcp", err)
	} else if err != nil {
		return nil, inOwnWords(err)
	}
	t := &target{c, &backend.Catalog{}, func() {}}
	for _, list := range client.Lists() {
		items, err := c.List(ctx, list)
		if err != nil {
			t.close()
			return nil, inOwnWords(err)
		}
		list.AddTo(t.catalog, items)
	}
	return t, nil
}

func (s *scriptFlags) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	wait := time.Duration(s.timeout)
	return context.WithTimeoutCause(ctx, wait, fmt.Errorf("no answer within %v; raise --timeout if it needs longer", wait))
}

// sendWithToken follows no redirect, so the token goes only where the person typed.
func sendWithToken(req *http.Request) (*http.Response, error) {
	if token := os.Getenv(auth.SharedVariable); token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return nil, fmt.Errorf("cannot reach %s: %w", req.URL.Host, err)
	}
	if to, err := resp.Location(); err == nil && resp.StatusCode/100 == 3 {
		_ = resp.Body.Close()
		return nil, fmt.Errorf("the server redirects to %s\ngive that URL instead", (&url.URL{Scheme: to.Scheme, Host: to.Host, Path: to.Path}).String())
	}
	return resp, nil
}

// findUnlisted adds to the catalog what a running server with search has under a name.
func (t *target) findUnlisted(ctx context.Context, flags *scriptFlags, name string) {
	has := func(name string) bool {
		return slices.ContainsFunc(t.catalog.Tools, func(tool backend.Tool) bool { return tool.Name == name })
	}
	if has(name) || !has(backend.SearchTools) || !has(backend.CallReadTool) {
		return
	}
	ctx, cancel := flags.withTimeout(ctx)
	defer cancel()
	// If this fails, the name stays unknown, which is reported.
	result, _ := t.Request(ctx, "tools/call", client.Object{"name": client.Encode(backend.SearchTools), "arguments": client.Encode(map[string]string{"query": name})})
	for _, block := range client.ObjectOf(result).Items("content") {
		if text := []byte(client.ObjectOf(block).Text("text")); json.Valid(text) {
			client.Tools.AddTo(t.catalog, client.ObjectOf(text).Items("tools"))
		}
	}
}

// mayStartTask reports whether a call of the tool can become a task. A running
// server does not say that of each tool.
func (t *target) mayStartTask(ctx context.Context, tool string) bool {
	if len(t.catalog.Scripts) == 0 {
		return t.HasTasks(ctx)
	}
	return slices.ContainsFunc(t.catalog.Tools, func(known backend.Tool) bool { return known.Name == tool && known.Task != backend.NoTask })
}

// close may be called more than once.
func (t *target) close() {
	t.Close()
	t.stop()
}

// lists returns every list as the server sends it.
func (t *target) lists(ctx context.Context) (json.RawMessage, error) {
	var members []string
	for _, list := range client.Lists() {
		items, err := t.List(ctx, list)
		if err != nil {
			return nil, inOwnWords(err)
		}
		members = append(members, fmt.Sprintf("%q:%s", list.Key, client.Encode(append([]json.RawMessage{}, items...))))
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

// inOwnWords words a client's error for a person at a terminal.
func inOwnWords(err error) error {
	if refusal, ok := errors.AsType[*client.Error](err); ok {
		return fmt.Errorf("%s (error %d)", cmp.Or(refusal.Message, "the server refused"), refusal.Code)
	}
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted")
	}
	return err
}
