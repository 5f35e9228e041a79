package database

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func newCall(t testing.TB, allowed backend.Grants) *builtin.Call {
	t.Helper()
	dir := t.TempDir()
	grants, err := grant.New(grant.Config{Dir: dir, Flags: allowed})
	if err != nil {
		t.Fatal(err)
	}
	c, err := builtin.Begin(t.Context(), &builtin.Script{Dir: dir, Grants: grants}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.End)
	return c
}

func TestURLs(t *testing.T) {
	for text, want := range map[string]string{
		"postgres://": "|||| ",
		"postgresql://me:p%2F%40'@db.example/a%20b":        "me|p/@'|db.example||a b ",
		"postgres://me:p@ss@[::1]:1,b:2/d?ssl=true":        "me|p@ss|::1,b|1,2|d require",
		"postgres:///d?host=/run/pg&database=e&user=a+b@c": "a+b@c||/run/pg||e ",
	} {
		s, err := Postgres.parseURL(text)
		if got := strings.Join([]string{s["user"], s["password"], s["host"], s["port"], s["dbname"]}, "|") + " " + s["sslmode"]; err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
}

// With no net grant, none of these is dialled.
func TestErrorsHidePasswords(t *testing.T) {
	c := newCall(t, backend.Grants{})
	for name, want := range map[string]string{
		"postgres://me:hunter2@127.0.0.1/d":                    "--allow-net 127.0.0.1:5432",
		"postgres://me@127.0.0.1/d?password=hunter2":           "--allow-net",
		"postgres://me:hunter2/x@127.0.0.1/d":                  "not valid",
		"postgres://me:12/hunter2@127.0.0.1/d":                 "not valid",
		"postgres://me:12?hunter2@127.0.0.1/d":                 "not valid",
		"postgres://me:hunter2%zz@127.0.0.1/d":                 "not valid",
		"postgres://me:hunter2":                                "not valid",
		"postgres://me:hunter2@127.0.0.1:99999/d":              "invalid port",
		"postgres://me:x'%20hunter2@127.0.0.1/d?sslmode=what":  "sslmode is invalid",
		"postgres://me:hunter2@127.0.0.1/d?a%20passfile=x":     "not valid",
		"mysql://me:hunter2@127.0.0.1/d":                       "--allow-net 127.0.0.1:3306",
		"mysql://me:hunter2/x@127.0.0.1/d":                     "not valid",
		"mariadb://me:hunter2@127.0.0.1/d?ssl-mode=what":       "ssl-mode must be",
		"mysql://me:hunter2@127.0.0.1/d?ssl-ca=/elsewhere.pem": "not allowed",
		"postgres://me:hunter2@127.0.0.1/d?gssencmode=require": "gssencmode is not supported",
		"postgres://me:hunter2@127.0.0.1/d?keepalives_idle=x":  "whole number",
		"oracle://me:hunter2@127.0.0.1/d":                      "not supported",
		"root:hunter2@tcp(127.0.0.1:3306)/d":                   "not supported",
		"root:hunter2@127.0.0.1/d":                             "not supported",
		"postgres:/me:hunter2@127.0.0.1/d":                     "not supported",
		"Server=127.0.0.1;Uid=me;Pwd=hunter2":                  "not supported",
		"host=127.0.0.1 password = hunter2":                    "not supported",
		"host=127.0.0.1 password=hunter2":                      "not supported",
	} {
		if _, err := Open(c, name, ReadWrite); err == nil || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q and no password", name, err, want)
		}
	}
}

func TestAURLReadsOnlyGrantedFiles(t *testing.T) {
	grants := newCall(t, backend.Grants{}).Script.Grants
	secret := url.QueryEscape(testkit.WriteFile(t, "secret", "*:*:*:*:hunter2\n"))
	for _, option := range []string{"passfile", "sslrootcert", "sslcert", "sslkey", "servicefile", "service"} {
		_, _, err := configure("postgres://me@db.example/d?"+option+"="+secret, grants)
		if err == nil || !strings.Contains(err.Error(), "not allowed") && !strings.Contains(err.Error(), "not supported") {
			t.Errorf("%s: %v", option, err)
		}
	}
	path, _ := url.QueryUnescape(secret)
	config, _, err := configure("postgres://me@db.example/d?passfile="+secret, newCall(t, backend.Grants{Read: []string{path}}).Script.Grants)
	if err != nil || config.Password != "hunter2" {
		t.Errorf("a granted passfile was not read: %v", err)
	}
}

