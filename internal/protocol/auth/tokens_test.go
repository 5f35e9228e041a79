package auth

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestATokenFileReadsAsPeopleSaveIt(t *testing.T) {
	const clean = "# the team\n\nada\tfirst-secret  read write # lead\n  zoë second#secret\n"
	wide := "\xff\xfe"
	for _, r := range clean {
		wide += string([]byte{byte(r), 0})
	}
	for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), wide, strings.ReplaceAll(clean, "ë", "\xeb")} {
		tokens, err := OpenTokens(testkit.WriteFile(t, "team.txt", text), t.Logf)
		testkit.Must(t, err)
		g := &Guard{Tokens: tokens, Shared: "old"}
		got := strings.Join([]string{verdict(g, "first-secret"), verdict(g, "second#secret"), verdict(g, "old"), verdict(g, "ada")[:3]}, "; ")
		if got != "ada [read write]; zoë []; MCPSCRIPT_TOKEN []; 401" {
			t.Errorf("%q: %s", text, got)
		}
	}
}

func TestAWrongTokenFileNamesTheLineAndNoToken(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "has no tokens",
		"ada s3cret\ns3cret2":           ":2: the line has one word",
		"ada,s3cret,read":               ":1: the line has one word",
		"Name Token Scopes\nada s3cret": ":1: the second word",
		"Team tokens\nada s3cret0123456789abcdef012345": ":1: the second word",
		"Ada Lovelace s3cret0123456789abcdef012345":     ":1: the second word",
		"ada = s3cret":               ":1: only spaces",
		"ada: s3cret":                ":1: only spaces",
		"ada \"s3cret\"":             ":1: the token has a quote",
		"ada s3cret read,write":      ":1: a scope has a comma",
		"ada s3cret\n\ngrace s3cret": ":3: line 1 has the same token",
		strings.Repeat("#", 1<<20+1): "limit of 1 MiB",
	} {
		_, err := OpenTokens(testkit.WriteFile(t, "team.txt", text), t.Logf)
		if got := fmt.Sprint(err); !strings.Contains(got, want) || strings.Contains(got, "s3cret") {
			t.Errorf("%.40q: got %s, want %s", text, got, want)
		}
	}
}

func TestATokenFileIsReadAgain(t *testing.T) {
	path, log := testkit.WriteFile(t, "team.txt", "ada one\ngrace two\n"), &testkit.LockedBuffer{}
	tokens, err := OpenTokens(path, warnTo(log))
	testkit.Must(t, err)
	g := &Guard{Tokens: tokens}
	await := func(token, want string) {
		t.Helper()
		testkit.Eventually(t, token+" to be "+want, func() bool { return strings.HasPrefix(verdict(g, token), want) })
	}
	testkit.Must(t, os.WriteFile(path, []byte("slip\ngrace two admin\n"), 0o600))
	await("one", "401")
	await("two", "grace [admin]")
	testkit.Must(t, os.Remove(path))
	await("two", "401")
	testkit.Must(t, os.WriteFile(path, []byte("ada three\n"), 0o600))
	await("three", "ada []")
	testkit.Contains(t, log.String(), "team.txt:1: the line has one word", "refused until it can be read", "can be guessed")
}

func TestOnlyTheProxyNamesACaller(t *testing.T) {
	// A request from httptest does not come from loopback.
	testkit.Contains(t, verdict(&Guard{Header: "x-user"}, "", "X-User", "ada"), "403 only a proxy on loopback")
	g := &Guard{Header: "x-user", Shared: "proxy"}
	testkit.Contains(t, verdict(g, "proxy", "X-User", "ada"), "ada []")
	testkit.Contains(t, verdict(g, "guess", "X-User", "ada"), "401 the bearer token is not")
	testkit.Contains(t, verdict(g, "proxy"), "401 the x-user header is missing")
	testkit.Contains(t, verdict(g, "proxy", "X-User", "root", "X-User", "ada"), "401", "must replace it")
}

func TestASaveInProgressRefusesNobody(t *testing.T) {
	for _, begin := range []func(path string) error{os.Remove, func(path string) error { return os.Truncate(path, 0) }} {
		path := testkit.WriteFile(t, "team.txt", "ada one\n")
		tokens, err := OpenTokens(path, t.Logf)
		testkit.Must(t, err)
		tokens.holders.patience = testkit.Patience
		testkit.Must(t, begin(path))
		saved := make(chan error)
		time.AfterFunc(100*time.Millisecond, func() { saved <- os.WriteFile(path, []byte("ada one admin\n"), 0o600) })
		testkit.Contains(t, verdict(&Guard{Tokens: tokens}, "one"), "ada [admin]")
		testkit.Must(t, <-saved)
	}
}
