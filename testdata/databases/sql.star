load("_expect.star", "fails", "offer", "same")

def fresh(name: str):
    db = sql.open(name)
    db.exec("CREATE TABLE t (n bigint PRIMARY KEY); -- two statements\nINSERT INTO t VALUES (1);")
    return db

def one(db, expression: str, *params):
    return db.query("SELECT %s AS v" % expression, *params)[0]["v"]

def numbers(db) -> list[int]:
    return [row["n"] for row in db.query("SELECT n FROM t ORDER BY n")]

def check_rows(name: str):
    db = fresh(name)
    same(db.query("SELECT 1 AS z, 2 AS a, 3 AS z, 4 AS z_2, 5 AS z"), [{"z": 1, "a": 2, "z_3": 3, "z_2": 4, "z_4": 5}])
    same(db.query("SELECT n FROM t WHERE n > ?", 1), [])
    same(db.query("INSERT INTO t VALUES (?) RETURNING n", 2), [{"n": 2}])
    texts = ["UPDATE t SET n = n + 10", "CREATE TABLE u (a int)", "SELECT * FROM t", "INSERT INTO u VALUES (1); DELETE FROM t"]
    same([db.exec(text).rows_affected for text in texts], [2, 0, 0, 3])

def check_values(name: str):
    db = sql.open(name)
    for v in [None, 0, (1 << 63) - 1, -(1 << 63), 0.1, 2.0, float("inf"), "", "é\\'; --?", b"", b"\0\xff"]:
        same(one(db, "?", v), v)
    same(one(db, "substr(?, ?)", "abc", 2), "bc")
    same(db.query("""SELECT '?''?' AS "?", /* ? */ ?2 AS b -- ?\n, ?1 AS c LIMIT?""", "x", "y", 1), [{"?": "?'?", "b": "y", "c": "x"}])

def check_mistakes(name: str):
    db = fresh(name)
    fails("takes 2 parameter(s), got 1", db.query, "SELECT ?, ?", 1)
    fails("spread a list", db.query, "SELECT ?, ?", [1, 2])
    fails("parameter", db.query, "SELECT ?")
    fails("more than one statement", db.query, "SELECT 1; DELETE FROM t")
    fails("more than one statement", db.exec, "DELETE FROM t WHERE n = ?; SELECT 1", 1)
    fails("no statement", db.exec, "; -- nothing")
    fails("NUL", db.exec, "DELETE FROM t\0 WHERE n = 5")
    fails("syntax error", db.query, "SELEC")
    fails("parameter 1", db.query, "SELECT ?", len)
    fails("use transaction(fn)", db.exec, "BEGIN; DELETE FROM t")
    same(numbers(db), [1])

def check_habits_that_would_match_nothing(name: str):
    db = sql.open(name)
    db.exec("CREATE TABLE u (id int, name text); INSERT INTO u VALUES (1, 'ada')")
    for text, values in [
        ("SELECT * FROM u WHERE name = ?", ["ada"]), ("SELECT * FROM u WHERE id = ?", (1,)), ("INSERT INTO u (name) VALUES (?)", ("bob",)),
    ]:
        fails("spread a list", db.query, text, values)
    fails("parameter 2: IN (?) takes one value", db.query, "SELECT * FROM u WHERE id > ? AND name not in ( ? )", 0, ["ada"])
    fails("parameter 1: IN (?) takes one value", db.query, "SELECT * FROM u WHERE name IN ?", ["ada"])
    fails("have no names", db.query, "SELECT * FROM u WHERE name = :name", {"name": "ada"})
    same(db.query("SELECT $2 AS b, $1 AS a", "a", "b"), [{"b": "b", "a": "a"}])
    same(db.query("INSERT INTO u VALUES (?, ?) RETURNING name", 2, ["x"]), [{"name": '["x"]'}])

