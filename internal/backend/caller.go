package backend

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A Sender is what a transport knows of where a request came from. It is the zero
// value on stdio.
type Sender struct {
	Caller *Caller // nil where callers are not identified
	// Headers is a JSON object of the HTTP headers, without those that hold credentials.
	Headers []byte
}

// A Caller is who sent a request. It never changes. A nil Caller is anybody, and
// has every scope.
type Caller struct {
	ID     string          `json:"id"`
	Scopes []string        `json:"scopes"`
	Claims json.RawMessage `json:"claims,omitempty"` // an object
	// Issuer is the OAuth provider that vouches for ID, if any.
	Issuer string `json:"-"`
}

// Key identifies the owner of a session, a requestState or a task. An OAuth user and a
// token file's caller have different keys, even with the same name.
func (c *Caller) Key() string {
	if c == nil {
		return ""
	}
	return c.Issuer + " " + c.ID
}

// Has reports whether c has all of scopes.
func (c *Caller) Has(scopes []string) bool {
	return c == nil || !slices.ContainsFunc(scopes, func(scope string) bool { return !slices.Contains(c.Scopes, scope) })
}

// IsScope reports whether text can be an OAuth scope: visible ASCII, with no
// quote or backslash.
func IsScope(text string) bool {
	return text != "" && !slices.ContainsFunc([]byte(text), func(b byte) bool { return b <= ' ' || b > '~' || b == '"' || b == '\\' })
}

// LacksScopes returns the Failure of a caller who lacks some of the scopes that a
// tool, resource or prompt needs.
func LacksScopes(noun, name string, caller *Caller, needed []string) *Failure {
	missing := slices.DeleteFunc(slices.Clone(needed), func(scope string) bool { return slices.Contains(caller.Scopes, scope) })
	return &Failure{Kind: Forbidden, Scopes: needed, Message: fmt.Sprintf(
		"the %s %.200q needs scopes that %.200q does not have: %s\nsign in again to ask for them, or ask whoever runs the server",
		noun, name, caller.ID, strings.Join(missing, ", "))}
}
