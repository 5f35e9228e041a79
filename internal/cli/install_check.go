package cli

import (
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/install"
	"github.com/mcpscript/mcpscript/internal/cli/lint"
	"github.com/mcpscript/mcpscript/internal/script/grant"
)

// checkLoads loads the scripts with the variables that the host will add, which
// are the server's and those kept from its entry, and says what will not work there.
func (a *app) checkLoads(ctx context.Context, flags *scriptFlags, paths []string, host install.Host, server *install.Server, kept map[string]string) (*backend.Catalog, error) {
	env := map[string]string{}
	maps.Copy(env, kept)
	maps.Copy(env, server.Env)
	flags.config.Strict = true
	catalog, err := a.loadWithSettings(ctx, flags, paths, server, env)
	var flaws error
	if _, ok := errors.AsType[*backend.LoadError](err); ok {
		flags.config.Strict, flaws = false, err
		catalog, err = a.loadCatalog(ctx, flags, paths)
	}
	if err != nil {
		a.say("nothing was installed, because the server does not load:")
		return nil, err
	}
	if flaws != nil {
		a.say("the server loads, but check rejects it, and calls that reach these lines will fail:\n%v", flaws)
	}
	for _, warning := range append(warnings(catalog), lint.Refusals(catalog, host.Name, server.Name)...) {
		a.say("%s", warning)
	}
	for _, name := range slices.Sorted(maps.Keys(flags.config.Env)) {
		if env[name] != "" && env[name] != flags.config.Env[name] {
			a.say("the entry sets %s, so its line in the env file is not used; to use the file's, add --env %[1]s=", name)
		}
	}
	maps.Copy(env, flags.config.Env)
	a.warnUnset(catalog, env)
	a.warnOfPrograms(catalog, host, env)
	a.warnOfNetwork(catalog, host, env)
	return catalog, nil
}

func (a *app) loadCatalog(ctx context.Context, flags *scriptFlags, paths []string) (*backend.Catalog, error) {
	scripts, err := a.load(ctx, flags, paths)
	if err != nil {
		return nil, err
	}
	scripts.Close()
	return scripts.Catalog(), nil
}

// warnUnset names the granted variables that the entry does not set.
func (a *app) warnUnset(catalog *backend.Catalog, env map[string]string) {
	var unset []string
	for _, script := range catalog.Scripts {
		for _, name := range namesInShell(script.Grants.Env) {
			hasDefault := slices.ContainsFunc(catalog.Settings, func(s backend.Setting) bool { return s.Name == name && !s.Required })
			if _, set := env[name]; !set && (!hasDefault || os.Getenv(name) != "") && !slices.Contains(unset, name) {
				unset = append(unset, name)
			}
		}
	}
	if unset != nil {
		a.say("a host may pass on only the variables in its config; if the server needs them, add --env %s", strings.Join(unset, " --env "))
	}
}

// namesInShell puts this shell's variables in place of a pattern such as APP_*. A bare * would name them all, so it names none.
func namesInShell(grants []string) (names []string) {
	for _, granted := range grants {
		if !strings.HasSuffix(granted, "*") {
			names = append(names, granted)
			continue
		}
		for _, variable := range slices.Sorted(slices.Values(os.Environ())) {
			if name, _, _ := strings.Cut(variable, "="); granted != "*" && grant.CoversVariable(granted, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// warnOfPrograms names the granted programs that the server may not find.
func (a *app) warnOfPrograms(catalog *backend.Catalog, host install.Host, env map[string]string) {
	var programs []string
	for _, script := range catalog.Scripts {
		programs = append(programs, script.Grants.Run...)
	}
	slices.Sort(programs)
	// On Windows, every program gets the user's PATH.
	hasPath := env["PATH"] != "" || host.PassesOn("PATH") || runtime.GOOS == "windows"
	for _, program := range slices.Compact(programs) {
		if program == "*" || filepath.Base(program) != program {
			continue
		}
		path, err := exec.LookPath(program)
		if err != nil {
			a.say("the server may run %s, which is not in PATH; install it, or calls that run it will fail", program)
		} else if !hasPath && !isInSystemPath(program) {
			a.say("%s may start the server with a PATH that lacks %s; add --env PATH", host.Title, path)
		}
	}
}

// isInSystemPath reports whether a program is found without what a shell's profile adds to PATH.
func isInSystemPath(program string) bool {
	return slices.ContainsFunc([]string{"/usr/bin", "/bin", "/usr/sbin", "/sbin"}, func(dir string) bool {
		_, err := exec.LookPath(filepath.Join(dir, program))
		return err == nil
	})
}

// warnOfNetwork names the variables by which this shell reaches the network, and that the server will lack.
func (a *app) warnOfNetwork(catalog *backend.Catalog, host install.Host, env map[string]string) {
	if !slices.ContainsFunc(catalog.Scripts, func(s backend.Script) bool { return len(s.Grants.Net) > 0 }) {
		return
	}
	var lacking []string
	for _, upper := range []string{"HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR"} {
		spellings := []string{upper, strings.ToLower(upper)}
		inEntry := slices.ContainsFunc(spellings, func(name string) bool { _, set := env[name]; return set })
		if i := slices.IndexFunc(spellings, func(name string) bool { return os.Getenv(name) != "" }); i >= 0 && !inEntry && !host.PassesOn(upper) {
			lacking = append(lacking, spellings[i])
		}
	}
	if lacking != nil {
		a.say("this shell has network settings that %s may not pass on; if the server needs them, add --env %s", host.Title, strings.Join(lacking, " --env "))
	}
}
