package elsewhere

import (
	"encoding/json"
	"errors"
	"fmt"
	nethttp "net/http"
	"net/url"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/exec"
	"github.com/mcpscript/mcpscript/bindings/internal/http"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/script/openapi"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type connectArgs struct {
	Target value.Value `arg:"argv_or_url" type:"list[str] | str | http.Client" doc:"a program and its arguments, under a run grant; or a URL, or an http.client of one, under a net grant"`
	Env    value.Dict  `arg:"env,optional" type:"dict[str, str]" doc:"more variables for the program"`
	Auth   value.Value `arg:"auth,optional" type:"http.Auth" doc:"for the URL: from http.bearer, http.basic or http.oauth"`
}

func connectFunc(upstreamType *builtin.Type) *builtin.Func {
	return builtin.Define("connect", upstreamType.Name,
		"A client of another MCP server, in any revision. The server starts at first use, and again after it has died or hung. "+
			"One that is connected during a call ends with that call.",
		func(c *builtin.Call, args connectArgs) (value.Value, error) {
			u := newUpstream(c.Script)
			var err error
			if _, isClient := args.Target.(*builtin.Object); isClient || args.Target.Kind() == value.KindString {
				err = u.useURL(args)
			} else {
				err = u.useProgram(args, c.Loading())
			}
			if err != nil {
				return nil, err
			}
			if !c.Loading() {
				c.Defer(u.close)
			}
			return upstreamType.New(u), nil
		})
}

func (u *upstream) useURL(args connectArgs) (err error) {
	var web *http.Client
	switch address, notText := builtin.AsString(args.Target); {
	case args.Env != nil:
		return errors.New("env is for a program, and this is a URL\ngive credentials in auth, or headers in an http.client")
	case notText != nil && args.Auth != nil:
		return errors.New("an http.client has its own credentials\nmove auth into it")
	case notText != nil:
		web, err = http.ClientFrom(args.Target)
	case !openapi.IsURL(address):
		return errors.New("argv_or_url: want a list or a URL that starts with https:// or http://\nthere is no shell: give the program and each argument as an item of a list")
	default:
		web, err = http.NewClient(u.script, address, args.Auth)
	}
	if err != nil {
		return err
	}
	address, _ := url.Parse(web.BaseURL()) // the client has parsed it
	u.label, u.checkGrant = address.Host, web.CheckGrant
	u.server = client.HTTP(web.BaseURL(), func(req *nethttp.Request) (*nethttp.Response, error) { return web.Do(nil, req) })
	return u.useStandIn(web.BaseURL())
}

func (u *upstream) useProgram(args connectArgs, loading bool) error {
	if args.Auth != nil {
		return errors.New("auth is for a URL, and this is a program\ngive its credentials in env")
	}
	if depth() >= limits.UpstreamDepth {
		return fmt.Errorf("servers start one another more than %d deep\ncheck that the command does not serve this script again", limits.UpstreamDepth)
	}
	argv, command, err := exec.Prepare(u.script.Grants, args.Target, args.Env)
	if err != nil {
		return err
	}
	if loading {
		u.noteFiles(argv[1:])
	}
	// Many servers are started by node, npx or uvx, so it takes another word to tell them apart.
	u.label = filepath.Base(argv[0])
	if i := slices.IndexFunc(argv[1:], func(word string) bool { return !strings.HasPrefix(word, "-") && word != "serve" && word != "run" }); i >= 0 {
		u.label += fmt.Sprintf(" %.40s", filepath.Base(u.script.Secrets.Mask(argv[1+i])))
	}
	u.checkGrant = func() error {
		_, err := u.script.Grants.Program(argv[0])
		if _, refused := errors.AsType[*grant.Refusal](err); refused {
			return err
		}
		return nil // one that is not installed is down, as far as the others go
	}
	u.runProgram(command)
	return u.useStandIn(strings.Join(argv, " "))
}

// noteFiles lets bundle warn of a server's script that would be left behind.
func (u *upstream) noteFiles(words []string) {
	for _, path := range words {
		if !filepath.IsLocal(path) && !strings.HasPrefix(path, "..") {
			continue
		}
		path = filepath.Join(u.script.Dir, path)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			u.script.UpstreamFiles = append(u.script.UpstreamFiles, path)
		}
	}
}

// depthVariable counts the servers above this one, so that one which mounts itself cannot fill the machine.
const depthVariable = "MCPSCRIPT_UPSTREAM_DEPTH"

func depth() int {
	n, _ := strconv.Atoi(os.Getenv(depthVariable)) // 0 when it is not set
	return n
}

func (u *upstream) runProgram(command func() (*osexec.Cmd, error)) {
	u.server = client.Program(func() (*osexec.Cmd, error) {
		cmd, err := command()
		if err == nil {
			cmd.Env = append(cmd.Env, fmt.Sprint(depthVariable, "=", depth()+1))
			cmd.Stderr = &lineWriter{line: u.noteOutput, secrets: u.script.Secrets}
		}
		return cmd, err
	})
}

// useStandIn puts a test's script in the server's place. A test that has any must
// have one for each server, so that a slip in a key cannot reach a real one.
func (u *upstream) useStandIn(target string) error {
	var standIns map[string][]string
	if json.Unmarshal([]byte(os.Getenv(backend.TestUpstreamsVariable)), &standIns) != nil || len(standIns) == 0 {
		return nil
	}
	var argv []string
	longest := -1
	for part, command := range standIns {
		if strings.Contains(target, part) && len(part) > longest {
			argv, longest = command, len(part)
		}
	}
	if len(argv) == 0 {
		return fmt.Errorf("the test has no stand-in for %s\nadd a part of its command or URL to the upstreams of test.serve", u.label)
	}
	u.runProgram(func() (*osexec.Cmd, error) {
		cmd := osexec.Command(argv[0], argv[1:]...)
		cmd.Env = append(os.Environ(), backend.TestUpstreamsVariable+"=")
		return cmd, nil
	})
	return nil
}
