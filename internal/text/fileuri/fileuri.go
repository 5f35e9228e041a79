// Package fileuri converts between local paths and the file URIs of a client's roots.
package fileuri

import (
	"net/url"
	"path/filepath"
	"strings"
)

// From returns the URI of an absolute path.
func From(path string) string {
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return uri.String()
}

// Path returns the local path of a file URI, or "". Some clients put a path
// after file:// as it is, so # and ? are part of it, and so is a lone %.
func Path(uri string) string {
	if _, err := url.PathUnescape(uri); err != nil {
		uri = strings.ReplaceAll(uri, "%", "%25")
	}
	u, err := url.Parse(strings.NewReplacer("#", "%23", "?", "%3F").Replace(uri))
	if err != nil || u.Scheme != "file" || u.Host != "" && u.Host != "localhost" {
		return ""
	}
	if rest := strings.TrimPrefix(u.Path, "/"); filepath.VolumeName(rest) != "" { // file:///C:/work
		return filepath.FromSlash(rest)
	}
	return filepath.FromSlash(u.Path)
}
