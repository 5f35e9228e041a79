load("_expect.star", "fails", "offer", "same")

def fresh(name: str):
    db = sql.open(name)
    db.exec("CREATE TABLE t (n bigint PRIMARY KEY); # two statements\nINSERT INTO t VALUES (1);")
    return db

def one(db, expression: str, *params):
    return db.query("SELECT %s AS v" % expression, *params)[0]["v"]

def numbers(db) -> list[int]:
    return [row["n"] for row in db.query("SELECT n FROM t ORDER BY n")]

def check_rows(name: str):
    db = fresh(name)
    same(db.query("SELECT 1 AS z, 2 AS a, 3 AS z"), [{"z": 1, "a": 2, "z_2": 3}])
    same(db.query("SELECT n FROM t WHERE n > ?", 1), [])
    same(db.query("INSERT INTO t VALUES (?)", 2), [])
    texts = ["UPDATE t SET n = n", "CREATE TABLE u (a int)", "SELECT * FROM t", "INSERT INTO u VALUES (1); DELETE FROM t"]
    same([db.exec(text).rows_affected for text in texts], [2, 0, 0, 3])
    same(db.query("SHOW TABLES LIKE 'u'")[0].values(), ["u"])

def check_parameters(name: str):
    db = fresh(name)
    for v in [None, 0, (1 << 64) - 1, -(1 << 63), 0.1, 2.0, "", "é😀\\'; --?\0", b"", b"\0\xff"]:
        same(one(db, "?", v), v)
    same([one(db, "?", True), one(db, "?", 1 << 70), one(db, "?", {"a": None})], [1, str(1 << 70), '{"a":null}'])
    same(db.query("""SELECT '?\\'?' AS `?`, /* ? */ ?2 AS b -- ?\n, $1 AS c # ?\nLIMIT?""", "x", "y", 1), [{"?": "?'?", "b": "y", "c": "x"}])
    same(db.query("SELECT n FROM t WHERE JSON_CONTAINS(?, JSON_ARRAY(n))", [1, 2]), [{"n": 1}])
    fails("NaN", one, db, "?", float("nan"))
    fails("IN (?) takes one value", db.query, "SELECT * FROM t WHERE n IN (?)", [1])
    fails("spread a list", db.query, "SELECT * FROM t WHERE n = ?", [1])
    fails("takes 2 parameter(s), got 1", db.query, "SELECT ?, ?", 1)
    fails("more than one statement", db.query, "SELECT 1; DELETE FROM t")
    fails("no statement", db.exec, "; -- nothing")
    fails("use transaction(fn)", db.exec, "BEGIN; DELETE FROM t")
    fails("use transaction(fn)", db.exec, "SET autocommit = 0")
    fails("must stay UTF-8", db.exec, "/*!40101 SET NAMES latin1 */")
    db.exec("SET NAMES utf8mb4")
    same(numbers(db), [1])

def check_types(name: str):
    db = sql.open(name + "?sql_mode=STRICT_ALL_TABLES")  # which allows a date of zeros
    cases = [
        ("bigint unsigned", (1 << 64) - 1), ("bigint unsigned", 5), ("tinyint", -128), ("decimal(30, 4)", "12345678901234567890.1000"), ("float", 0.1),
        ("double", 0.1 + 0.2), ("date", "2024-02-29"), ("date", "0000-00-00"), ("datetime(6)", "2024-02-29T01:02:03.000004"),
        ("datetime", "2024-02-29T01:02:03"), ("timestamp(3) NULL", "2024-02-29T01:02:03.5"), ("time", "-838:59:59"), ("year", 2024), ("bit(10)", 513),
        ("blob", b"\0\xff"), ("varbinary(4)", b"abc"), ("text", "é😀"), ("varchar(4) CHARACTER SET latin1", "é"), ("text COLLATE utf8mb4_bin", "é"),
        ("enum('a', 'b')", "b"), ("set('a', 'b')", "a,b"), ("int", None),
        ("json", '{"a": 1}' if "MariaDB" in one(db, "VERSION()") else {"a": 1}),
    ]
    db.exec("CREATE TABLE u (%s)" % ", ".join(["c%d %s" % (i, kind) for i, (kind, _) in enumerate(cases)]))
    values = [v for _, v in cases]
    db.exec("INSERT INTO u VALUES (%s)" % ", ".join(["?"] * len(values)), *values)
    same(db.query("SELECT * FROM u")[0].values(), values)

def check_size_limit(name: str):
    db = sql.open(name)
    db.exec("CREATE TABLE u (n int); INSERT INTO u VALUES " + ", ".join(["(1)"] * 1000))
    fails("limit of 32 MiB", db.query, "SELECT repeat('x', 100000) FROM u a, u b, u c")
    same(one(db, "1"), 1)

