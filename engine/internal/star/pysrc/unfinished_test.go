package pysrc

import "testing"

func TestIsUnfinished(t *testing.T) {
	for text, want := range map[string]bool{
		"x = 1\n":                      false,
		"x = '(' # [:\n":               false,
		"x = 'it\\'s\n":                false,
		"  x\n":                        false,
		"f(1,\n2)\n":                   false,
		"f(1,\n  2)\n":                 false,
		"if x: y\n":                    false,
		"if x:\n  y\n\n":               false,
		"if x:\n  y\nz\n":              false,
		"x)\n":                         false,
		"f(1,\n":                       true,
		"f(1,\n\n":                     true,
		"x = 1 + \\\n":                 true,
		"x = '''a\n\n":                 true,
		"if x: # why\n":                true,
		"if x:\n  y\n":                 true,
		"if x:\n  y\n# so far\n":       true,
		"if x:\n  y\nelse:\n":          true,
		"@mcp.tool(\n  name = 'a')\n":  true,
		"def f():\n  return [\n1,2]\n": true,
	} {
		if got := IsUnfinished(text); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
