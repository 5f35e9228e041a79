package auth

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

const tokenLine = "each line is a name, a token and any scopes, with spaces between them, as in: alice 3f9a1c…e07b read write"

// A TokenFile holds named tokens, and is read again when it changes.
type TokenFile struct {
	holders fresh[map[digest]*backend.Caller]
}

// OpenTokens fails on any wrong line. Once the server runs, a wrong line disables only its
// own token, so that a typo elsewhere in the file cannot keep a removed token working.
func OpenTokens(path string, warn Warn) (*TokenFile, error) {
	contents, err := readFiles([]string{path})
	if err != nil {
		return nil, fmt.Errorf("%w\nname a file in which %s", err, tokenLine)
	}
	holders, faults := parseTokens(path, contents[0], warn)
	if len(holders) == 0 && faults == nil {
		faults = []error{fmt.Errorf("%s has no tokens, so nobody could call", path)}
	}
	if faults != nil {
		return nil, fmt.Errorf("%w\n%s", errors.Join(faults...), tokenLine)
	}
	remake := func(contents [][]byte, err error, _ map[digest]*backend.Caller) map[digest]*backend.Caller {
		if err != nil {
			warn("warning: %v; its tokens are refused until it can be read", err)
			return nil
		}
		holders, faults := parseTokens(path, contents[0], warn)
		for _, fault := range faults {
			warn("warning: %v; that token is refused", fault)
		}
		warn("read %s again: tokens in use: %d", path, len(holders))
		return holders
	}
	return &TokenFile{fresh[map[digest]*backend.Caller]{
		paths: []string{path}, patience: limits.CallerFileSave, remake: remake, contents: contents, value: holders,
	}}, nil
}

func (f *TokenFile) holderOf(token digest) *backend.Caller {
	if caller := f.holders.get(limits.CallerFileAge)[token]; caller != nil {
		return caller
	}
	return f.holders.get(limits.CallerFileAge / 10)[token] // it may be new
}

// parseTokens quotes nothing of a line, since any word in it may be a token.
func parseTokens(path string, data []byte, warn Warn) (holders map[digest]*backend.Caller, faults []error) {
	holders, lineOf := map[digest]*backend.Caller{}, map[digest]int{}
	var lines [][]string
	for line := range strings.SplitSeq(textfile.WithLF(textfile.Decode(data)), "\n") {
		words := strings.Fields(line)
		if comment := slices.IndexFunc(words, func(word string) bool { return word[0] == '#' }); comment >= 0 {
			words = words[:comment]
		}
		lines = append(lines, words)
	}
	hasRealTokens := slices.ContainsFunc(lines, func(words []string) bool { return len(words) > 1 && slices.ContainsFunc(words[1:], looksRandom) })
	for i, words := range lines {
		if len(words) == 0 {
			continue
		}
		if fault := checkWords(words, hasRealTokens); fault != "" {
			faults = append(faults, fmt.Errorf("%s:%d: %s", path, i+1, fault))
			continue
		}
		token := digestOf(words[1])
		if first := lineOf[token]; first != 0 {
			faults = append(faults, fmt.Errorf("%s:%d: line %d has the same token, so it would not say who calls", path, i+1, first))
			delete(holders, token)
			continue
		}
		if len(words[1]) < guessable {
			warn("warning: %s:%d: a token of under %d characters can be guessed; make one with: openssl rand -hex 24", path, i+1, guessable)
		}
		holders[token], lineOf[token] = &backend.Caller{ID: words[0], Scopes: words[2:]}, i+1
	}
	return holders, faults
}

// guessable is the length under which a token is.
const guessable = 16

// looksRandom tells a generated token from a name or a scope.
func looksRandom(word string) bool {
	const shortest = 24
	return len(word) >= shortest && strings.ContainsFunc(word, unicode.IsDigit) && !strings.Contains(word, ":")
}

func checkWords(words []string, hasRealTokens bool) (fault string) {
	switch {
	case len(words) < 2:
		return "the line has one word, and needs a name and a token"
	case !isName(words[0]):
		return "the name is not text in UTF-8"
	case strings.HasSuffix(words[0], ":") || words[1] == "=" || words[1] == ":" || words[1] == "-":
		return "only spaces go between the name and the token"
	case strings.EqualFold(words[1], "token"), hasRealTokens && len(words[1]) < guessable && !strings.ContainsFunc(words[1], unicode.IsDigit):
		return "the second word would be a token that anybody can guess: put # before a heading, and no space in a name"
	case !backend.IsScope(words[1]):
		return "the token has a quote, a backslash or a character that is not ASCII"
	case slices.ContainsFunc(words[2:], func(scope string) bool { return !backend.IsScope(scope) || strings.Contains(scope, ",") }):
		return "a scope has a comma, a quote, a backslash or a character that is not ASCII"
	}
	return ""
}
