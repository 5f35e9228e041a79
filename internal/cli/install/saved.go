package install

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/sys/samepath"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
	"github.com/mcpscript/mcpscript/internal/text/shellword"
)

// A saved is an entry as the config has it. Its user may have written or edited it.
type saved map[string]any

func savedFrom(entry any) saved {
	fields, _ := entry.(map[string]any)
	return fields
}

// runs reports whether the entry starts command, or mcpscript from some other folder.
func (e saved) runs(command string) bool {
	old, ok := e["command"].(string)
	base := old[strings.LastIndexAny(old, `/\`)+1:]
	return ok && old == command || strings.TrimSuffix(strings.ToLower(base), ".exe") == program
}

func (e saved) args() (args []string) {
	list, _ := e["args"].([]any)
	for _, arg := range list {
		args = append(args, fmt.Sprint(arg))
	}
	return args
}

func (e saved) env() map[string]string {
	env := map[string]string{}
	for name, value := range savedFrom(e["env"]) {
		if text, ok := value.(string); ok {
			env[name] = text
		}
	}
	return env
}

// scripts returns the paths that the entry serves. After a flag, only a script's
// name tells a path from the flag's value.
func (e saved) scripts() (paths []string) {
	afterFlag := false
	for i, arg := range e.args() {
		switch {
		case arg == "--":
			return paths
		case strings.HasPrefix(arg, "-"):
			afterFlag = true
		case i > 0 && (!afterFlag || scriptname.IsScript(arg)):
			paths = append(paths, arg)
		}
	}
	return paths
}

// otherScript returns the first path that the entry serves, unless s serves it
// too or it is gone. Many scripts have the same file name.
func (e saved) otherScript(s Server) string {
	paths := e.scripts()
	if len(paths) == 0 || isGone(paths[0]) || slices.ContainsFunc(s.Args, isSameAs(paths[0])) {
		return ""
	}
	return paths[0]
}

// mayBeCalled reports whether path can mean the entry's script, though it leads
// elsewhere: the names agree, and there are not two files to choose from.
func (e saved) mayBeCalled(path string) bool {
	paths := e.scripts()
	if len(paths) == 0 {
		return true
	}
	stem := func(path string) string { return scriptname.Stem(filepath.Base(path)) }
	_, err := os.Stat(paths[0])
	return stem(paths[0]) == stem(path) && (err != nil || isGone(path))
}

// isGone cannot tell for a path that the host completes, such as ${workspaceFolder}/a.star.
func isGone(path string) bool {
	_, err := os.Stat(path)
	return err != nil && filepath.IsAbs(path) && !strings.Contains(path, "$")
}

func isSameAs(path string) func(string) bool {
	return func(other string) bool { return samepath.Same(samepath.Real(other), samepath.Real(path)) }
}

// surprisesOf names what the entry loses when s updates it, and what s inherits from another script.
func (e saved) surprisesOf(s Server) (warnings []string) {
	given := optionsIn(s.Args)
	lost := slices.DeleteFunc(optionsIn(e.args()), func(option string) bool { return slices.Contains(given, option) })
	if len(lost) > 0 {
		warnings = append(warnings, "the entry no longer has "+strings.Join(lost, " ")+"; to keep any of that, install again with it")
	}
	kept := slices.DeleteFunc(slices.Sorted(maps.Keys(e.env())), func(name string) bool { _, set := s.Env[name]; return set })
	if script := e.otherScript(s); script != "" && len(kept) > 0 {
		warnings = append(warnings, fmt.Sprintf("the entry keeps the variables of %s: %s; to start without them, uninstall it first", script, strings.Join(kept, ", ")))
	}
	return warnings
}

// optionsIn returns each flag with its value, and "--" with all that follows it, as a shell takes them.
func optionsIn(args []string) (options []string) {
	ended := false
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") && !ended {
			options, ended = append(options, shellword.Quote(arg)), arg == "--"
		} else if len(options) > 0 {
			options[len(options)-1] += " " + shellword.Quote(arg)
		}
	}
	return options
}
