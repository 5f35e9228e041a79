//go:build unix

package shellword

import (
	"os/exec"
	"testing"
)

func TestAShellReadsBackTheSameWord(t *testing.T) {
	for _, text := range []string{"", "tools.star", "my tools.star", "it's", `"$HOME"`, "`echo x`", "a;b", "*", "~", `a\b`, "a\nb", "é"} {
		got, err := exec.Command("sh", "-c", `printf '[%s]' `+Quote(text)+" end").Output()
		if err != nil || string(got) != "["+text+"][end]" {
			t.Errorf("%q: the shell read %q (error: %v)", text, got, err)
		}
	}
}
