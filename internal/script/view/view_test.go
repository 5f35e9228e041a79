package view

import (
	"strings"
	"testing"
)

func TestTheHelperComesAfterTheHeadAndBeforeAnyScript(t *testing.T) {
	for _, c := range []struct{ page, before, after string }{
		{"", "<!doctype html>", ""},
		{"head", "<!doctype html>", "head"},
		{"<p>Hi", "<!doctype html>", "<p>Hi"},
		{"<!-- <head> -->\n<!DOCTYPE html><HTML lang=en><head><meta charset=utf-8><script>a</script>",
			"<!-- <head> -->\n<!DOCTYPE html><HTML lang=en><head><meta charset=utf-8>", "<script>a</script>"},
		{"<html><head></head><body>", "<!doctype html><html><head>", "</head><body>"},
	} {
		if got := Own(c.page); got != c.before+"<script>"+file("helper.js")+"mcp.connect();\n</script>"+c.after {
			t.Errorf("%q became %.100q…%q", c.page, got, got[len(got)-50:])
		}
	}
}

func TestAPageWithItsOwnClientIsNotConnectedTwice(t *testing.T) {
	if strings.Contains(Own(`<script>send("ui/initialize")</script>`), "mcp.connect();") {
		t.Error("the helper connects too")
	}
}

func TestOptionsStayText(t *testing.T) {
	for _, name := range []string{Table, Chart} {
		page := BuiltIn(name, Options{X: "</script><!--{{script}}"})
		if strings.Count(page, "</script>") != 2 || strings.Contains(page, "<!--") || strings.Count(page, "ui/initialize") != 1 {
			t.Errorf("an option broke out of its place in the %s", name)
		}
	}
}
