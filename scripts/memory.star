"""Remembers entities, what is known of them, and how they relate, as a knowledge graph."""

# mcpscript serve memory.star -- FILE
# Several servers may share one file. Given memory.jsonl, from the reference server, the graph
# starts as a copy of it and lives in memory.db beside it.

mcp.allow(env=["MEMORY_FILE_PATH"])
FILE = fs.join(fs.cwd(), mcp.args[0]) if mcp.args else env.get("MEMORY_FILE_PATH") or "memory.jsonl"
DATABASE = FILE.rpartition(".")[0] + ".db" if FILE.endswith((".jsonl", ".json")) else FILE
mcp.allow(read=[FILE], write=[DATABASE])

URI = "memory://knowledge-graph"
TEXT = {"type": "string"}
TEXTS = {"type": "array", "items": TEXT}
ENTITY = {"name": TEXT, "entityType": TEXT, "observations": TEXTS}
RELATION = {"from": TEXT, "to": TEXT, "relationType": TEXT}

def only(fields: dict, item: dict) -> dict:
    return {field: item[field] for field in fields}

def imported() -> dict:
    graph = {"entities": [], "relations": []}
    text = fs.read(FILE) if FILE != DATABASE and fs.exists(FILE) else ""

    def add(line: str):
        item = json.decode(line)
        part, fields = {"entity": ("entities", ENTITY), "relation": ("relations", RELATION)}[item["type"]]
        for field, schema in fields.items():
            texts = item[field] if schema == TEXTS else [item[field]]
            if any([type(text) != "string" for text in texts]):
                fail("not text")
        graph[part].append(only(fields, item))

    for number, line in enumerate(strings.lines(text), 1):
        if line.strip() and catch(add, line)[1]:
            fail("%s:%d is not an entity or a relation. Mend or remove that line: %r" % (FILE, number, line[:200]))
    return graph

def change(edit):
    """Saves what edit does to the graph, and returns its result."""
    results = []

    def apply(graph: dict | None):
        graph = graph or imported()
        results.append(edit(graph))
        return graph

    store.open(DATABASE).update("graph", apply)
    mcp.changed(URI)
    return results[0]

def extend(known: list, items: list, identity) -> list:
    """Appends the items that are new, and returns those."""
    seen = set([identity(item) for item in known])
    added = []
    for item in items:
        if identity(item) not in seen:
            seen.add(identity(item))
            added.append(item)
    known.extend(added)
    return added

def ends(relation: dict) -> tuple:
    return relation["from"], relation["to"], relation["relationType"]

def around(graph: dict, entities: list[dict]) -> dict:
    names = set([entity["name"] for entity in entities])
    return {"entities": entities, "relations": [r for r in graph["relations"] if r["from"] in names or r["to"] in names]}

def create_entities(entities: list[dict]):
    """Add entities to the graph. One whose name is taken is skipped."""
    entities = [only(ENTITY, entity) for entity in entities]
    return {"entities": change(lambda graph: extend(graph["entities"], entities, lambda entity: entity["name"]))}

def create_relations(relations: list[dict]):
    """Add relations between entities, in the active voice, such as works_at. A duplicate is skipped."""
    relations = [only(RELATION, relation) for relation in relations]
    return {"relations": change(lambda graph: extend(graph["relations"], relations, ends))}

def add_observations(observations: list[dict]):
    """Add facts to entities that exist, one fact to a string."""

    def add(graph: dict, name: str, contents: list[str]):
        for entity in graph["entities"]:
            if entity["name"] == name:
                return {"entityName": name, "addedObservations": extend(entity["observations"], contents, str)}
        fail("Entity with name %s not found" % name)

    return {"results": change(lambda graph: [add(graph, o["entityName"], o["contents"]) for o in observations])}

def delete_entities(entityNames: list[str]):
    """Remove entities, and every relation to or from them."""

    def delete(graph: dict):
        graph["entities"] = [e for e in graph["entities"] if e["name"] not in entityNames]
        graph["relations"] = [r for r in graph["relations"] if r["from"] not in entityNames and r["to"] not in entityNames]

    change(delete)
    return {"success": True, "message": "Entities deleted successfully"}

def delete_observations(deletions: list[dict]):
    """Remove facts from entities."""
    gone = set([(d["entityName"], fact) for d in deletions for fact in d["observations"]])

    def delete(graph: dict):
        for entity in graph["entities"]:
            entity["observations"] = [fact for fact in entity["observations"] if (entity["name"], fact) not in gone]

    change(delete)
    return {"success": True, "message": "Observations deleted successfully"}

def delete_relations(relations: list[dict]):
    """Remove relations."""
    gone = set([ends(relation) for relation in relations])
    change(lambda graph: graph.update(relations=[r for r in graph["relations"] if ends(r) not in gone]))
    return {"success": True, "message": "Relations deleted successfully"}

def read_graph():
    """Read every entity and relation."""
    return store.open(DATABASE).get("graph") or imported()

def search_nodes(query: str):
    """Find the entities whose name, type or observations contain the query, in any case, with their relations."""
    graph, query = read_graph(), query.lower()
    matches = lambda e: any([query in text.lower() for text in [e["name"], e["entityType"]] + e["observations"]])
    return around(graph, [entity for entity in graph["entities"] if matches(entity)])

def open_nodes(names: list[str]):
    """Read entities by name, with their relations."""
    graph = read_graph()
    return around(graph, [entity for entity in graph["entities"] if entity["name"] in names])

def writer(fn, deletes: bool, **lists):
    params = {name: {"items": {"type": "object", "properties": fields, "required": list(fields)}} for name, fields in lists.items()}
    mcp.tool(fn, params=params, destructive=deletes, idempotent=True, open_world=False)

writer(create_entities, False, entities=ENTITY)
writer(create_relations, False, relations=RELATION)
writer(add_observations, False, observations={"entityName": TEXT, "contents": TEXTS})
writer(delete_entities, True)
writer(delete_observations, True, deletions={"entityName": TEXT, "observations": TEXTS})
writer(delete_relations, True, relations=RELATION)
for reader in [read_graph, search_nodes, open_nodes]:
    mcp.tool(reader, read_only=True, open_world=False)
mcp.resource(URI, read_graph, name="knowledge-graph", mime_type="application/json")
