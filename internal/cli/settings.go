package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/console"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/sys/samepath"
	"github.com/mcpscript/mcpscript/internal/text/envfile"
	"github.com/mcpscript/mcpscript/internal/text/secret"
)

// envFileFlag reads its file at once, so that every worker gets the same values.
type envFileFlag struct {
	path      string // absolute, for the command line of another mcpscript
	variables *map[string]string
}

func (f *envFileFlag) String() string { return f.path }
func (f *envFileFlag) Type() string   { return "file" }

func (f *envFileFlag) Set(path string) (err error) {
	if f.path != "" {
		return errors.New("give only one")
	}
	path = expandHome(path)
	if f.path, err = samepath.Abs(path); err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, limits.EnvFileBytes+1))
	if err != nil {
		return err
	}
	if len(data) > limits.EnvFileBytes {
		return fmt.Errorf("it is larger than the limit of %d MiB", limits.EnvFileBytes>>20)
	}
	if *f.variables, err = envfile.Parse(data); err != nil {
		return err
	}
	// The server has variables of its own, such as MCPSCRIPT_TOKEN.
	for name, text := range *f.variables {
		if os.Getenv(name) == "" {
			err = errors.Join(err, os.Setenv(name, text))
		}
	}
	return err
}

func printSettings(settings []backend.Setting, look console.Style) {
	if len(settings) == 0 {
		return
	}
	fmt.Println(look.Bold("settings:"))
	for _, s := range settings {
		state := "not set"
		switch {
		case s.Set:
			state = "set"
		case s.Default != "":
			state = fmt.Sprintf("by default %q", s.Default)
		case !s.Required:
			state = "optional"
		}
		if s.Secret {
			state = "secret, " + state
		} else if s.Folder {
			state = "folder, " + state
		}
		fmt.Println(console.Printable(strings.TrimRight(fmt.Sprintf("  %s (%s) %s", s.Name, state, s.Description), " ")))
	}
}

// secretsOf returns the values that the secret settings have in this process.
func secretsOf(settings []backend.Setting) *secret.Set {
	secrets := &secret.Set{}
	addSecrets(secrets, settings, os.Getenv)
	return secrets
}

func addSecrets(secrets *secret.Set, settings []backend.Setting, valueOf func(name string) string) {
	for _, s := range settings {
		if s.Secret {
			secrets.Add(s.Name, valueOf(s.Name))
		}
	}
}

type traceFunc = func(incoming bool, message []byte)

// maskTrace keeps out of the trace a secret that a client sends, and the
// server may quote back. What the scripts send is masked already.
func maskTrace(scripts backend.Backend, newSession func() traceFunc) func() traceFunc {
	var mu sync.Mutex
	var catalog *backend.Catalog
	var secrets *secret.Set
	current := func() *secret.Set {
		mu.Lock()
		defer mu.Unlock()
		if now := scripts.Catalog(); now != catalog {
			catalog, secrets = now, secretsOf(now.Settings)
		}
		return secrets
	}
	return func() traceFunc {
		record := newSession()
		return func(incoming bool, message []byte) { record(incoming, current().MaskJSON(message)) }
	}
}
