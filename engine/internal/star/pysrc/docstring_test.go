package pysrc

import (
	"maps"
	"testing"
)

func TestParseDoc(t *testing.T) {
	type params = map[string]string
	for _, test := range []struct {
		docstring, description string
		params                 params
	}{
		{"", "", nil},
		{"Add.\n\n    More:\n      indented\n    ", "Add.\n\nMore:\n  indented", nil},
		{
			"Add.\n\n\tArgs:\n\t\ta: the first,\n\t\t\tnote: long\n\n\t\tb (list(int), optional):\n\t\t\tthe second\n\n\tReturns:\n\t\tsum: of both\n\t",
			"Add.\n\nReturns:\n\tsum: of both",
			params{"a": "the first, note: long", "b": "the second"},
		},
		{"\n  Get.\n  Args:\n    url: as in http://x\n    and so on\n  ", "Get.", params{"url": "as in http://x and so on"}},
		{"Get.\n\nArgs:\na: one\n  more\nb: two\n\nNote: slow", "Get.\n\nNote: slow", params{"a": "one more", "b": "two"}},
		{"Args:\n    a: one\n    b: two", "", params{"a": "one", "b": "two"}},
		{"Get.\nParameters:\n- `a`: one\n- b: two", "Get.", params{"a": "one", "b": "two"}},
		{
			"Get.\n\n:param a: one,\n    more\n:type a: int\n:param int b: two: 2\n:returns: it",
			"Get.\n\n:returns: it", params{"a": "one, more", "b": "two: 2"},
		},
		{
			"Get.\n\nParameters\n----------\na, b : int\n    one,\n    more\n\nc\n    two\n\nReturns\n-------\nit",
			"Get.\n\nReturns\n-------\nit", params{"a": "one, more", "b": "one, more", "c": "two"},
		},
		{"Get.\nParameters\n---\na : int\n  one\n\nIt is slow.", "Get.\nIt is slow.", params{"a": "one"}},
		{"Get.\nArgs:\n  none at all", "Get.\nArgs:\n  none at all", nil},
	} {
		got := ParseDoc(test.docstring)
		if got.Description != test.description || !maps.Equal(got.Params, test.params) {
			t.Errorf("ParseDoc(%q) = %q, want %q %q", test.docstring, got, test.description, test.params)
		}
	}
}

func TestLeadingComment(t *testing.T) {
	for src, want := range map[string]string{
		"#!/usr/bin/env mcpscript\n\n# Notes.\r\n#\r\n#   Indented.\n\n# Other.\n": "Notes.\n\n  Indented.",
		"# -*- coding: utf-8 -*-\n# Notes.\nx = 1":                                 "Notes.",
		"x = 1\n# Late.\n": "",
	} {
		if got := LeadingComment(src); got != want {
			t.Errorf("LeadingComment(%q) = %q, want %q", src, got, want)
		}
	}
}
