package e2e

import (
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestACancellationStopsAMariaDBStatementAndRollsBack(t *testing.T) {
	const star = `
mcp.allow(net=["127.0.0.1"])
db = sql.open(mcp.args[0])
def hang():
    db.transaction(lambda: [db.exec("INSERT INTO t VALUES (?)", 1), db.query("SELECT SLEEP(1000)")])
def add():
    return db.exec("INSERT INTO t VALUES (?)", 1).rows_affected
[mcp.tool(f) for f in [hang, add]]`
	const lua = `
mcp.allow({net = {"127.0.0.1"}})
local db = sql.open(mcp.args[1])
local function hang() db:transaction(function() db:exec("INSERT INTO t VALUES (?)", 1) db:query("SELECT SLEEP(1000)") end) end
local function add() return db:exec("INSERT INTO t VALUES (?)", 1).rows_affected end
mcp.tool(hang)
mcp.tool(add)`
	onDatabases(t, star, lua, []string{"mariadb"}, func(t *testing.T, database string, serve func() *testkit.Session) {
		testkit.MariaDBValue(t, database, "CREATE TABLE t (n int PRIMARY KEY)")
		sleeping := func() bool {
			const query = "SELECT count(*) FROM information_schema.processlist WHERE db = DATABASE() AND state = 'User sleep'"
			return testkit.MariaDBValue(t, database, query) != "0"
		}
		s := serve()
		id := s.BeginCall("hang", "")
		testkit.Eventually(t, "the statement to start", sleeping)
		cancelCall(s, id)
		wantText(t, s.Call("add", ""), "1")
		testkit.Eventually(t, "the statement to stop", func() bool { return !sleeping() })
	})
}

func TestMariaDBOverTLS(t *testing.T) {
	t.Parallel()
	database := testkit.MariaDB(t)
	authority := testkit.MariaDBValue(t, database, "SELECT CONCAT(IF(@@ssl_ca LIKE '/%', '', @@datadir), @@ssl_ca)")
	s := serveSessions(t, "--allow-read", authority)
	cipher := func(options string) testkit.Result {
		return s.Call("ask", sessionArgs(database+"?"+options, way{}, "SHOW STATUS WHERE Variable_name = 'Ssl_cipher' AND Value <> ''"))
	}
	for _, options := range []string{"", "ssl-mode=REQUIRED", "ssl-ca=" + authority} {
		wantText(t, cipher(options), "Ssl_cipher")
	}
	wantText(t, cipher("ssl-mode=DISABLED"), "no rows")
	wantResult(t, cipher("ssl-mode=VERIFY_CA"), true, "certificate")
	wantResult(t, cipher("ssl-mode=VERIFY_IDENTITY&ssl-ca="+authority), true, "127.0.0.1") // the certificate has another name
	wantResult(t, cipher("ssl-ca="+authority+".other"), true, "is not allowed")
}

func TestRecipeMariaDB(t *testing.T) {
	t.Parallel()
	database := testkit.MariaDB(t)
	testkit.MariaDBValue(t, database, `CREATE TABLE stock (item varchar(20) PRIMARY KEY, price decimal(8, 2), amount int, CONSTRAINT enough CHECK (amount >= 0));
		CREATE TABLE orders (item varchar(20), amount int);
		INSERT INTO stock VALUES ('tea''s', 19.90, 5)`)
	settings := testkit.WriteFile(t, "shop.env", "SHOP_URL="+database+"\n")
	s := testkit.Serve(t, recipe(t, "shop.star", "db.example.com", "127.0.0.1"), "--env-file", settings)
	wantText(t, s.Call("order", `{"item":"tea's","amount":2}`), "")
	wantResult(t, s.Call("order", `{"item":"tea's","amount":4}`), true, "enough")
	wantResult(t, s.Call("order", `{"item":"cup","amount":1}`), true, "no such item")
	wantResult(t, s.Call("query", `{"text":"DELETE FROM orders"}`), true, "read-only")
	wantText(t, s.Call("query", `{"text":"SELECT *, (SELECT count(*) FROM orders) AS orders FROM stock"}`), `[{"item":"tea's","price":"19.90","amount":3,"orders":1}]`)
}
