// Package exec holds the module exec.
package exec

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/bindings/internal/arg"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Module returns the module exec.
func Module() *builtin.Module {
	resultType, processType := resultType(), processType()
	return &builtin.Module{
		Name: "exec",
		Doc: "Other programs. Each needs a `run` grant, and then has the user's full rights: grants do not limit it. " +
			"Put `--` before text from a model, so that it cannot become an option.",
		Funcs: append([]*builtin.Func{
			builtin.Define("run", resultType.Name,
				"Runs a program and waits for it. There is no shell, so each item of `argv` is one argument, exactly as it is. "+
					"An exit code other than 0 is a result, not an error. The program gets `PATH`, `HOME`, the locale and the granted variables. "+
					"When it ends, times out or is cancelled, all that it started ends too.",
				func(c *builtin.Call, args runArgs) (value.Value, error) {
					r, err := run(c, args)
					if err != nil {
						return nil, err
					}
					return resultType.New(r), nil
				}),
		}, processFuncs(processType)...),
		Types: []*builtin.Type{resultType, processType},
	}
}

type result struct {
	code           int
	stdout, stderr string
}

func resultType() *builtin.Type {
	exact := builtin.Attribute("bytes", "bytes", "stdout exactly as it was written", func(r result) value.Value { return value.Bytes(r.stdout) })
	exact.Hidden = true
	return &builtin.Type{
		Name: "exec.Result",
		Doc:  "How a program ended. Output in UTF-16 or Windows-1252 is converted; on Windows, in the system's code pages.",
		Attrs: []builtin.Attr{
			builtin.Attribute("code", "int", "the exit code, or minus the signal that ended it", func(r result) value.Value { return value.Int(r.code) }),
			builtin.Attribute("stdout", "str", "its output", func(r result) value.Value { return asText(r.stdout) }),
			builtin.Attribute("stderr", "str", "its error output", func(r result) value.Value { return asText(r.stderr) }),
			exact,
		},
	}
}

// asText leaves UTF-8 and binary output as they are.
func asText(output string) value.String {
	isUTF16 := strings.HasPrefix(output, "\xff\xfe")
	if !isUTF16 && (utf8.ValidString(output) || strings.Contains(output, "\x00")) {
		return value.String(output)
	}
	return value.String(decodeLegacy(output))
}

type runArgs struct {
	Argv    value.Value      `arg:"argv" type:"list[str]" doc:"the program and its arguments"`
	Input   *builtin.Data    `arg:"input,optional" doc:"its stdin, which is otherwise empty"`
	Cwd     string           `arg:"cwd" default:"\".\"" doc:"the folder to run in; by default the script's"`
	Env     value.Dict       `arg:"env,optional" type:"dict[str, str]" doc:"more variables for it"`
	Timeout *float64         `arg:"timeout,optional" doc:"seconds after which it is ended, with an error; the call's own timeout always applies"`
	OnLine  builtin.Function `arg:"on_line,optional" doc:"called with each line of stdout and stderr as it is written. The output may then have any size: a stream that passes the limit is empty in the result"`
}

func run(c *builtin.Call, args runArgs) (r result, err error) {
	argv, err := toArgv(args.Argv)
	if err != nil {
		return r, err
	}
	env, err := environment(c.Script.Grants, args.Env)
	if err != nil {
		return r, err
	}
	ctx, cancel, err := arg.WithTimeout(c, args.Timeout)
	if err != nil {
		return r, err
	}
	defer cancel()
	var onLine func(string) error
	if args.OnLine != nil {
		onLine = func(line string) error {
			return c.Work(func() error {
				_, err := args.OnLine.Call(c, asText(line))
				return err
			})
		}
	}
	err = c.Wait(func() error {
		cmd, err := command(c.Script.Grants, argv, args.Cwd, env)
		if err != nil {
			return err
		}
		r, err = supervise(ctx, cmd, args.Input, onLine)
		return err
	})
	return r, err
}

func toArgv(given value.Value) ([]string, error) {
	if given.Kind() == value.KindString {
		return nil, errors.New("argv: want a list, got a string\nthere is no shell: give the program and each argument as an item of a list")
	}
	items, err := builtin.AsList(given)
	if err == nil && len(items) == 0 {
		err = errors.New("the list is empty; its first item is the program")
	}
	argv := make([]string, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		if argv[i], err = arg.Text(items[i]); err != nil {
			err = fmt.Errorf("each item: %w", err)
		} else if strings.Contains(argv[i], "\x00") {
			err = errors.New("an argument cannot hold a NUL character")
		}
	}
	if err != nil {
		return nil, fmt.Errorf("argv: %w", err)
	}
	return argv, nil
}

func command(grants *grant.Set, argv []string, cwd string, env []string) (*exec.Cmd, error) {
	program, err := grants.Program(argv[0])
	if err != nil {
		return nil, err
	}
	dir, err := grants.Abs(cwd)
	if err != nil {
		return nil, fmt.Errorf("cwd: %w", err)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("cwd: %s is not a folder", cwd)
	}
	if filepath.Base(argv[0]) != argv[0] {
		argv[0] = program // a program that looks for itself would look in cwd
	}
	cmd := &exec.Cmd{Path: program, Args: argv, Dir: dir, Env: env}
	return cmd, adapt(cmd)
}

// environment is what most programs need to work, then what is granted, then extra.
func environment(grants *grant.Set, extra value.Dict) ([]string, error) {
	basics := []string{"PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR"}
	env := []string{} // nil would inherit everything
	for _, name := range append(basics, systemVariables()...) {
		if text, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+text)
		}
	}
	env = append(env, grants.Environ()...)
	for _, variable := range extra {
		if variable.Value.Kind() == value.KindNull {
			continue
		}
		text, err := arg.Text(variable.Value)
		if variable.Key == "" || strings.Contains(variable.Key, "=") || strings.Contains(variable.Key+text, "\x00") {
			err = errors.New("a name cannot be empty or hold =, and neither it nor its value can hold NUL")
		}
		if err != nil {
			return nil, value.AtKey(value.AtKey(err, variable.Key), "env")
		}
		env = append(env, variable.Key+"="+text)
	}
	return env, nil
}
