package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

// These tests give the same statements to mcpscript and to the database's own
// client. What steps leave in the session must be kept, or one must be refused.

// A sessionCase is steps, and a query of one value that shows their effect.
type sessionCase struct {
	steps []string
	probe string
}

func after(steps ...string) func(probe string) sessionCase {
	return func(probe string) sessionCase { return sessionCase{steps, probe} }
}

// failed stands for the answer when a statement fails.
const failed = "(an error)"

// lastLine runs a client, and returns the last value that it printed.
func lastLine(cmd *exec.Cmd) string {
	out, err := cmd.Output()
	if err != nil {
		return failed
	}
	text := strings.TrimSuffix(string(out), "\n")
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// A way is how a case's statements are run.
type way struct{ readOnly, enclosed bool }

var ways = []way{{true, false}, {true, true}, {false, true}, {false, false}}

// A reference is what the client answers: with no steps, and for each way.
type reference struct {
	untouched string
	byWay     map[way]string
}

// consult runs a case in a client.
func consult(t *testing.T, c sessionCase, beginReadOnly string, client func(readOnly bool, statements []string) string) reference {
	run := func(readOnly bool, first string, steps []string) string {
		return client(readOnly, append(append([]string{first}, steps...), c.probe))
	}
	r := reference{run(false, "SELECT 1", nil), map[way]string{
		{false, false}: run(false, "SELECT 1", c.steps),
		{false, true}:  run(false, "BEGIN", c.steps),
		{true, true}:   run(true, beginReadOnly, c.steps),
	}}
	r.byWay[way{true, false}] = r.byWay[way{true, true}]
	if r.byWay[way{}] == r.untouched && r.byWay[way{false, true}] == r.untouched {
		t.Fatalf("%q shows no effect of %q: it gives %s", c.probe, c.steps, r.untouched)
	}
	return r
}

func serveSessions(t *testing.T, args ...string) *testkit.Session {
	return testkit.Serve(t, append([]string{filepath.Join(testkit.Root(), "testdata", "databases", "session.star"), "--timeout", "10m"}, args...)...)
}

func sessionArgs(name string, w way, text string) string {
	return asJSON(map[string]any{"name": name, "read_only": w.readOnly, "text": text})
}

// answers returns the result of a step that fails, or else of the probe: alone, then from 3 calls at once.
func answers(s *testkit.Session, name string, w way, c sessionCase) []testkit.Result {
	all := asJSON(map[string]any{"name": name, "read_only": w.readOnly, "steps": c.steps, "text": c.probe})
	if w.enclosed {
		return []testkit.Result{s.Call("together", all)}
	}
	if w.readOnly { // what a call does to such a session ends with the call
		return []testkit.Result{s.Call("in_one_call", all)}
	}
	for _, text := range c.steps {
		if r := s.Call("step", sessionArgs(name, w, text)); r.IsError {
			return []testkit.Result{r}
		}
	}
	probe := sessionArgs(name, w, c.probe)
	results := []testkit.Result{s.Call("ask", probe)}
	for _, id := range []int{s.BeginCall("ask", probe), s.BeginCall("ask", probe), s.BeginCall("ask", probe)} {
		results = append(results, s.Result(id))
	}
	return results
}

func answerOf(r testkit.Result) string {
	if r.IsError {
		return failed
	}
	return r.Text
}

// compare runs a case in every way. name gives a database with a new session each time.
func compare(t *testing.T, s *testkit.Session, c sessionCase, want reference, sharesSessions bool, name func() string) {
	t.Helper()
	for _, w := range ways {
		database := name()
		for _, got := range answers(s, database, w, c) {
			// Each refusal says why the state could not be kept.
			refused := got.IsError && (w.readOnly && strings.Contains(got.Text, "read-only database") ||
				sharesSessions && strings.Contains(got.Text, "a pooler lends") ||
				!w.enclosed && strings.Contains(got.Text, "alone it does nothing"))
			if answerOf(got) != want.byWay[w] && !refused {
				t.Errorf("%q, %+v: got %s, and the client gets %s", c.steps, w, got.Text, want.byWay[w])
			}
		}
		if w.readOnly || sharesSessions {
			if left := s.Call("ask", sessionArgs(database, w, c.probe)); answerOf(left) != want.untouched {
				t.Errorf("%q, %+v: the next call gets %s, want %s", c.steps, w, left.Text, want.untouched)
			}
		}
	}
}

const postgresFixture = `
	CREATE TABLE notes (tenant text);
	INSERT INTO notes VALUES ('a'), ('a'), ('b');
	ALTER TABLE notes ENABLE ROW LEVEL SECURITY;
	CREATE POLICY own ON notes USING (tenant = current_setting('app.tenant', true));
	GRANT SELECT ON notes TO pg_monitor;
	CREATE SCHEMA app;
	CREATE TABLE app.notes AS SELECT 'c'::text AS tenant;
	CREATE FUNCTION enter(tenant text) RETURNS text LANGUAGE sql AS $$ SELECT set_config('app.tenant', tenant, false) $$;
	CREATE FUNCTION log_in() RETURNS void LANGUAGE plpgsql AS $$ BEGIN PERFORM enter('b'); END $$;
	CREATE PROCEDURE use_app() LANGUAGE plpgsql AS $$ BEGIN SET search_path = app; END $$`

func postgresCases() []sessionCase {
	// The pause has calls that run at once meet different connections.
	probe := func(expression string) string { return "SELECT (" + expression + ")::text FROM pg_sleep(0.01)" }
	notes, tenant := probe("SELECT count(*) FROM notes"), probe("nullif(current_setting('app.tenant', true), '')")
	scratch := probe("SELECT n FROM scratch")
	return []sessionCase{
		after("SET search_path = app")(notes),
		after("/* first */ set schema 'app'")(notes),
		after("CALL use_app()")(notes),
		after("SET ROLE pg_monitor", "SET app.tenant = 'a'")(notes),
		after("SET LOCAL ROLE pg_monitor", "SET LOCAL app.tenant = 'a'")(notes),
		after("SET SESSION AUTHORIZATION pg_monitor")(notes),
		after("SELECT set_config('app.tenant', 'a', false)")(tenant),
		after("SELECT log_in()")(tenant),
		after("DO $$ BEGIN EXECUTE 'SET app.tenant = ''c'''; END $$")(tenant),
		after("SET datestyle = 'ISO, DMY'")(probe("'01/02/2024'::date")),
		after("SET TIME ZONE 'Asia/Kolkata'")(probe("'2024-01-01 00:00Z'::timestamptz")),
		after("CREATE OR REPLACE TEMP VIEW scratch AS SELECT 1 AS n")(scratch),
		after("SELECT 2 AS n INTO TEMP scratch")(scratch),
		after("CREATE TABLE pg_temp.scratch AS SELECT 3 AS n")(scratch),
		after("DO $$ BEGIN CREATE TEMP TABLE scratch AS SELECT 4 AS n; END $$")(scratch),
		after("CREATE TEMP TABLE notes (tenant text)")(notes),
		after("CREATE FUNCTION pg_temp.five() RETURNS int LANGUAGE sql AS 'SELECT 5'")(probe("pg_temp.five()")),
		after("PREPARE six AS SELECT '6'")("EXECUTE six"),
		after("DECLARE held CURSOR WITH HOLD FOR SELECT 7")(probe("SELECT count(*) FROM pg_cursors WHERE name = 'held'")),
		after("SELECT pg_advisory_lock_shared(8)")(probe("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()")),
	}
}

func psql(t *testing.T, database string, statements ...string) string {
	cmd := exec.Command(testkit.Program(t, "psql"), "-XAtq", "-v", "ON_ERROR_STOP=1", "-P", "null=NULL", database)
	cmd.Stdin = strings.NewReader(strings.Join(statements, ";\n"))
	return lastLine(cmd)
}

// distinctURLs returns a function that spells a URL anew each time, which gives it connections of its own.
func distinctURLs(database string) func() string {
	seconds := 100
	return func() string {
		seconds++
		return fmt.Sprint(database, "?connect_timeout=", seconds)
	}
}

func TestSessionsAreAsInPsql(t *testing.T) {
	t.Parallel()
	database, cases := testkit.Postgres(t), postgresCases()
	testkit.PostgresValue(t, database, postgresFixture)
	var references []reference
	for _, c := range cases {
		references = append(references, consult(t, c, "BEGIN READ ONLY", func(_ bool, statements []string) string { return psql(t, database, statements...) }))
	}
	for _, route := range []string{"direct", "session", "transaction"} {
		t.Run(route, func(t *testing.T) {
			address := database
			if route != "direct" {
				address = testkit.PgBouncer(t, database, route, 30)
			}
			for i, c := range cases {
				s := serveSessions(t)
				compare(t, s, c, references[i], route == "transaction", distinctURLs(address))
				s.Close()
			}
		})
	}
}

func TestARoleLastsForItsTransaction(t *testing.T) {
	t.Parallel()
	database, s := testkit.Postgres(t), serveSessions(t)
	testkit.PostgresValue(t, database, postgresFixture)
	c := after("SET LOCAL ROLE pg_monitor", "SET LOCAL app.tenant = 'b'", "SELECT set_config('app.tenant', 'a', true)")("SELECT count(*) FROM notes")
	for _, name := range []string{database, testkit.PgBouncer(t, database, "transaction", 1)} {
		for _, w := range []way{{true, true}, {false, true}} {
			wantText(t, answers(s, name, w, c)[0], "2")
			wantText(t, s.Call("ask", sessionArgs(name, w, c.probe)), "3")
		}
	}
}

func TestAPoolerWithNoSessionToSpare(t *testing.T) {
	t.Parallel()
	database, s := testkit.Postgres(t), serveSessions(t)
	c := after("SET search_path = app")("SHOW search_path")
	shared := testkit.PgBouncer(t, database, "transaction", 1)
	wantResult(t, answers(s, shared, way{enclosed: true}, c)[0], true, "SET LOCAL")
	wantResult(t, s.Call("ask", sessionArgs(shared+"?search_path=app", way{}, c.probe)), true, "ALTER ROLE")
	for _, got := range answers(s, testkit.PgBouncer(t, database, "session", 1), way{}, c) {
		wantText(t, got, "app")
	}
}

func TestARolesSettingsAndAURLsOptionsAreAsInPsql(t *testing.T) {
	t.Parallel()
	database, s := testkit.Postgres(t), serveSessions(t)
	const probe = `SELECT concat_ws(' ', extract(month FROM '01/02/2024'::date), current_setting('search_path'),
		current_setting('timezone'), current_setting('work_mem'), '1 day'::interval)`
	for _, setting := range []string{"datestyle = 'German, DMY'", "search_path = app", "timezone = 'Asia/Tokyo'", "intervalstyle = iso_8601", "datestyle = 'ISO, DMY'"} {
		testkit.PostgresValue(t, database, "ALTER ROLE CURRENT_USER IN DATABASE "+filepath.Base(database)+" SET "+setting)
		name := database + "?application_name=" + fmt.Sprintf("%x", setting)
		wantText(t, s.Call("ask", sessionArgs(name, way{}, probe)), psql(t, database, probe))
	}
	names := []string{testkit.PgBouncer(t, database, "transaction", 1)}
	for _, option := range []string{"keepalives_idle=30&keepalives=1", "gssencmode=disable", "options=-c%20work_mem%3D9MB", "hostaddr=127.0.0.1", "client_encoding=UTF8"} {
		names = append(names, database+"?"+option)
	}
	for _, name := range names {
		wantText(t, s.Call("ask", sessionArgs(name, way{}, probe)), psql(t, name, probe))
	}
}

const pythonClient = `
import pathlib, sqlite3, sys
path, mode, *statements = sys.argv[1:]
db = sqlite3.connect(pathlib.Path(path).as_uri() + "?mode=" + mode, uri=True, isolation_level=None)
db.execute("PRAGMA foreign_keys = on")
for text in statements:
    rows = db.execute(text).fetchall()
print("NULL" if rows[0][0] is None else rows[0][0])`

func TestSessionsAreAsInPythonsSQLite(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	python := func(path, mode string, statements ...string) string {
		return lastLine(exec.Command(testkit.Program(t, "python3"), append([]string{"-IS", "-c", pythonClient, path, mode}, statements...)...))
	}
	fixture, copies := filepath.Join(dir, "fixture.db"), 0
	python(fixture, "rwc", "CREATE TABLE notes (a)", "INSERT INTO notes VALUES ('x'), ('X')", "CREATE TABLE other (b)",
		`CREATE VIEW quoted AS SELECT * FROM notes WHERE a = "x"`,
		`CREATE TRIGGER noted AFTER INSERT ON other BEGIN INSERT INTO notes VALUES ("x"); END`, "SELECT 1")
	fresh := func() string {
		copies++
		path := filepath.Join(dir, fmt.Sprint(copies, ".db"))
		testkit.Must(t, os.WriteFile(path, []byte(testkit.ReadFile(t, fixture)), 0o644))
		return path
	}
	// The count has calls that run at once meet different connections.
	probe := func(query string) string {
		return "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r LIMIT 10000) SELECT (" + query + "), count(*) FROM r"
	}
	s := serveSessions(t, "--allow-write", dir)
	for _, c := range []sessionCase{
		after("CREATE TEMP TABLE notes (a)")(probe("SELECT count(*) FROM notes")),
		after("CREATE TABLE temp.scratch AS SELECT 1 AS n")(probe("SELECT n FROM scratch")),
		after("CREATE TEMPORARY VIEW scratch AS SELECT 2 AS n")(probe("SELECT n FROM scratch")),
		after("CREATE TEMP TRIGGER t AFTER DELETE ON notes BEGIN INSERT INTO other VALUES (1); END", "DELETE FROM notes")(probe("SELECT count(*) FROM other")),
		after("ATTACH ':memory:' AS side", "CREATE TABLE side.scratch AS SELECT 3 AS n")(probe("SELECT n FROM scratch")),
		after("PRAGMA case_sensitive_like = on")(probe("SELECT count(*) FROM notes WHERE a LIKE 'x'")),
		after("PRAGMA foreign_keys = off")("PRAGMA foreign_keys"),
		after("PRAGMA journal_mode = wal")("PRAGMA journal_mode"),
		after("INSERT INTO other VALUES (1)")(probe("SELECT count(*) FROM quoted")),
		after("ALTER TABLE other RENAME TO renamed", "INSERT INTO renamed VALUES (1)")(probe("SELECT count(*) FROM quoted")),
		after("DELETE FROM notes", "VACUUM")(probe("SELECT count(*) FROM quoted")),
	} {
		compare(t, s, c, consult(t, c, "BEGIN", func(readOnly bool, statements []string) string {
			return python(fresh(), map[bool]string{false: "rw", true: "ro"}[readOnly], statements...)
		}), false, fresh)
	}
}

func TestSessionsAreAsInMariaDBsClient(t *testing.T) {
	t.Parallel()
	database := testkit.MariaDB(t)
	testkit.MariaDBValue(t, database, "CREATE TABLE notes AS SELECT 'a' AS tenant; CREATE PROCEDURE log_in() SET @tenant = 'p'")
	probe := func(expression string) string { return "SELECT CONCAT((" + expression + ")), SLEEP(0.01)" }
	for _, c := range []sessionCase{
		after("SET time_zone = '+05:30'")(probe("FROM_UNIXTIME(86400)")),
		after("SET SESSION sql_mode = 'PIPES_AS_CONCAT'")(probe("'1' || '2'")),
		after("/*!40101 SET @@lc_time_names = 'de_DE' */")(probe("MONTHNAME('2024-03-01')")),
		after("SET @tenant = 'a'")(probe("@tenant")),
		after("SELECT @tenant := 'b'")(probe("@tenant")),
		after("SELECT tenant INTO @tenant FROM notes")(probe("@tenant")),
		after("CALL log_in()")(probe("@tenant")),
		after("USE information_schema")(probe("DATABASE()")),
		after("CREATE TEMPORARY TABLE notes (n int)")(probe("SELECT count(*) FROM notes")),
		after("PREPARE six FROM 'SELECT 6'")("EXECUTE six"),
	} {
		s := serveSessions(t)
		compare(t, s, c, consult(t, c, "START TRANSACTION READ ONLY", func(_ bool, statements []string) string {
			first, _, _ := strings.Cut(lastLine(testkit.MariaDBClient(t, database, strings.Join(statements, ";\n"))), "\t")
			return first
		}), false, distinctURLs(database))
		s.Close()
	}
}

func TestCallsAtOnceEachHaveTheirOwnTemporaryState(t *testing.T) {
	for _, kind := range []string{"sqlite", "postgres", "mariadb"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			name, s := newDatabase(t, kind, dir), serveSessions(t, "--allow-write", dir)
			// Each has steps, a probe and what undoes the steps. # is the call's number.
			jobs := [][]string{
				{"CREATE TEMPORARY TABLE t# AS SELECT # AS n", "SELECT n FROM t#", "SELECT 1"},
				{"CREATE TEMPORARY TABLE t AS SELECT # AS n", "SELECT n FROM t", "DROP TABLE t"},
				{"DROP TABLE IF EXISTS t", "CREATE TEMPORARY TABLE t (n int)", "INSERT INTO t VALUES (#)", "SELECT sum(n) FROM t", "SELECT 1"},
			}
			switch kind {
			case "postgres":
				jobs = append(jobs, []string{"SET app.tenant = #", "SELECT current_setting('app.tenant')", "RESET app.tenant"})
			case "mariadb":
				jobs = append(jobs, []string{"SET @tenant = #", "SELECT @tenant", "SELECT 1"})
			}
			for _, job := range jobs {
				var calls []int
				for n := range 3 {
					last := len(job) - 1
					args := `{"name":` + asJSON(name) + strings.ReplaceAll(
						`,"steps":`+asJSON(job[:last-1])+`,"text":`+asJSON(job[last-1])+`,"undo":`+asJSON(job[last])+"}", "#", fmt.Sprint(n))
					calls = append(calls, s.BeginCall("alone", args))
				}
				for n, id := range calls {
					wantText(t, s.Result(id), fmt.Sprint(n))
				}
			}
		})
	}
}

func TestAReadOnlyFileKeepsTheTemporaryViewsOfTheTopLevel(t *testing.T) {
	t.Parallel()
	s := testkit.Serve(t, testkit.WriteFile(t, "view.star", `
mcp.allow(write=["a.db"])
sql.open("a.db").exec("CREATE TABLE t AS SELECT 1 AS n")
db = sql.open("a.db", read_only=True)
db.exec("CREATE TEMP VIEW v AS SELECT n FROM t")
def query(text: str):
    return db.query(text)
def replace():
    return db.transaction(lambda: [db.exec("DROP VIEW v; CREATE TEMP VIEW v AS SELECT 2 AS n"), db.query("SELECT n FROM v")][1])
[mcp.tool(f) for f in [query, replace]]`))
	for _, text := range []string{"DROP VIEW v", "CREATE TEMP TABLE t (n)"} {
		wantResult(t, s.Call("query", `{"text":"`+text+`"}`), true, "as the top level made them")
	}
	wantText(t, s.Call("replace", ""), `[{"n":2}]`)
	wantText(t, s.Call("query", `{"text":"SELECT n FROM v"}`), `[{"n":1}]`)
}
