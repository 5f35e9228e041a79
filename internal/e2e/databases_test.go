package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// newDatabase returns the name of an empty database. A file is made in dir.
func newDatabase(t *testing.T, kind, dir string) string {
	switch kind {
	case "postgres":
		return testkit.Postgres(t)
	case "mariadb":
		return testkit.MariaDB(t)
	case "sqlite":
		if runtime.GOOS == "windows" { // where no name can hold ?
			return filepath.Join(dir, "new folder", "data%41#.db")
		}
		return filepath.Join(dir, "new folder", "data?#.db")
	}
	return ":memory:"
}

func asJSON(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

// TestDatabaseChecks runs the scripts in testdata/databases.
func TestDatabaseChecks(t *testing.T) {
	kindsBySuffix := map[string][]string{
		"memory": {"memory"}, "disk": {"sqlite"}, "sqlite": {"memory", "sqlite"}, "postgres": {"postgres"}, "lasting": lasting,
	}
	for _, script := range []string{"sql.star", "sql.lua", "store.star", "store.lua", "mysql.star"} {
		kinds := []string{"memory", "sqlite", "postgres"}
		if script == "mysql.star" {
			kinds = []string{"mariadb"}
		}
		for _, kind := range kinds {
			t.Run(script+"/"+kind, func(t *testing.T) {
				t.Parallel()
				dir := t.TempDir()
				s := testkit.Serve(t, filepath.Join(testkit.Root(), "testdata", "databases", script), "--allow-write", dir)
				var list struct{ Tools []struct{ Name string } }
				if err := json.Unmarshal(s.Request("tools/list", "").Result, &list); err != nil || len(list.Tools) < 3 {
					t.Fatalf("tools: %v, %v\n%s", list, err, s.Stderr())
				}
				for _, tool := range list.Tools {
					if kinds, limited := kindsBySuffix[tool.Name[strings.LastIndex(tool.Name, "_")+1:]]; limited && !slices.Contains(kinds, kind) {
						continue
					}
					before := len(s.Stderr())
					if r := s.Call(tool.Name, `{"name":`+asJSON(newDatabase(t, kind, filepath.Join(dir, tool.Name)))+`}`); r.IsError {
						t.Errorf("%s: %s\n%s", tool.Name, r.Text, s.Stderr()[before:])
					}
				}
			})
		}
	}
}

const counterStar = `
mcp.allow(net=["127.0.0.1"])
s = store.open(mcp.args[0])
def add():
    return s.update("n", lambda n: n + 1, default=0)
def put(n: int):
    s.set("n", n)
def get():
    return s.get("n")
def hang():
    s.update("n", lambda n: [s.set("other", 1), print("inside"), time.sleep(1000)])
def keys():
    return s.keys()
[mcp.tool(f) for f in [add, put, get, hang, keys]]`

const counterLua = `
mcp.allow({net = {"127.0.0.1"}})
local s = store.open(mcp.args[1])
local function add() return s:update("n", function(n) return n + 1 end, 0) end
---@param n integer
local function put(n) s:set("n", n) end
local function get() return s:get("n") end
local function hang() s:update("n", function() s:set("other", 1) print("inside") time.sleep(1000) end) end
local function keys() return s:keys() end
for _, f in ipairs({add, put, get, hang, keys}) do mcp.tool(f) end`

// onDatabases runs test for each language and each kind, with a function that starts one more server.
func onDatabases(t *testing.T, star, lua string, kinds []string, test func(t *testing.T, database string, serve func() *testkit.Session)) {
	inBothLanguages(t, star, lua, func(t *testing.T, path string) {
		for _, kind := range kinds {
			t.Run(kind, func(t *testing.T) {
				dir := t.TempDir()
				database := newDatabase(t, kind, dir)
				test(t, database, func() *testkit.Session {
					return testkit.Serve(t, path, "--allow-write", dir, "--timeout", "10m", "--", database)
				})
			})
		}
	})
}

var lasting = []string{"sqlite", "postgres"}

func wantText(t *testing.T, got testkit.Result, want string) {
	t.Helper()
	if got.IsError || got.Text != want {
		t.Fatalf("got %s, want the text %s", got.JSON, want)
	}
}

// countTo1000 sends all the increments before it reads any answer.
func countTo1000(t *testing.T, servers ...*testkit.Session) {
	for i := range 1000 {
		servers[i%len(servers)].BeginCall("add", "")
	}
	seen := map[string]bool{}
	for i := range 1000 {
		r := servers[i%len(servers)].Result(i/len(servers) + 1)
		if r.IsError || seen[r.Text] {
			t.Fatalf("an increment gave %s, after %d others", r.JSON, len(seen))
		}
		seen[r.Text] = true
	}
	for _, s := range servers {
		wantText(t, s.Call("get", ""), "1000")
	}
}

func TestTwoServersCountTo1000(t *testing.T) {
	onDatabases(t, counterStar, counterLua, lasting, func(t *testing.T, _ string, serve func() *testkit.Session) {
		countTo1000(t, serve(), serve()) // they also race to create the store
	})
}

func TestOneServerCountsTo1000InMemory(t *testing.T) {
	onDatabases(t, counterStar, counterLua, []string{"memory"}, func(t *testing.T, _ string, serve func() *testkit.Session) {
		countTo1000(t, serve())
	})
}

func cancelCall(s *testkit.Session, id int) {
	s.Send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id))
}

