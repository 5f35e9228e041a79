// Package fileuri converts between local paths and the file URIs of a client's roots.
package fileuri

import (
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
)

const onWindows = runtime.GOOS == "windows"

// From returns the URI of an absolute path.
func From(path string) string {
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	if share, ok := strings.CutPrefix(path, `\\`); ok && onWindows {
		host, rest, _ := strings.Cut(filepath.ToSlash(share), "/")
		uri.Host, uri.Path = host, "/"+rest
	}
	return uri.String()
}

// Path returns the local path of a file URI, or "". Some clients put a path
// after file:// as it is, so # and ? are part of it, and so is a lone %.
func Path(uri string) string {
	if _, err := url.PathUnescape(uri); err != nil {
		uri = strings.ReplaceAll(uri, "%", "%25")
	}
	if rest, ok := strings.CutPrefix(uri, "file://"); ok && onWindows {
		// What follows is a drive, as in file://C:\work, or the host of a share.
		if rest = filepath.ToSlash(rest); !strings.HasPrefix(rest, "/") && !strings.HasPrefix(rest, "localhost/") {
			if !hasDrive(strings.Replace(strings.ToUpper(rest), "%3A", ":", 1)) {
				rest = "/" + rest
			}
			rest = "/" + rest
		}
		uri = "file://" + rest
	}
	u, err := url.Parse(strings.NewReplacer("#", "%23", "?", "%3F").Replace(uri))
	if err != nil || u.Scheme != "file" || u.Host != "" && u.Host != "localhost" {
		return ""
	}
	if rest := strings.TrimPrefix(u.Path, "/"); hasDrive(rest) { // file:///C:/work
		return filepath.FromSlash(rest)
	}
	return filepath.FromSlash(u.Path)
}

func hasDrive(path string) bool { return len(filepath.VolumeName(path)) == len("C:") }