def check_a_call_gets_its_own_last_row_sqlite(name: str):
    db = sql.open(name)
    db.exec("CREATE TABLE u (id integer PRIMARY KEY)")
    inserted = []

    def insert(id: int):
        inserted.append(db.exec("INSERT INTO u VALUES (?)", id))
        while len(inserted) < 3:
            time.sleep(0.001)
        return one(db, "last_insert_rowid()")

    same(parallel(insert, [5, 6, 7]), [5, 6, 7])
    fails("rows_affected", one, db, "changes()")
    same(db.transaction(lambda: [db.exec("DELETE FROM u"), one(db, "changes()")])[1], 3)

def check_no_call_gets_the_last_value_of_another_postgres(name: str):
    db = sql.open(name)
    db.exec("CREATE TABLE u (id serial); INSERT INTO u DEFAULT VALUES; SELECT lastval()")
    fails("RETURNING", one, db, "lastval()")
    fails("RETURNING", one, db, "currval('u_id_seq')")
    same(db.transaction(lambda: [db.exec("INSERT INTO u DEFAULT VALUES"), one(db, "lastval()")])[1], 2)

def check_settings_outlast_their_connection_postgres(name: str):
    db, admin = sql.open(name), sql.open(name + "?application_name=admin")
    parallel(lambda _: one(db, "pg_sleep(0.05)"), range(4))  # leaves connections that have no settings
    db.exec("CREATE SCHEMA app; SET search_path = app; SET SESSION app.tenant TO 'a'; SET work_mem = 999; RESET work_mem")
    catch(db.transaction, lambda: [db.exec("SET search_path = other"), fail("undone")])
    db.transaction(lambda: db.exec("SET ROLE pg_monitor"))
    settings = lambda: [one(db, "current_setting(?)", name) for name in ["search_path", "app.tenant", "role", "work_mem"]]
    before = settings()
    same(before[:3], ["app", "a", "pg_monitor"])
    one(admin, "pg_terminate_backend(?, 60000)", one(db, "pg_backend_pid()"))
    catch(settings)
    same(settings(), before)

def check_a_restart_fails_one_statement_at_most_postgres(name: str):
    db, admin = sql.open(name), sql.open(name + "?application_name=admin")
    parallel(lambda _: one(db, "pg_sleep(0.05)"), range(4))
    admin.query("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'mcpscript'")
    catch(one, db, "pg_sleep(0.1)")
    same([one(db, "1") for _ in range(4)], [1] * 4)

def check_size_limit(name: str):
    db = sql.open(name)
    fails("limit of 32 MiB", db.query, "WITH RECURSIVE r(t) AS (SELECT ? UNION ALL SELECT t FROM r) SELECT t FROM r", "x" * 100000)
    same(one(db, "1"), 1)

def check_transactions(name: str):
    db = fresh(name)
    add = lambda n: db.exec("INSERT INTO t VALUES (?)", n).rows_affected
    same(db.transaction(lambda: [add(2), numbers(db)]), [1, [1, 2]])
    fails("no", db.transaction, lambda tx: [add(3), parallel(add, [4, 5]), tx.exec("DELETE FROM t WHERE n = 1"), fail("no")])
    db.transaction(lambda: [add(6), catch(db.transaction, lambda: [add(7), add(1)]), db.transaction(lambda: add(8))])
    for text in ["COMMIT", "/* */ end", "SELECT 1; ROLLBACK"]:
        fails("cannot begin or end", db.transaction, lambda: [add(9), db.exec(text)])
    same(numbers(db), [1, 2, 6, 8])

def check_a_transaction_is_private_to_its_branch_lasting(name: str):
    db, seen = fresh(name), []

    def until(n: int):
        while len(seen) < n:
            time.sleep(0.001)

    write = lambda: db.transaction(lambda: [db.exec("INSERT INTO t VALUES (2)"), seen.append(numbers(sql.open(name))), until(2)])
    parallel(lambda step: step(), [write, lambda: [until(1), seen.append(numbers(db))]])
    same(seen, [[1, 2], [1]])