func TestOnlyGrantedVariablesCount(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	if err := os.WriteFile(filepath.Join(home, ".pgpass"), []byte("*:*:*:*:leak\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(`HOST PORT DATABASE USER PASSWORD APPNAME CONNECT_TIMEOUT SSLMODE SSLKEY SSLCERT SSLCERTMODE
		SSLSNI SSLROOTCERT SSLPASSWORD SSLNEGOTIATION TARGETSESSIONATTRS SERVICE SERVICEFILE TZ OPTIONS MINPROTOCOLVERSION
		MAXPROTOCOLVERSION CHANNELBINDING REQUIREAUTH`) {
		t.Setenv("PG"+name, "leak")
	}
	config, _, err := configure("postgres://", newCall(t, backend.Grants{}).Script.Grants)
	if err != nil {
		t.Fatal(err)
	}
	settings := []string{config.Host, config.User, config.Password, config.Database, config.SSLNegotiation, config.RequireAuth}
	for _, setting := range config.RuntimeParams {
		settings = append(settings, setting)
	}
	if all := strings.Join(settings, " "); strings.Contains(all, "leak") {
		t.Errorf("the settings are %s", all)
	}
	config, _, err = configure("postgres://me@db.example", newCall(t, backend.Grants{Env: []string{"PGPASSWORD", "PGUSER"}}).Script.Grants)
	if err != nil || config.Password != "leak" || config.User != "me" {
		t.Errorf("a granted variable must count, after the URL: %+v, %v", config, err)
	}
}

func TestAWrongPassword(t *testing.T) {
	u, _ := url.Parse(testkit.Postgres(t))
	u.User = url.UserPassword("nobody_at_all", "hunter2")
	_, err := Open(newCall(t, backend.Grants{Net: []string{u.Host}}), u.String(), ReadWrite)
	if err == nil || !strings.Contains(err.Error(), "cannot connect to PostgreSQL at "+u.Host) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestAFunctionsBodyIsNotTheEndOfATransaction(t *testing.T) {
	const text = "CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT 1; END"
	if got := translate(text, false).statements; len(got) != 1 {
		t.Errorf("got the statements %q", got)
	}
}

func FuzzTranslate(f *testing.F) {
	for _, seed := range []string{"", "$", "$a", "$a$ ?", "E'\\", "'", "/* /*", "--", "?9999999999999999999999", "a$1; ;b", "\xff?", "set_config(", "DO $$", "SET", "/*!"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		functions{}.effectsOf(translate(text, true).statements, nil)
		functions{}.effectsOfCode(text)
		for _, d := range []*Dialect{SQLite, Postgres, MySQL} {
			if got := strings.Join(d.tokenize(text), ""); got != text {
				t.Errorf("%s cut %q into %q", d.Name, text, got)
			}
		}
		if got := translate(text, false).text; got != text && !strings.Contains(text, "??") {
			t.Errorf("%q has no parameters, but became %q", text, got)
		}
		decodeArray(text, ',', decodeBytea)
	})
}

func BenchmarkQuery(b *testing.B) {
	for _, kind := range []string{"memory", "file", "postgres"} {
		b.Run(kind, func(b *testing.B) {
			dir, name := b.TempDir(), Memory
			switch kind {
			case "file":
				name = filepath.Join(dir, "a.db")
			case "postgres":
				name = testkit.Postgres(b)
			}
			c := newCall(b, backend.Grants{Write: []string{dir}, Net: []string{"127.0.0.1"}})
			db, err := Open(c, name, ReadWrite)
			for err == nil && b.Loop() {
				_, err = db.Query(c, "SELECT ?", value.Int(1))
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
