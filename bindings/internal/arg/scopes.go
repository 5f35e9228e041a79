package arg

import (
	"fmt"
	"slices"

	"github.com/mcpscript/mcpscript/internal/backend"
)

// CheckScopes checks the option scopes.
func CheckScopes(scopes []string) error {
	if i := slices.IndexFunc(scopes, func(scope string) bool { return !backend.IsScope(scope) }); i >= 0 {
		return fmt.Errorf("scopes: %q is not a scope\ngive each as a string of its own, in ASCII, with no space, quote or backslash", scopes[i])
	}
	return nil
}
