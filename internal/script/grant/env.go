package grant

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

func checkVariablePattern(pattern string) error {
	if name, _, hasValue := strings.Cut(pattern, "="); hasValue {
		return fmt.Errorf("%s=… has a value\ngrant the name alone, and set the value in the host's config", shown(name))
	}
	if strings.ContainsAny(strings.TrimSuffix(pattern, "*"), "*, \x00") {
		return fmt.Errorf("%q is not a variable's name\ngive each one by itself, as NAME or PREFIX_*", pattern)
	}
	return nil
}

// LookupEnv is os.LookupEnv within the grants.
func (s *Set) LookupEnv(name string) (text string, found bool, err error) {
	if !s.allowsVariable(name) {
		return "", false, s.refuse("the variable "+shown(name)+" is not allowed", "env", name, name)
	}
	text, found = os.LookupEnv(name)
	return text, found, nil
}

// Environ returns the granted variables, as NAME=value.
func (s *Set) Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !s.allowsVariable(name)
	})
}

func (s *Set) allowsVariable(name string) bool {
	return slices.ContainsFunc(s.listed.Env, func(pattern string) bool { return CoversVariable(pattern, name) })
}

// CoversVariable reports whether an env grant covers a name. It keeps wildcards
// away from the server's own keys and tokens.
func CoversVariable(pattern, name string) bool {
	if onWindows {
		pattern, name = strings.ToUpper(pattern), strings.ToUpper(name)
	}
	prefix, wildcard := strings.CutSuffix(pattern, "*")
	return name == pattern || wildcard && strings.HasPrefix(name, prefix) && !strings.HasPrefix(name, "MCPSCRIPT_")
}
