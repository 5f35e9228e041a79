package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/envfile"
)

type settingArgs struct {
	Name        string  `arg:"name" doc:"the variable"`
	Description string  `arg:"description,optional" doc:"what to tell the person who is asked for it"`
	Default     *string `arg:"default,optional" doc:"the value when the variable is missing or empty; \"\" makes the setting optional"`
	Secret      bool    `arg:"secret" default:"false" doc:"put [NAME] in its place wherever it would reach the client, stderr or a trace"`
	Folder      bool    `arg:"folder" default:"false" doc:"ask for it as a folder; it still needs a read or write grant"`
}

func settingFunc() *builtin.Func {
	return builtin.Define("setting", "str",
		"Returns an environment variable, or its line in `--env-file`, and grants it. With no value and no default, "+
			"the script still loads and lists its tools, and each call fails and names the setting.", setting).Only(builtin.WhileLoading)
}

func setting(c *builtin.Call, args settingArgs) (value.Value, error) {
	if !envfile.IsName(args.Name) { // it is not quoted, since it may be the value
		return nil, errors.New("name: want a variable's name, of letters, digits and _, such as API_TOKEN")
	}
	if err := c.Script.Grants.Allow(backend.Grants{Env: []string{args.Name}}); err != nil {
		return nil, err
	}
	if given, testing := os.LookupEnv(backend.TestSettingsVariable); testing && !slices.Contains(strings.Split(given, ","), args.Name) {
		_ = os.Unsetenv(args.Name) // for env.get and programs too; the name is valid
	}
	declared := registry.Of(c.Script)
	text, _, refusal := c.Script.Grants.LookupEnv(args.Name)
	s := backend.Setting{
		Name: args.Name, Description: args.Description, Required: args.Default == nil,
		Secret: args.Secret, Folder: args.Folder, Set: text != "",
	}
	switch {
	case text == "" && s.Required:
		declared.Lacking = append(declared.Lacking, lack(s, refusal))
		c.Script.LacksSetting = true
	case refusal != nil && os.Getenv(s.Name) != "":
		declared.Warnings = append(declared.Warnings,
			fmt.Sprintf("%s: the setting %s has its default, since --sandbox hides the variable; pass --allow-env %[2]s", c.Script.Path, s.Name))
	}
	if !s.Required {
		if text = cmp.Or(text, *args.Default); !s.Secret {
			s.Default = *args.Default
		}
		s.HasSecretDefault = s.Secret && *args.Default != ""
	}
	if s.Secret && text != "" && !c.Script.Secrets.Add(s.Name, text) {
		declared.Warnings = append(declared.Warnings,
			fmt.Sprintf("%s: the secret %s is shorter than %d bytes, so it is not masked", c.Script.Path, s.Name, limits.ShortestSecretBytes))
	}
	declared.Settings = append(declared.Settings, s)
	return value.String(text), nil
}

// lack says that a setting has no value, and how to give it one.
func lack(s backend.Setting, refusal error) error {
	name, wayOut := s.Name, "set that variable in the host's config, or in a file for --env-file, and restart the server"
	if s.Description != "" {
		name += " (" + s.Description + ")"
	}
	if refusal != nil {
		wayOut = "--sandbox hides it: pass --allow-env " + s.Name
	} else if _, testing := os.LookupEnv(backend.TestSettingsVariable); testing {
		wayOut = "a test does not inherit settings: give it in the env of test.serve"
	}
	return fmt.Errorf("the setting %s has no value\n%s", name, wayOut)
}