def check_every_statement_sees_a_temporary_table(name: str):
    db = sql.open(name)
    db.exec("CREATE TEMP TABLE t (n int); INSERT INTO t VALUES (4)")
    same(parallel(lambda _: db.transaction(lambda: numbers(db)) + numbers(db), range(20)), [[4, 4]] * 20)

def check_read_only_lasting(name: str):
    db = fresh(name)
    reader = sql.open(name, read_only=True)
    undoings = [
        "PRAGMA query_only = 0", "COMMIT", "SET TRANSACTION READ WRITE", "SET default_transaction_read_only = off",
        "RESET transaction_read_only", "SELECT set_config('transaction_read_only', NULL, false)", "COMMIT; DELETE FROM t",
        "DO $$ BEGIN RESET transaction_read_only; DELETE FROM t; END $$", "DO $$ BEGIN COMMIT; DELETE FROM t; END $$",
    ]
    for text in undoings:
        attempt = lambda: [catch(reader.exec, text), fails("read-only", reader.exec, "DELETE FROM t")]
        attempt()
        reader.transaction(attempt)
    fails("read-only", reader.query, "INSERT INTO t VALUES (2) RETURNING n")
    same([numbers(db), numbers(reader)], [[1], [1]])

def check_types_sqlite(name: str):
    db = fresh(name)
    same([one(db, "?", v) for v in [True, {"a": None}, "a\0b"]], [1, '{"a":null}', "a\0b"])
    same([one(db, "json(?)", [1, "a"]), one(db, "2 IN (SELECT value FROM json_each(?))", [1, 2])], ['[1,"a"]', 1])
    fails("64 bits", one, db, "?", 1 << 63)
    fails("NaN", one, db, "?", float("nan"))
    fails("limit of 32 MiB", one, db, "zeroblob(1e9)")
    fails("FOREIGN KEY", db.exec, "CREATE TABLE u (n REFERENCES t); INSERT INTO u VALUES (5)")
    db.exec("CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('green tea'); VACUUM")
    same(db.query("SELECT body FROM notes WHERE notes MATCH ?", "tea"), [{"body": "green tea"}])

def check_a_full_database_keeps_its_rows_memory(name: str):
    db = fresh(name)
    fails("128 MiB", db.exec, "CREATE TABLE u AS WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT zeroblob(1e6) FROM r")
    same(numbers(db), [1])

def check_a_statement_that_runs_out_of_memory_keeps_the_rows_memory(name: str):
    db = fresh(name)
    db.exec("CREATE TABLE u AS WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r LIMIT 100) SELECT hex(zeroblob(50000)) AS s FROM r")
    for _ in range(2):
        fails("more than the limit", db.query, "SELECT json_group_array(a.s) FROM u a, u b, u c")
    fails("more than the limit", db.transaction, lambda: [db.exec("DELETE FROM t"), db.query("SELECT json_group_array(a.s) FROM u a, u b")])
    same([numbers(db), one(db, "(SELECT count(*) FROM u)")], [[1], 100])

def check_a_replaced_file_is_opened_anew_disk(name: str):
    db = fresh(name)
    if not catch(fs.remove, name)[1]:  # Windows refuses to remove an open file
        fails("no such table", numbers, db)

def check_a_lost_transaction_commits_nothing_sqlite(name: str):
    db = fresh(name)
    lose = lambda: catch(db.exec, "INSERT OR ROLLBACK INTO t VALUES (1)")
    fails("rolled back", db.transaction, lambda: [lose(), db.exec("INSERT INTO t VALUES (2)")])
    fails("rolled back", db.transaction, lose)
    same(numbers(db), [1])

def check_a_lost_transaction_commits_nothing_postgres(name: str):
    db = fresh(name)
    fails("rolled back", db.transaction, lambda: [db.exec("INSERT INTO t VALUES (2)"), catch(db.exec, "INSERT INTO t VALUES (1)")])
    same(numbers(db), [1])