func TestACancelledUpdateChangesNothing(t *testing.T) {
	onDatabases(t, counterStar, counterLua, append(lasting, "memory"), func(t *testing.T, _ string, serve func() *testkit.Session) {
		s := serve()
		id := s.BeginCall("hang", "")
		s.AwaitStderr("inside")
		waiting := s.BeginCall("add", "")
		cancelCall(s, id)
		wantText(t, s.Result(waiting), "1")
		wantText(t, s.Call("keys", ""), `["n"]`)
	})
}

func TestAStoreIsSharedAcrossAReload(t *testing.T) {
	onDatabases(t, counterStar, counterLua, append(lasting, "memory"), func(t *testing.T, _ string, serve func() *testkit.Session) {
		s := serve()
		wantText(t, s.Call("add", ""), "1")
		id := s.BeginCall("hang", "") // keeps the old worker, and its lock
		s.AwaitStderr("inside")
		script := s.Cmd.Args[2]
		text, _ := os.ReadFile(script)
		if err := os.WriteFile(script, append(text, "\nprint('second version')"...), 0o644); err != nil {
			t.Fatal(err)
		}
		s.AwaitStderr("second version")
		wantText(t, s.Call("get", ""), "1")
		waiting := s.BeginCall("add", "")
		cancelCall(s, id)
		wantText(t, s.Result(waiting), "2")
	})
}

const slowStar = `
mcp.allow(net=["localhost"])
NAME = mcp.args[0].replace("127.0.0.1", "localhost")
db = sql.open(NAME)
db.exec("CREATE TABLE t (n int)")
def spin():
    db.transaction(lambda: [db.exec("INSERT INTO t VALUES (1)"), db.query(
        "WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n + 1 FROM r) SELECT count(*) FROM r")])
def count():
    return sql.open(NAME).transaction(lambda db: db.query("SELECT count(*) AS n FROM t")[0]["n"])
mcp.tool(spin, timeout=0.5)
mcp.tool(count)`

const slowLua = `
mcp.allow({net = {"localhost"}})
local name = mcp.args[1]:gsub("127%.0%.0%.1", "localhost")
local db = sql.open(name)
db:exec("CREATE TABLE t (n int)")
local function spin()
  db:transaction(function()
    db:exec("INSERT INTO t VALUES (1)")
    db:query("WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n + 1 FROM r) SELECT count(*) FROM r")
  end)
end
local function count()
  return sql.open(name):transaction(function(db) return db:query("SELECT count(*) AS n FROM t")[1].n end)
end
mcp.tool(spin, {timeout = 0.5})
mcp.tool(count)`

// awaitNone waits until a condition holds for no other connection to a PostgreSQL database.
func awaitNone(t *testing.T, database, condition string) {
	query := "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'mcpscript' AND " + condition
	testkit.Eventually(t, "no connection with "+condition, func() bool { return testkit.PostgresValue(t, database, query) == "0" })
}

func TestATimeoutStopsTheQueryAndRollsBack(t *testing.T) {
	onDatabases(t, slowStar, slowLua, lasting, func(t *testing.T, database string, serve func() *testkit.Session) {
		s := serve()
		if r := s.Call("spin", ""); !r.IsError || !strings.Contains(r.Text, "time") {
			t.Fatalf("got %s, want a timeout", r.JSON)
		}
		wantText(t, s.Call("count", ""), "0") // a restarted worker would fail to load, on CREATE TABLE
		if strings.HasPrefix(database, "postgres") {
			awaitNone(t, database, "state <> 'idle'")
		}
	})
}

func TestOpeningInEveryCallSharesConnections(t *testing.T) {
	onDatabases(t, slowStar, slowLua, []string{"postgres"}, func(t *testing.T, database string, serve func() *testkit.Session) {
		s := serve()
		for range 300 {
			s.BeginCall("count", "")
		}
		for id := range 300 {
			wantText(t, s.Result(id+1), "0")
		}
		const ours = " FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'mcpscript'"
		if got := testkit.PostgresValue(t, database, "SELECT count(*) BETWEEN 1 AND 8"+ours); got != "t" {
			t.Errorf("%s connections", testkit.PostgresValue(t, database, "SELECT count(*)"+ours))
		}

		// Connections that the server dropped during a pause are replaced unnoticed.
		testkit.PostgresValue(t, database, "SELECT pg_terminate_backend(pid)"+ours)
		awaitNone(t, database, "true")
		time.Sleep(time.Second)
		wantText(t, s.Call("count", ""), "0")
	})
}
