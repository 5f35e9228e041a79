# Runs the statements that a test also gives to the database's own client.
mcp.allow(net=["127.0.0.1"])

def value(db, probe: str) -> str:
    rows = db.query(probe)
    found = rows[0].values()[0] if rows else "no rows"
    return "NULL" if found == None else str(found)

def step(name: str, read_only: bool, text: str):
    sql.open(name, read_only=read_only).exec(text)

def ask(name: str, read_only: bool, text: str) -> str:
    return value(sql.open(name, read_only=read_only), text)

def in_one_call(name: str, read_only: bool, steps: list[str], text: str) -> str:
    db = sql.open(name, read_only=read_only)
    for s in steps:
        db.exec(s)
    return value(db, text)

def together(name: str, read_only: bool, steps: list[str], text: str) -> str:
    return sql.open(name, read_only=read_only).transaction(lambda: in_one_call(name, read_only, steps, text))

def alone(name: str, steps: list[str], text: str, undo: str) -> str:
    db = sql.open(name)
    for s in steps:
        db.exec(s)
        time.sleep(0.02)  # lets other calls in between
    found = value(db, text)
    db.exec(undo)
    return found

[mcp.tool(f) for f in [step, ask, in_one_call, together, alone]]
