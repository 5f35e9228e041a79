package e2e

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestOfficialClientsSignInWithARealProvider(t *testing.T) {
	node, dir := testkit.Program(t, "node"), filepath.Join(testkit.Root(), "testdata", "oauth")
	if _, err := os.Stat(filepath.Join(dir, "node_modules")); err != nil {
		testkit.Missing(t, "`npm ci` in testdata/oauth")
	}
	issuer := startRealProvider(t, exec.CommandContext(t.Context(), node, filepath.Join(dir, "provider.mjs")))
	reserved, err := net.Listen("tcp", "127.0.0.1:0") // the audience holds the port
	testkit.Must(t, err)
	testkit.Must(t, reserved.Close())
	_, server := testkit.ServeHTTP(t, nil, testkit.WriteFile(t, "team.star", teamScripts["team.star"]),
		"--http", reserved.Addr().String(), "--auth-issuer", issuer, "--auth-audience", "http://"+reserved.Addr().String()+"/mcp")
	for _, client := range [][2]string{{"sdk", "2025-11-25"}, {"client", "2025-11-25"}, {"client", "2026-07-28"}} {
		ctx, cancel := context.WithTimeout(t.Context(), testkit.Patience)
		out, err := exec.CommandContext(ctx, node, filepath.Join(dir, "signin.mjs"), client[0], client[1], server.URL).CombinedOutput()
		if cancel(); err != nil || !strings.Contains(string(out), "passed\n") {
			t.Errorf("%s: %v\n%s", client, err, out)
		}
	}
}

func startRealProvider(t *testing.T, cmd *exec.Cmd) (issuer string) {
	var stderr testkit.LockedBuffer
	cmd.Stderr = &stderr
	_, err := cmd.StdinPipe() // it ends when this closes
	testkit.Must(t, err)
	out, err := cmd.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if issuer, ok := strings.CutPrefix(lines.Text(), "issuer "); ok {
			return issuer
		}
	}
	t.Fatalf("the provider did not start: %s", &stderr)
	return ""
}

func TestAChallengeLeadsToTheMetadata(t *testing.T) {
	provider := testkit.NewProvider(t)
	_, server := testkit.ServeHTTP(t, nil, testkit.WriteFile(t, "team.star", teamScripts["team.star"]),
		"--auth-issuer", provider.URL, "--auth-audience", testkit.Audience, "--auth-tokens", testkit.WriteFile(t, "team.txt", teamTokens))
	server = server.With("Host", "mcp.example.com")
	const pointer = `resource_metadata="https://mcp.example.com/.well-known/oauth-protected-resource/mcp"`
	for _, c := range []struct {
		token, challenge string
		status           int
	}{
		{"", "Bearer " + pointer, http.StatusUnauthorized},
		{"Bearer " + provider.Token(map[string]any{"exp": 1}), `Bearer error="invalid_token", ` + pointer, http.StatusUnauthorized},
		{"Bearer " + provider.Token(nil), `Bearer error="insufficient_scope", scope="read admin write", ` + pointer, http.StatusForbidden},
	} {
		reply := server.Call("wipe", `{}`, "Authorization", c.token)
		if reply.Expect(c.status); reply.Header.Get("WWW-Authenticate") != c.challenge {
			t.Errorf("got %s, want %s", reply.Header.Get("WWW-Authenticate"), c.challenge)
		}
	}
	for _, path := range []string{"", "/mcp"} {
		metadata := server
		metadata.URL = strings.TrimSuffix(server.URL, "/mcp") + "/.well-known/oauth-protected-resource" + path
		metadata.Do(http.MethodGet, "").Expect(http.StatusOK,
			`{"resource":"`+testkit.Audience+`","authorization_servers":["`+provider.URL+`"],"scopes_supported":["admin","read","write"]`)
	}

	// The provider's ada keeps her session with a new token, and the file's ada is somebody else.
	session := server.With("Authorization", "Bearer "+provider.Token(nil)).Open()
	session.Post(rpc("ping", ""), "Authorization", "Bearer "+provider.Token(nil)).Expect(http.StatusOK)
	session.Post(rpc("ping", ""), "Authorization", "Bearer ada-0123456789abcdef").Expect(http.StatusNotFound)
}
