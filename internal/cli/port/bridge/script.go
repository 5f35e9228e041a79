package bridge

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const (
	programVariable = "MCPSCRIPT"
	moduleVariable  = "MCPSCRIPT_MODULE"
	testDirVariable = "MCPSCRIPT_TEST_DIR" // set by `mcpscript test`
)

// A Script says how to serve the script that is being ported. In Paths and
// Flags, a word that starts with ./ or ../ is a path from the module's folder.
type Script struct {
	Paths []string
	Flags []string // of `mcpscript serve`
	Args  []string // for a server that is started with none
}

// Args returns what the script calls mcp.args: the words on the command line,
// or else those that the script was ported with.
func (s *Server) Args() []string {
	// A test's script has only the words that the test gives it.
	if len(os.Args) > 1 || os.Getenv(testDirVariable) != "" {
		return os.Args[1:]
	}
	return s.Script.Args
}

// Command returns `mcpscript VERB FLAGS PATHS`, for any working directory.
func (s Script) Command(verb string, flags ...string) (*exec.Cmd, error) {
	program, err := exec.LookPath(cmp.Or(os.Getenv(programVariable), "mcpscript"))
	if err != nil {
		return nil, fmt.Errorf("cannot find mcpscript: put it on PATH, or set %s to its path (%w)", programVariable, err)
	}
	module, err := s.findModule()
	if err != nil {
		return nil, err
	}
	return exec.Command(program, slices.Concat([]string{verb}, flags, anchor(module, s.Flags), anchor(module, s.Paths))...), nil
}

func (s *Server) serveCommand() (*exec.Cmd, error) {
	flags := []string{"--no-watch"}
	if dir := os.Getenv(testDirVariable); dir != "" {
		flags = append(flags, "--allow-write", dir)
	}
	cmd, err := s.Script.Command("serve", flags...)
	if err != nil {
		return nil, err
	}
	cmd.Args = slices.Concat(cmd.Args, []string{"--"}, s.Args())
	return cmd, nil
}

// findModule returns the first likely folder from which Paths lead somewhere.
func (s Script) findModule() (string, error) {
	missing := func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	}
	folders := likelyFolders()
	for _, folder := range folders {
		if !slices.ContainsFunc(anchor(folder, s.Paths), missing) {
			return folder, nil
		}
	}
	return "", fmt.Errorf("cannot find %s from %s: set %s to the Go module's folder",
		strings.Join(s.Paths, ", "), strings.Join(folders, " or "), moduleVariable)
}

func likelyFolders() (folders []string) {
	if folder := os.Getenv(moduleVariable); folder != "" {
		return []string{folder}
	}
	// -trimpath leaves no trace of where the module was built.
	if _, source, _, _ := runtime.Caller(0); filepath.IsAbs(source) {
		folders = append(folders, filepath.Join(source, "..", "..", ".."))
	}
	if self, err := os.Executable(); err == nil {
		folders = append(folders, filepath.Dir(self))
	}
	return slices.Compact(folders)
}

func anchor(folder string, words []string) []string {
	// ".." starts from where the folder really is, not from a link to it.
	if real, err := filepath.EvalSymlinks(folder); err == nil {
		folder = real
	}
	words = slices.Clone(words)
	for i, word := range words {
		if strings.HasPrefix(word, "./") || strings.HasPrefix(word, "../") {
			words[i] = filepath.Join(folder, word)
		}
	}
	return words
}
