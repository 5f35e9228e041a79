package fileuri

import (
	"path/filepath"
	"testing"
)

func TestPath(t *testing.T) {
	for uri, want := range map[string]string{
		"file:///a%20b/%C3%A9":   "/a b/é",
		"file://localhost/a b":   "/a b",
		"file:///work/C#/what?":  "/work/C#/what?",
		"file:///100%":           "/100%",
		From("/C#/100%/%41"):     "/C#/100%/%41",
		"https://example.test/a": "",
	} {
		if got := Path(uri); got != filepath.FromSlash(want) {
			t.Errorf("%s: got %q, want %q", uri, got, want)
		}
	}
}

func TestOnlyWindowsHasPathsOnOtherHosts(t *testing.T) {
	if got := Path("file://elsewhere/a"); (got != "") != onWindows {
		t.Errorf("got %q", got)
	}
}
