package scripttest

import (
	"os"
	"regexp"

	"github.com/mcpscript/mcpscript/internal/text/scriptname"
)

// localTests names the local functions of a Lua file that look like tests and
// that nothing calls. Lua's habit of writing local would otherwise hide them.
func localTests(file string) (names []string) {
	if scriptname.Extension(file) != scriptname.Lua {
		return nil
	}
	source, _ := os.ReadFile(file) // it has just been loaded
	uses := map[string]int{}
	for _, name := range regexp.MustCompile(`\btest_\w+`).FindAll(source, -1) {
		uses[string(name)]++
	}
	for _, found := range regexp.MustCompile(`(?m)^local\s+function\s+(test_\w+)`).FindAllSubmatch(source, -1) {
		if name := string(found[1]); uses[name] == 1 {
			names = append(names, name)
		}
	}
	return names
}
