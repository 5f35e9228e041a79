package exec

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/charmap"

	"github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

var option = moduletest.Option

// TestMain also plays the programs that the tests run, since Windows comes with few.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "play" {
		os.Exit(m.Run())
	}
	switch part, args := os.Args[2], os.Args[3:]; part {
	case "arguments":
		fmt.Printf("%q", args)
	case "cat":
		_, _ = io.Copy(os.Stdout, os.Stdin)
	case "parent":
		_ = exec.Command(os.Args[0], "play", "child", args[0]).Run()
	case "child": // its connection closes when it ends
		if conn, err := net.Dial("tcp", args[0]); err == nil {
			_, _ = io.Copy(io.Discard, conn)
		}
	}
}

func self(t *testing.T) string {
	path, err := os.Executable()
	testkit.Must(t, err)
	return path
}

func script(t *testing.T) moduletest.Script {
	return moduletest.NewScript(t, Module(), backend.Grants{Run: []string{"cmd", "npm", self(t)}})
}

func argv(words ...string) value.List { return value.Strings(words) }

func play(t *testing.T, words ...string) value.List {
	return append(argv(self(t), "play"), argv(words...)...)
}

// inPath writes a batch file in a new folder of PATH, whose name has a space as Program Files does.
func inPath(t *testing.T, name, text string) {
	folder := filepath.Join(t.TempDir(), "my programs (x86)")
	testkit.Must(t, os.Mkdir(folder, 0o777))
	testkit.Must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o777))
	t.Setenv("PATH", folder+";"+os.Getenv("PATH"))
}

func TestResults(t *testing.T) {
	s := script(t)
	s.Call("run", argv("cmd", "/c", "echo out&exit 3")).Is(`{"code":3,"stdout":"out\r\n","stderr":""}`)
	words := []string{"a  b", `"`, `c:\my dir\`, "", "%PATH%", "*", "é"}
	s.Call("run", append(play(t, "arguments"), argv(words...)...)).Attr("stdout").IsText(fmt.Sprintf("%q", words))
	big := strings.Repeat("x", 1<<20)
	s.Call("run", play(t, "cat"), option("input", big)).Attr("stdout").IsText(big)
}

func TestAFileInTheWorkingDirectoryDoesNotRunInPlaceOfAProgram(t *testing.T) {
	s := script(t)
	inPath(t, "npm.cmd", "@echo granted")
	testkit.Must(t, os.WriteFile(filepath.Join(s.Dir, "npm.cmd"), []byte("@echo planted"), 0o777))
	s.Call("run", argv("npm")).Attr("stdout").IsText("granted\r\n")
	t.Chdir(s.Dir)
	s.Call("run", argv("npm")).Attr("stdout").IsText("granted\r\n")
}

func TestAProgramIsToldNotToSearchItsWorkingDirectory(t *testing.T) {
	inPath(t, "npm.cmd", "@echo [%NoDefaultCurrentDirectoryInExePath%]")
	script(t).Call("run", argv("npm")).Attr("stdout").IsText("[1]\r\n")
}

func TestABatchFilePassesItsArgumentsOn(t *testing.T) {
	s := script(t)
	inPath(t, "npm.cmd", `@"`+self(t)+`" play arguments %*`)
	words := []string{"run", "a b", "", `c:\my dir\`, "--x=1,2", "(y)"}
	s.Call("run", append(argv("npm"), argv(words...)...)).Attr("stdout").IsText(fmt.Sprintf("%q", words))
	s.Call("run", argv("npm", "a&calc")).Fails("npm.cmd is a batch file")
	inPath(t, "npm.bat", "@exit /b 7")
	s.Call("run", argv("npm")).Attr("code").Is("7")
}

func TestOutputInTheSystemsCodePages(t *testing.T) {
	if fromCodePage(0, "\xe9")+fromCodePage(1, "\x82") != "éé" {
		t.Skip("this system's code pages are not Western")
	}
	s := script(t)
	s.Call("run", argv("cmd", "/c", "echo héllo")).Attr("stdout").IsText("héllo\r\n")
	for _, output := range []string{"h\x82llo", "h\xe9llo", "héllo"} {
		s.Call("run", play(t, "cat"), option("input", output)).Attr("stdout").IsText("héllo")
	}
}

func TestTheLikelierCodePageIsChosen(t *testing.T) {
	western := []string{"héllo", "Größe für März", "Répertoire de C:", "año, niño", "São Paulo", "Le numéro de série"}
	for _, c := range []struct {
		oem, ansi *charmap.Charmap
		texts     []string
	}{
		{charmap.CodePage437, charmap.Windows1252, append(western, "├───src", "don’t")},
		{charmap.CodePage850, charmap.Windows1252, append(western, "└───docs")},
		{charmap.CodePage852, charmap.Windows1250, []string{"Odmowa dostępu, błąd", "Příliš žluťoučký"}},
		{charmap.CodePage866, charmap.Windows1251, []string{"Привет, мир", "Файл не найден", "Содержимое папки"}},
	} {
		for _, text := range c.texts {
			for _, page := range []*charmap.Charmap{c.oem, c.ansi} {
				output, err := page.NewEncoder().String(text)
				if err != nil {
					continue // it lacks one of the characters
				}
				oem, _ := c.oem.NewDecoder().String(output)
				ansi, _ := c.ansi.NewDecoder().String(output)
				if got := likelier(oem, ansi); got != text {
					t.Errorf("%q in %v was read as %q", text, page, got)
				}
			}
		}
	}
}

func TestOfTwoLikelyCodePagesTheFirstIsChosen(t *testing.T) {
	if got := likelier("Dostŕp", "Dostęp"); got != "Dostŕp" {
		t.Errorf("got %q", got)
	}
}

func TestAStartedProgramTalksAndStopsWithAllThatItStarted(t *testing.T) {
	s := script(t)
	cat := s.Call("start", play(t, "cat"))
	s.Method(cat, "write", "hello\n").Is("null")
	s.Method(cat, "read", option("timeout", 60)).IsText("hello\n")
	s.Method(cat, "stop")
	cat.Attr("running").Is("false")

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	defer func() { _ = listener.Close() }()
	parent := s.Call("start", play(t, "parent", listener.Addr().String()))
	parent.Attr("running").Is("true")
	grandchild, err := listener.Accept()
	testkit.Must(t, err)
	defer func() { _ = grandchild.Close() }()
	s.Method(parent, "stop")
	testkit.Must(t, grandchild.SetDeadline(time.Now().Add(time.Minute)))
	if _, err := io.ReadAll(grandchild); os.IsTimeout(err) {
		t.Error("the grandchild runs on")
	}
}
