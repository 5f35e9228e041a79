package shellword

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != "show" {
		os.Exit(m.Run())
	}
	fmt.Printf("%q", os.Args[2:])
}

func TestCmdReadsBackTheSameWord(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"", "tools.star", `my tools\a.star`, `C:\my work\`, "it's", "a&b", "a^b", "*", "é ü"} {
		cmd := exec.Command("cmd")
		cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c ""` + self + `" show ` + Quote(text) + ` end"`}
		if got, err := cmd.Output(); err != nil || string(got) != fmt.Sprintf("%q", []string{text, "end"}) {
			t.Errorf("%q: cmd read %s (error: %v)", text, got, err)
		}
	}
}

func TestNeitherShellActsOnAWord(t *testing.T) {
	for text, want := range map[string]string{
		"$(calc)": `'$(calc)'`,
		"it's $5": `'it''s $5'`,
		`a"&calc`: `('a'+[char]34+''+[char]38+'calc')`,
		"%PATH%":  `(''+[char]37+'PATH'+[char]37+'')`,
	} {
		if got := Quote(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
