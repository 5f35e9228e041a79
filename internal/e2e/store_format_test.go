package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

const formatStar = `
mcp.allow(net=["127.0.0.1"], write=["."])
def dump(name: str):
    s = store.open(name)
    return repr({key: s.get(key) for key in s.keys()})
def run(name: str, text: str):
    sql.open(name).exec(text)
mcp.tool(dump)
mcp.tool(run)`

func TestAStoreOfFormat1IsRead(t *testing.T) {
	t.Parallel()
	script := testkit.WriteFile(t, "format.star", formatStar)
	fixture, err := os.ReadFile(filepath.Join(testkit.Root(), "testdata", "databases", "store-v1.db"))
	if err == nil {
		err = os.WriteFile(filepath.Join(filepath.Dir(script), "old.db"), fixture, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, testkit.Serve(t, script).Call("dump", `{"name":"old.db"}`),
		`{"lasting": 1, "é": {"z": [None, True, False, 1.5, 1208925819614629174706176], "a": b"\x00\xff", "": {}, "list": []}}`)
}

func TestAPostgresStoreOfFormat1IsRead(t *testing.T) {
	t.Parallel()
	database := testkit.Postgres(t)
	testkit.PostgresValue(t, database, `CREATE SCHEMA mcpscript_store;
		CREATE TABLE mcpscript_store.mcpscript_format AS SELECT 1 AS version;
		CREATE TABLE mcpscript_store.entries (key bytea PRIMARY KEY, value bytea NOT NULL, expires float8);
		INSERT INTO mcpscript_store.entries VALUES ('a', '[i1;s1;x]', NULL), ('expired', 'n', 1)`)
	s := testkit.Serve(t, testkit.WriteFile(t, "format.star", formatStar))
	wantText(t, s.Call("dump", `{"name":`+asJSON(database)+`}`), `{"a": [1, "x"]}`)
}

func TestANewerOrForeignStoreIsLeftAlone(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		kind    string
		isStore bool
		change  string
		want    string
	}{
		{"sqlite", true, "PRAGMA user_version = 2", "a store of format 2"},
		{"sqlite", false, "CREATE TABLE entries (key, value, expires)", "something other than a store"},
		{"sqlite", false, "PRAGMA application_id = 7", "something other than a store"},
		{"postgres", true, "UPDATE mcpscript_store.mcpscript_format SET version = 2", "a store of format 2"},
		{"postgres", false, "CREATE SCHEMA mcpscript_store; CREATE TABLE mcpscript_store.theirs (n int)", "something other than a store"},
	} {
		t.Run(test.kind, func(t *testing.T) {
			script := testkit.WriteFile(t, "format.star", formatStar)
			database := newDatabase(t, test.kind, filepath.Dir(script))
			contents := func() []byte {
				if test.kind == "postgres" {
					return []byte(testkit.PostgresValue(t, database, "SELECT count(*) FROM pg_class"))
				}
				data, _ := os.ReadFile(database)
				return data
			}
			s, name := testkit.Serve(t, script), `{"name":`+asJSON(database)
			if test.isStore {
				wantText(t, s.Call("dump", name+"}"), "{}")
			}
			wantText(t, s.Call("run", name+`,"text":`+asJSON(test.change)+"}"), "")
			before := contents()
			if r := s.Call("dump", name+"}"); !r.IsError || !strings.Contains(r.Text, test.want) {
				t.Errorf("got %s, want an error with %q", r.JSON, test.want)
			}
			if len(before) == 0 || !bytes.Equal(before, contents()) {
				t.Error("the database was changed")
			}
		})
	}
}
