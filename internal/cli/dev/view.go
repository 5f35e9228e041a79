package dev

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
)

func isKeptFromViews(tool backend.Tool) bool {
	visibility := client.ObjectOf(tool.Meta).Object("ui")["visibility"]
	return visibility != nil && !strings.Contains(string(visibility), `"app"`)
}

// serveView serves the view of the tool that the query names, for a frame.
func (s *Server) serveView(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", viewPolicy(nil))
	contents, err := s.readView(r)
	if err != nil {
		http.Error(w, s.secrets.Mask(err.Error()), http.StatusNotFound)
		return
	}
	blob, _ := base64.StdEncoding.DecodeString(contents.Text("blob")) // most views are text
	w.Header().Set("Content-Security-Policy", viewPolicy(contents.Object("_meta").Object("ui").Object("csp")))
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, cmp.Or(contents.Text("text"), string(blob))) // the frame has gone
}

func (s *Server) readView(r *http.Request) (client.Object, error) {
	scripts, err := s.backend()
	if err != nil {
		return nil, err
	}
	name := r.URL.Query().Get("tool")
	tool := backend.NewDirectory(scripts.Catalog()).Tool(name)
	if tool == nil || client.ViewOf(*tool) == "" {
		return nil, fmt.Errorf("there is no tool %q with a view", name)
	}
	result, err := s.do(r.Context(), noCall, client.Call{Method: "resources/read", Params: client.Object{"uri": client.Encode(client.ViewOf(*tool))}})
	if contents := client.ObjectOf(result).Items("contents"); len(contents) > 0 {
		return client.ObjectOf(contents[0]), nil
	}
	return nil, cmp.Or(err, fmt.Errorf("%s is empty", client.ViewOf(*tool)))
}

// viewPolicy is a host's: the view has no origin, and reaches only the domains that it declares.
func viewPolicy(declared client.Object) string {
	domains := func(key string) string {
		var list strings.Builder
		for _, raw := range declared.Items(key) {
			if domain := (client.Object{key: raw}).Text(key); !strings.ContainsFunc(domain, endsDomain) {
				list.WriteString(" " + domain)
			}
		}
		return list.String()
	}
	orNone := func(key string) string { return cmp.Or(domains(key), " 'none'") }
	return fmt.Sprintf("sandbox allow-scripts allow-forms; default-src 'none'; form-action 'none'; frame-ancestors 'self'; "+
		"script-src 'unsafe-inline'%[1]s; style-src 'unsafe-inline'%[1]s; img-src data:%[1]s; media-src data:%[1]s; font-src data:%[1]s; "+
		"connect-src%s; frame-src%s; base-uri%s",
		domains("resourceDomains"), orNone("connectDomains"), orNone("frameDomains"), orNone("baseUriDomains"))
}

// endsDomain reports whether r would let a domain add a keyword or a directive to the policy.
func endsDomain(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`;,'"`, r) }
