package star

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

var update = flag.Bool("update", false, "rewrite the messages in testdata/errors.txt")

// TestInStarlark runs the test_ functions of the scripts in testdata.
func TestInStarlark(t *testing.T) {
	for _, name := range []string{"dialect.star", "values.star", "frozen.star", "python.star", "additions.star", "loops.star"} {
		h := newHost(t)
		h.libraries = map[string]string{"expect.star": testkit.ReadFile(t, "testdata/expect.star")}
		p, err := h.load(testkit.ReadFile(t, "testdata/"+name))
		if err != nil || len(p.Functions) == 0 {
			t.Fatalf("%s has no tests: %s", name, describe(err))
		}
		for _, global := range p.Functions {
			if !strings.HasPrefix(global.Name, "test_") {
				continue
			}
			t.Run(name+"/"+global.Name, func(t *testing.T) {
				if _, err := h.call(t.Context(), global.Function); err != nil {
					t.Error(describe(err))
				}
			})
		}
	}
}

// TestErrorMessages loads each script in errors.txt. The lines after it that
// start with "> " are its error, or that of its last function's annotations.
func TestErrorMessages(t *testing.T) {
	var all strings.Builder
	for entry := range strings.SplitSeq(strings.TrimSpace(testkit.ReadFile(t, "testdata/errors.txt")), "\n\n") {
		text, want, _ := strings.Cut(entry, "\n> ")
		got := strings.ReplaceAll(errorOf(t, text+"\n"), "\n", "\n> ")
		if got != want && !*update {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
		all.WriteString("\n" + text + "\n> " + got + "\n")
	}
	if *update {
		if err := os.WriteFile("testdata/errors.txt", []byte(all.String()[1:]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func errorOf(t *testing.T, text string) string {
	p, err := newHost(t).load(text)
	if err != nil {
		return err.Error()
	}
	for _, global := range p.Functions {
		if param := global.Function.Signature().Params[0]; param.Err != nil {
			return param.Err.Error()
		}
	}
	t.Fatalf("no error from %s", text)
	return ""
}
