package dev

import (
	"context"
	"crypto/subtle"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
)

//go:embed page
var page embed.FS

// pagePolicy lets the page run only its own files, and turn no text into markup.
const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; frame-src 'self'; " +
	"img-src 'self' data:; media-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// handler lets in only the page. Calls last until life ends, not as long as their request.
func (s *Server) handler(life context.Context) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /", serveFile)
	routes.HandleFunc("GET /events", s.journal.stream)
	routes.Handle("POST /call", action(func(_ context.Context, r Request) (client.Object, error) { return s.begin(life, r) }))
	routes.Handle("POST /cancel", action(s.cancel))
	routes.Handle("POST /answer", action(s.answer))
	routes.Handle("POST /complete", action(s.complete))
	toPage := http.StripPrefix("/"+s.pageKey, routes)

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Cache-Control", "no-store")
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Content-Security-Policy", pagePolicy)
		key, _, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		is := func(wanted string) bool { return subtle.ConstantTimeCompare([]byte(key), []byte(wanted)) == 1 }
		switch origin := r.Header.Get("Origin"); {
		case !isLoopback(r.Host):
			http.Error(w, "The Host is not this machine. Open the URL that mcpscript dev printed.", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host:
			http.Error(w, "The Origin is another site, which may not use this page.", http.StatusForbidden)
		case is(s.pageKey) && hasSlash:
			toPage.ServeHTTP(w, r)
		case is(s.viewKey) && r.Method == http.MethodGet:
			s.serveView(w, r)
		case is(s.pageKey), is(s.ticket) && !s.ticketUsed.Swap(true):
			http.Redirect(w, r, "/"+s.pageKey+"/", http.StatusSeeOther)
		default:
			http.Error(w, "The secret is missing or wrong. Open the whole URL that mcpscript dev printed; it is new on each start.", http.StatusForbidden)
		}
	})
}

// isLoopback takes any port, since a tunnel may forward from another.
func isLoopback(host string) bool {
	return slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, strings.ToLower((&url.URL{Host: host}).Hostname()))
}

func serveFile(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path
	if name == "/" {
		name = "/index.html"
	}
	data, err := page.ReadFile("page" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	// Package mime would ask the Windows registry, which often has .js wrong.
	types := map[string]string{".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
	w.Header().Set("Content-Type", types[path.Ext(name)]+"; charset=utf-8")
	_, _ = w.Write(data) // the page has gone
}

// action answers a JSON body with JSON, or with the text of an error.
func action[In any](do func(context.Context, In) (client.Object, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var in In
		var out client.Object
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limits.LineBytes))
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			err = fmt.Errorf("the request is larger than the limit of %d MiB on a message", limits.LineBytes>>20)
		}
		if err == nil {
			err = json.Unmarshal(body, &in)
		}
		if err == nil {
			out, err = do(r.Context(), in)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(client.Encode(out)) // the page has gone
	})
}
