// Package dev serves the page of `mcpscript dev`, on which an author tries a server.
//
// All that the page shows is in a journal, which it reads as a stream of events.
// So a page that is loaded again, or a second one, has the same history.
package dev

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/secret"
)

// Options are what a Server needs from the command line.
type Options struct {
	Version string
	Stderr  io.Writer
	Paths   []string
	Args    []string        // the words after "--"
	Roots   json.RawMessage // the result of roots/list
	// Warnings returns what check says of a catalog.
	Warnings func(*backend.Catalog) []string
	// Command returns the command line that makes a request again.
	Command func(*backend.Catalog, Request) string
}

// A Server is the page's other end. It is safe for concurrent use.
type Server struct {
	options Options
	secrets *secret.Set
	journal *journal
	// pageKey opens everything. viewKey opens only views, which can read their own
	// address. ticket can be exchanged once for pageKey.
	pageKey, viewKey, ticket string
	ticketUsed               atomic.Bool

	mu       sync.Mutex
	scripts  backend.Backend // nil until they have loaded
	loads    int
	problems []backend.Problem // of the last save
	calls    map[int]*call     // that are running
	lastCall int
}

// New returns a Server that has no scripts yet.
func New(options Options) *Server {
	secrets := &secret.Set{}
	s := &Server{
		options: options, secrets: secrets, journal: newJournal(secrets), calls: map[int]*call{},
		pageKey: rand.Text(), viewKey: rand.Text(), ticket: rand.Text(),
	}
	s.update(func() {})
	return s
}

// URL returns the page's address, with its secret.
func (s *Server) URL(l net.Listener) string { return fmt.Sprintf("http://%s/%s/", l.Addr(), s.pageKey) }

// Ticket returns an address that leads to the page once. It suits a browser's
// command line, which other users of the machine can read.
func (s *Server) Ticket(l net.Listener) string {
	return fmt.Sprintf("http://%s/%s/", l.Addr(), s.ticket)
}

// Serve answers the page until ctx ends.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	server := &http.Server{
		Handler: s.handler(ctx), ReadHeaderTimeout: limits.DevHeaderWait,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(l); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Use gives s the scripts, once they have loaded for the first time.
func (s *Server) Use(scripts backend.Backend) {
	scripts.OnChange(func(what string) {
		if backend.IsList(what) {
			s.update(func() {})
		}
	})
	s.update(func() { s.scripts = scripts })
}

// Loaded tells s that a worker has taken over.
func (s *Server) Loaded(catalog *backend.Catalog) { s.noteSecrets(catalog.Settings) }

// Reloaded tells s how a load of what is on disk has ended.
func (s *Server) Reloaded(err error) {
	var problems []backend.Problem
	if load, ok := errors.AsType[*backend.LoadError](err); ok {
		s.noteSecrets(load.Settings)
		problems = load.Problems
	} else if err != nil {
		problems = []backend.Problem{{Message: err.Error()}}
	}
	s.update(func() {
		if s.problems = problems; err == nil {
			s.loads++
		}
	})
}

// update makes a change, and tells the page how things stand.
func (s *Server) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.journal.put(noCall, "state", "", s.state())
}
