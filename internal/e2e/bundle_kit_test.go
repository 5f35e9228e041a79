package e2e

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// A project is an author's folder, beside the home of a colleague who installs its bundles.
type project struct {
	t              *testing.T
	program        string
	top, dir, home string
}

func newProject(t *testing.T, files map[string]string) *project {
	top := t.TempDir()
	p := &project{t: t, program: testkit.Binary(t), top: top, dir: filepath.Join(top, "project"), home: t.TempDir()}
	p.write(files)
	return p
}

func (p *project) write(files map[string]string) {
	for name, text := range files {
		path := filepath.Join(p.dir, name)
		testkit.Must(p.t, os.MkdirAll(filepath.Dir(path), 0o755))
		testkit.Must(p.t, os.WriteFile(path, []byte(text), 0o644))
	}
}

// standIn writes a file that passes for a runtime, and is quick to compress.
func (p *project) standIn(system, processor string) string {
	path := filepath.Join(p.top, system+"-"+processor)
	text := fmt.Sprintf("#!/bin/sh\nexec '%s' \"$@\"\nserve-bundle\npath\t%scmd/mcpscript\nbuild\tGOARCH=%s\nbuild\tGOOS=%s\n", p.program, module, processor, system)
	testkit.Must(p.t, os.WriteFile(path, []byte(text), 0o755))
	return path
}

func (p *project) run(succeeds bool, args ...string) string {
	p.t.Helper()
	cmd := exec.Command(p.program, args...)
	cmd.Dir = p.dir
	out, err := cmd.CombinedOutput()
	if (err == nil) != succeeds {
		p.t.Fatalf("%q: %v\n%s", args, err, out)
	}
	return filepath.ToSlash(string(out))
}

// bundle writes out.mcpb with a stand-in for this platform's runtime.
func (p *project) bundle(succeeds bool, args ...string) string {
	p.t.Helper()
	return p.run(succeeds, append([]string{"bundle", "--out", "out.mcpb", "--runtime", p.standIn(runtime.GOOS, runtime.GOARCH)}, args...)...)
}

// install replaces the host's folder with out.mcpb, and keeps no file's mode, as some hosts do.
func (p *project) install() (folder string) {
	folder = filepath.Join(p.home, "My Extensions", "it")
	testkit.Must(p.t, os.RemoveAll(folder))
	archive, err := zip.OpenReader(filepath.Join(p.dir, "out.mcpb"))
	testkit.Must(p.t, err)
	defer func() { _ = archive.Close() }()
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		testkit.Must(p.t, err)
		path := filepath.Join(folder, file.Name)
		testkit.Must(p.t, os.MkdirAll(filepath.Dir(path), 0o700))
		testkit.Must(p.t, os.WriteFile(path, content, 0o600))
	}
	return folder
}

type bundleLaunch struct {
	Command   string
	Args      []string
	Env       map[string]string
	Overrides map[string]bundleLaunch `json:"platform_overrides"`
}

// command is what the manifest in folder says to run. A field with no answer keeps its placeholder.
func (p *project) command(folder string, answers map[string]string) *exec.Cmd {
	var manifest struct {
		Server struct {
			Launch bundleLaunch `json:"mcp_config"`
		}
	}
	testkit.Must(p.t, json.Unmarshal([]byte(testkit.ReadFile(p.t, filepath.Join(folder, "manifest.json"))), &manifest))
	launch := manifest.Server.Launch
	if override, ok := launch.Overrides[strings.Replace(runtime.GOOS, "windows", "win32", 1)]; ok {
		launch = override
	}
	pairs := []string{"${__dirname}", folder}
	for name, answer := range answers {
		pairs = append(pairs, "${user_config."+name+"}", answer)
	}
	fill := strings.NewReplacer(pairs...).Replace
	cmd := exec.Command(fill(launch.Command))
	for _, arg := range launch.Args {
		cmd.Args = append(cmd.Args, fill(arg))
	}
	cmd.Dir, cmd.Env = p.t.TempDir(), p.colleaguesEnv()
	for name, value := range launch.Env {
		cmd.Env = append(cmd.Env, name+"="+fill(value))
	}
	return cmd
}

func (p *project) colleaguesEnv() []string {
	return append(os.Environ(), "HOME="+p.home, "APPDATA="+p.home, "XDG_CONFIG_HOME=")
}

// serve installs a bundle that has a stand-in, and serves it.
func (p *project) serve() *testkit.Session {
	cmd := p.command(p.install(), nil)
	if runtime.GOOS == "windows" { // where a stand-in cannot run
		cmd.Path, cmd.Err = p.program, nil
	}
	s := testkit.Start(p.t, cmd)
	p.t.Cleanup(s.Stop)
	return s
}

func wantToolText(t *testing.T, got testkit.Result, want string) {
	t.Helper()
	if got.IsError || got.Text != want {
		t.Errorf("got %s, want %s", got.JSON, want)
	}
}
