package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/console"
	"github.com/mcpscript/mcpscript/internal/cli/install"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
)

// A settingsForm asks for the settings that a host's entry would lack.
type settingsForm struct {
	console.Prompter
	server *install.Server
	known  map[string]string // the entry's variables
	inFile map[string]string
	asked  []string
}

// loadWithSettings loads the scripts, asks for their settings if a person is
// there to answer, and loads them again with the answers. It adds those to the
// server's variables and to env.
func (a *app) loadWithSettings(ctx context.Context, flags *scriptFlags, paths []string, server *install.Server, env map[string]string) (*backend.Catalog, error) {
	form := &settingsForm{Prompter: console.Prompter{In: bufio.NewReader(os.Stdin), Out: os.Stderr}, server: server, known: env, inFile: flags.config.Env}
	for {
		for name, value := range env {
			if err := os.Setenv(name, value); err != nil {
				return nil, fmt.Errorf("the variable %q: %w", name, err)
			}
		}
		var settings []backend.Setting
		catalog, loadErr := a.loadCatalog(ctx, flags, paths)
		if failed, ok := errors.AsType[*backend.LoadError](loadErr); ok {
			settings = failed.Settings
		} else if loadErr == nil {
			settings = catalog.Settings
		}
		if !console.IsTerminal(os.Stdin) || !console.IsTerminal(os.Stderr) {
			return catalog, loadErr
		}
		if answered, err := form.fill(ctx, settings); err != nil {
			return nil, err
		} else if !answered {
			return catalog, loadErr
		}
	}
}

var errNoAnswer = errors.New("a setting was not answered; Enter skips one")

// fill reports whether any setting got a value.
func (f *settingsForm) fill(ctx context.Context, settings []backend.Setting) (answered bool, err error) {
	for _, s := range settings {
		if f.known[s.Name] != "" || f.inFile[s.Name] != "" || slices.Contains(f.asked, s.Name) {
			continue
		}
		f.asked = append(f.asked, s.Name)
		text, err := f.ask(ctx, s)
		if err != nil {
			return false, err
		}
		if text != "" {
			f.server.Env[s.Name], f.known[s.Name], answered = text, text, true
		}
	}
	return answered, nil
}

func (f *settingsForm) ask(ctx context.Context, s backend.Setting) (string, error) {
	inShell, onEnter := os.Getenv(s.Name), "skips it"
	if inShell != "" {
		onEnter = "takes this shell's"
	} else if s.Default != "" {
		onEnter = "keeps " + s.Default
	}
	read := f.Line
	if s.Secret {
		read = f.Secret
	}
	text, ok := read(ctx, fmt.Sprintf("%s (%s): ", s.Name, strings.TrimPrefix(s.Description+"; Enter "+onEnter, "; ")))
	if !ok {
		return "", errNoAnswer
	}
	if text = strings.TrimSpace(text); text == "" {
		text = inShell
	}
	if s.Folder && text != "" && !strings.HasPrefix(text, "~") { // the host has another working directory
		return samepath.Abs(strings.Trim(text, `"'`))
	}
	return text, nil
}
