package grant

import (
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"unicode"

	"github.com/mcpscript/mcpscript/internal/text/shellword"
)

// A Refusal is the error for something that a script may not reach. Its first
// line is the cause, and its second the way out.
type Refusal struct{ message string }

func (r *Refusal) Error() string { return r.message }

// Is makes a Refusal match fs.ErrPermission.
func (r *Refusal) Is(target error) bool { return target == fs.ErrPermission }

// never refuses something that no grant allows.
func never(name, why string) error {
	return &Refusal{fmt.Sprintf("%s %s\nno grant allows this", shown(name), why)}
}

// refuse names the grant that is missing, as the script and as a flag would give it.
func (s *Set) refuse(cause, kind, inScript, inFlag string) error {
	flag := "--allow-" + kind + " " + shellWord(inFlag)
	if s.config.Sandbox {
		return &Refusal{fmt.Sprintf("%s\npass %s (--sandbox ignores mcp.allow)", cause, flag)}
	}
	allow := "mcp.allow(%s=[%q])"
	if s.config.Lua {
		allow = "mcp.allow({%s = {%q}})"
	}
	return &Refusal{fmt.Sprintf("%s\nadd %s to the script, or pass %s", cause, fmt.Sprintf(allow, kind, inScript), flag)}
}

// shown keeps a name that came from a model on one short line.
func shown(name string) string {
	const longest = 300
	if name == "" || len(name) > longest || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Sprintf("%.*q", longest, name)
	}
	return name
}

// shellWord keeps a flag's value on one line, and safe to paste.
func shellWord(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		text = strings.Trim(strconv.Quote(text), `"`)
	}
	return shellword.Quote(text)
}
