package grant

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

func isBareName(program string) bool { return filepath.Base(program) == program }

// programKey is a bare name as it is, and a path made absolute.
func (s *Set) programKey(program string) (string, error) {
	if isBareName(program) {
		return program, nil
	}
	abs, err := s.Abs(program)
	return filepath.Clean(abs), err
}

func (s *Set) addProgram(program string) error {
	if isBareName(program) && program != "*" && strings.ContainsAny(program, " ,*") {
		return fmt.Errorf("%q is not a program's name\ngive each program by itself, without arguments", program)
	}
	key, err := s.programKey(program)
	if err == nil {
		s.programs = append(s.programs, key)
	}
	return err
}

// Program checks that the script may run a program, and returns its absolute
// path. A bare name is looked up in the server's PATH, which a script cannot change.
func (s *Set) Program(name string) (string, error) {
	key, err := s.programKey(name)
	if err != nil {
		return "", err
	}
	if !slices.Contains(s.programs, key) && !slices.Contains(s.programs, "*") {
		return "", s.refuse("running "+shown(name)+" is not allowed", "run", name, key)
	}
	path, err := lookUp(key)
	switch {
	case err == nil:
		return path, nil
	case isBareName(name):
		return "", fmt.Errorf("%s was not found in PATH=%s\n"+
			"install it, give its full path, or set PATH in the host's config: hosts often start servers with a short one",
			shown(name), os.Getenv("PATH"))
	}
	return "", fileError(name, errors.Unwrap(err))
}

// lookUp is exec.LookPath without the working directory, where Windows looks first.
func lookUp(program string) (string, error) {
	if !isBareName(program) {
		return exec.LookPath(program)
	}
	for _, folder := range searchPath() {
		if path, err := exec.LookPath(filepath.Join(folder, program)); err == nil {
			return path, nil
		}
	}
	return "", exec.ErrNotFound
}

// searchPath returns the folders of PATH that do not depend on the working directory.
func searchPath() []string {
	return slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(folder string) bool { return !filepath.IsAbs(folder) })
}