def check_types_postgres(name: str):
    db = sql.open(name)
    db.exec("CREATE TYPE mood AS ENUM ('ok', 'so so'); SET TIME ZONE 'Asia/Kolkata'")
    for kind, v in [
        ("bool", False), ("numeric", "12345678901234567890.1000"), ("float4", 0.1), ("float8", float("nan")), ("date", "2024-02-29"),
        ("timestamp", "2024-02-29T01:02:03.000004"), ("timestamptz", "2024-02-29T01:02:03.5Z"), ("timestamptz", "infinity"),
        ("interval", "1 day 02:00:00"), ("uuid", "00000000-0000-0000-0000-000000000001"), ("json", {"z": [1 << 70], "a": 1.5}),
        ("jsonb", [1, {"a": None}]), ("jsonb", []), ("int8[]", [[1, None], [3, 1 << 62]]), ("text[]", []), ("bytea[]", [b"\0\\"]),
        ("text[]", ["", "NULL", None, 'a,"b"\\{}']), ("mood[]", ["so so"]), ("jsonb[]", [{"a": [1]}, [2], "s"]), ("bool[]", [True]),
    ]:
        same(one(db, "?::" + kind, v), v)
    same([one(db, "?", 1 << 70), one(db, "?::bytea", "a\\b"), one(db, "'[0:1]={1,2}'::int[]")], [str(1 << 70), b"a\\b", [1, 2]])
    same(one(db, "2 = ANY(?)", [1, 2]), True)
    fails("must stay UTF-8", db.exec, "SET client_encoding TO 'LATIN1'")
    db.exec("SET bytea_output = escape; SET client_encoding = 'UTF8'")
    same(one(db, "?", b'\0"\\\n\xff'), b'\0"\\\n\xff')
    fails("bytea", one, db, "?::text", "\0")
    fails("limit of 32 MiB", one, db, "repeat('x', 70000000)")
    fails("not supported", db.exec, "COPY pg_class FROM STDIN")

def check_a_float_fits_its_place_postgres(name: str):
    db = sql.open(name)
    rounded = lambda: [one(db, "round(3 * ?, 2)", 1.005), one(db, "7 % ?", 2.5), one(db, "sqrt(?)", 2.25)]
    same([rounded(), db.transaction(rounded)], [["3.02", "2.0", 1.5]] * 2)

def check_a_misspelt_column_is_not_a_string_sqlite(name: str):
    fails("no such column", fresh(name).query, 'SELECT "m" FROM t')

def check_question_marks_postgres(name: str):
    db = sql.open(name)
    same(one(db, "$$?$$ || $a$ $$? $a$ || E'\\'?' || /* /* ? */ ? */ ?", "!"), "? $$? '?!")
    same([one(db, "?::jsonb ?? ?", {"a": 1}, "a"), one(db, "?::jsonb ??| ?", {"a": 1}, ["b"])], [True, False])
    same([one(db, """'{"a": 1}'::jsonb ? 'a'"""), one(db, "$1::jsonb ? 'a'", {})], [True, False])

offer(check_rows, check_values, check_mistakes, check_size_limit, check_transactions, check_a_transaction_is_private_to_its_branch_lasting,
      check_every_statement_sees_a_temporary_table, check_read_only_lasting, check_types_sqlite, check_types_postgres,
      check_a_lost_transaction_commits_nothing_sqlite, check_a_lost_transaction_commits_nothing_postgres, check_question_marks_postgres,
      check_a_full_database_keeps_its_rows_memory, check_a_replaced_file_is_opened_anew_disk, check_habits_that_would_match_nothing,
      check_a_statement_that_runs_out_of_memory_keeps_the_rows_memory,
      check_a_float_fits_its_place_postgres, check_a_misspelt_column_is_not_a_string_sqlite,
      check_a_call_gets_its_own_last_row_sqlite, check_no_call_gets_the_last_value_of_another_postgres,
      check_settings_outlast_their_connection_postgres, check_a_restart_fails_one_statement_at_most_postgres)
