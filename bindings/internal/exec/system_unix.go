//go:build unix

package exec

import (
	"os/exec"

	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

func systemVariables() []string { return nil }

func adapt(*exec.Cmd) error { return nil }

func decodeLegacy(output string) string { return textfile.DecodeString(output) }
