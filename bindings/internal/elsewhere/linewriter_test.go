package elsewhere

import (
	"io"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/secret"
)

func TestALongLineIsNotCutInsideASecret(t *testing.T) {
	secrets, got := secret.SetOf(map[string]string{"KEY": "open-sesame"}), ""
	w := &lineWriter{secrets: secrets, line: func(line string) { got += secrets.Mask(line) + "|" }}
	_, _ = io.WriteString(w, strings.Repeat(".", limits.PrintLineBytes)+"open-")
	_, _ = io.WriteString(w, "sesame!\n")
	if got = strings.TrimLeft(got, "."); got != "|[KEY]!|" {
		t.Errorf("got %s", got)
	}
}
