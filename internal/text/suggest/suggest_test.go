package suggest

import "testing"

func TestNearest(t *testing.T) {
	known := []string{"name", "read_only", "description", "b"}
	for name, want := range map[string]string{
		"nmae": "name", "readOnly": "read_only", "descripton": "description", "timeout": "", "a": "",
	} {
		if got := Nearest(name, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
		}
	}
}