def check_transactions(name: str):
    db = fresh(name)
    add = lambda n: db.exec("INSERT INTO t VALUES (?)", n).rows_affected
    same(db.transaction(lambda: [add(2), numbers(db)]), [1, [1, 2]])
    fails("no", db.transaction, lambda tx: [add(3), parallel(add, [4, 5]), tx.exec("DELETE FROM t WHERE n = 1"), fail("no")])
    db.transaction(lambda: [add(6), catch(db.transaction, lambda: [add(7), db.transaction(lambda: add(9)), add(1)]), db.transaction(lambda: add(8))])
    for text in ["COMMIT", "SELECT 1; ROLLBACK", "/*!40101 COMMIT */"]:
        fails("cannot begin or end", db.transaction, lambda: [add(9), db.exec(text)])
    for text in ["CREATE TABLE u (a int)", "TRUNCATE t", "LOCK TABLES t WRITE"]:
        fails("would commit the transaction", db.transaction, lambda: [add(9), db.exec(text)])
    same(numbers(db), [1, 2, 6, 8])
    db.exec("CREATE PROCEDURE ends() BEGIN SELECT 1 INTO @a; COMMIT; END")
    fails("ended the transaction", db.transaction, lambda: db.exec("CALL ends()"))

def check_a_deadlock_commits_nothing_more(name: str):
    db, locked = fresh(name), []
    db.exec("INSERT INTO t VALUES (2)")

    def cross(n: int):
        db.query("SELECT n FROM t WHERE n = ? FOR UPDATE", n)
        locked.append(n)
        while len(locked) < 2:
            time.sleep(0.001)
        catch(db.query, "SELECT n FROM t WHERE n = ? FOR UPDATE", 3 - n)
        db.exec("INSERT INTO t VALUES (?)", n + 10)

    errors = parallel(lambda n: catch(db.transaction, lambda: cross(n))[1], [1, 2])
    same([["rolled back" in e for e in errors if e], len(numbers(db))], [[True], 3])

def check_no_call_gets_the_last_id_of_another(name: str):
    db = sql.open(name)
    db.exec("CREATE TABLE u (id serial)")
    fails("transaction(fn)", one, db, "LAST_INSERT_ID()")
    same(db.transaction(lambda: [db.exec("INSERT INTO u VALUES ()"), one(db, "LAST_INSERT_ID()")])[1], 1)

def check_read_only(name: str):
    db = fresh(name)
    db.exec("CREATE FUNCTION wipe() RETURNS int BEGIN DELETE FROM t; RETURN 1; END")
    reader = sql.open(name, read_only=True)
    for text in [
        "DELETE FROM t", "DROP TABLE t", "TRUNCATE t", "SELECT wipe()", "COMMIT", "SET SESSION TRANSACTION READ WRITE", "COMMIT; DELETE FROM t",
        "SET STATEMENT tx_read_only = 0 FOR DELETE FROM t", "EXECUTE IMMEDIATE 'DROP TABLE t'", "SET GLOBAL max_connections = @@max_connections",
        "WITH a AS (SELECT 1) SELECT wipe() FROM a", "SELECT 1 INTO OUTFILE 'never'",
    ]:
        same([text, catch(reader.exec, text)[0], catch(reader.transaction, lambda: reader.exec(text))[0]], [text, None, None])
    fails("read-only", reader.transaction, lambda: [catch(reader.exec, "SET tx_read_only = 0"), reader.query("SELECT wipe()")])
    same(reader.query("SELECT CAST(@i := @i + 1 AS signed) AS i FROM t, (SELECT @i := 4) AS first"), [{"i": 5}])
    same([numbers(db), numbers(reader)], [[1], [1]])

def check_settings_outlast_their_connection(name: str):
    db, admin = sql.open(name), sql.open(name + "?connect_timeout=99")
    parallel(lambda _: one(db, "SLEEP(0.05)"), range(4))  # leaves connections that have no settings
    db.exec("SET time_zone = '+01:00'; USE information_schema; SET time_zone = '+02:00'")
    admin.exec("KILL %d" % one(db, "CONNECTION_ID()"))
    catch(one, db, "SLEEP(0.1)")
    same([one(db, "@@time_zone"), one(db, "DATABASE()")], ["+02:00", "information_schema"])

def check_urls(name: str):
    same(one(sql.open(name.replace("mysql:", "mariadb:") + "?time_zone=%2B03:00&ssl-mode=DISABLED"), "@@time_zone"), "+03:00")
    fails("a store cannot be kept in MySQL", store.open, name)
    address = name.split("@")[1]
    for wrong in ["mysql://nobody:hunter2@" + address, "mysql://a:hunter2/x@" + address, "root:hunter2@tcp(db:3306)/x", "Server=db;Pwd=hunter2"]:
        error = catch(sql.open, wrong)[1]
        same([wrong, "mysql" in error.lower(), "hunter2" in error], [wrong, True, False])

offer(check_rows, check_parameters, check_types, check_size_limit, check_transactions, check_a_deadlock_commits_nothing_more,
      check_no_call_gets_the_last_id_of_another, check_read_only, check_settings_outlast_their_connection, check_urls)
