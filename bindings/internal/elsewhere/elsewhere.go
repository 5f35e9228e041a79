// Package elsewhere declares the builtins of the mcp module that serve tools which
// the script did not write: those of an OpenAPI document, and of other servers.
package elsewhere

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/arg"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/openapi"
	"github.com/mcpscript/mcpscript/internal/text/suggest"
)

// Declarations returns what this package adds to the mcp module.
func Declarations() ([]*builtin.Func, []*builtin.Type) {
	reply := replyType()
	upstream := upstreamType(reply)
	return []*builtin.Func{openAPIFunc(), connectFunc(upstream), mountFunc()}, []*builtin.Type{upstream, reply}
}

// choice is the options that mcp.openapi and mcp.mount share.
type choice struct {
	Include []string `arg:"include,optional" doc:"serve only what one of these filters matches; * stands for any text"`
	Exclude []string `arg:"exclude,optional" doc:"leave out what one of these filters matches"`
	Prefix  string   `arg:"prefix,optional" doc:"put before each name as it is, such as \"gh_\""`
	Scopes  []string `arg:"scopes,optional" doc:"what a caller must have to see and use any of them"`
}

func (ch choice) check() error {
	if ch.Include != nil && len(ch.Include) == 0 {
		return errors.New("include: the list is empty, so nothing would be served\nleave it out to serve everything")
	}
	if openapi.Identifier(ch.Prefix, "-") != ch.Prefix || len(ch.Prefix) > 32 {
		return fmt.Errorf("prefix: want at most 32 letters, digits, _ and -, got %.80q", ch.Prefix)
	}
	return arg.CheckScopes(ch.Scopes)
}

// A chooser applies a choice to one item after another.
type chooser struct {
	choice
	used  map[string]bool // the filters that have matched
	names []string
}

func (ch choice) chooser() *chooser { return &chooser{choice: ch, used: map[string]bool{}} }

// takes reports whether an item is served. matches says whether a filter names it.
func (ch *chooser) takes(name string, matches func(filter string) bool) bool {
	ch.names = append(ch.names, name)
	anyOf := func(filters []string) (found bool) {
		for _, filter := range filters {
			if matches(filter) {
				ch.used[filter], found = true, true
			}
		}
		return found
	}
	included, excluded := anyOf(ch.Include), anyOf(ch.Exclude)
	return (included || ch.Include == nil) && !excluded
}

// unused returns an error for the first filter that has matched nothing.
func (ch *chooser) unused(wayOut string) error {
	for i, filter := range slices.Concat(ch.Include, ch.Exclude) {
		option := "include"
		if i >= len(ch.Include) {
			option = "exclude"
		}
		if !ch.used[filter] {
			return fmt.Errorf("%s: %q matches nothing%s\n%s", option, filter, suggest.Hint(filter, ch.names), wayOut)
		}
	}
	return nil
}

// matchPattern reports whether text fits a pattern in which * stands for any text.
func matchPattern(pattern, text string) bool {
	start, rest, wild := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, start)
	if !wild || !ok {
		return ok && text == ""
	}
	parts := strings.Split(rest, "*")
	for _, part := range parts[:len(parts)-1] {
		if _, text, ok = strings.Cut(text, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(text, parts[len(parts)-1])
}
