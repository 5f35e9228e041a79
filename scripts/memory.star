"""Remembers entities, what is known of them, and how they relate, as a knowledge graph."""

# mcpscript serve memory.star -- FILE
# Several servers may share one file. Given memory.jsonl, from the reference server, the graph
# starts as a copy of it and lives in memory.db beside it.

mcp.allow(env=["MEMORY_FILE_PATH"])
FILE = fs.join(fs.cwd(), mcp.args[0]) if mcp.args else env.get("MEMORY_FILE_PATH") or "memory.jsonl"
DATABASE = FILE.rpartition(".")[0] + ".db" if FILE.endswith((".jsonl", ".json")) else FILE
mcp.allow(read=[FILE], write=[DATABASE])

URI = "memory://knowledge-graph"
READS = dict(read_only=True, open_world=False)
ADDS = dict(destructive=False, idempotent=True, open_world=False)
DELETES = dict(destructive=True, idempotent=True, open_world=False)

class Entity(TypedDict, closed=False):  # models often add a key, such as "type"
    name: str
    entityType: str
    observations: list[str]

Relation = TypedDict("Relation", {"from": str, "to": str, "relationType": str}, closed=False)
NewFacts = TypedDict("NewFacts", {"entityName": str, "contents": list[str]}, closed=False)
OldFacts = TypedDict("OldFacts", {"entityName": str, "observations": list[str]}, closed=False)
AddedFacts = TypedDict("AddedFacts", {"entityName": str, "addedObservations": list[str]})
Results = TypedDict("Results", {"results": list[AddedFacts]})
Entities = TypedDict("Entities", {"entities": list[Entity]})
Relations = TypedDict("Relations", {"relations": list[Relation]})
Graph = TypedDict("Graph", {"entities": list[Entity], "relations": list[Relation]})
Deletion = TypedDict("Deletion", {"success": bool, "message": str})

def ends(relation: Relation) -> tuple[str, str, str]:
    return relation["from"], relation["to"], relation["relationType"]

def imported() -> Graph:
    graph = Graph(entities=[], relations=[])
    for number, line in enumerate(fs.lines(FILE) if FILE != DATABASE and fs.exists(FILE) else [], 1):
        if not line.strip():
            continue
        try:
            item = json.decode(line)
            if item["type"] == "entity":
                name, kind, facts = item["name"], item.get("entityType") or "", item.get("observations") or []
                assert all(isinstance(text, str) for text in [name, kind] + facts)
                graph["entities"].append(Entity(name=name, entityType=kind, observations=facts))
            else:
                assert item["type"] == "relation" and all(isinstance(text, str) for text in ends(item))
                graph["relations"].append({key: item[key] for key in ["from", "to", "relationType"]})
        except Exception:
            raise ValueError(f"{FILE}:{number} is not an entity or a relation. Mend or remove that line: {line!r:.200}")
    return graph

def change(edit: Callable[[Graph], list]) -> list:
    """Saves what edit does to the graph. Both return what was added or removed."""
    done = []

    def apply(graph: Graph | None) -> Graph:
        graph = graph or imported()
        done.extend(edit(graph))
        return graph

    store.open(DATABASE).update("graph", apply)
    if any(done):
        mcp.changed(URI)
    return done

def add_new(known: list, items: list, identity: Callable) -> list:
    """Appends the items that are new, and returns those."""
    seen, added = {identity(item) for item in known}, []
    for item in items:
        if identity(item) not in seen:
            seen.add(identity(item))
            added.append(item)
    known.extend(added)
    return added

def take_out(known: list, unwanted: Callable) -> list:
    """Removes the unwanted items, and returns those."""
    if removed := [item for item in known if unwanted(item)]:
        known[:] = [item for item in known if not unwanted(item)]
    return removed

def deletion(kind: str, asked: set, found: Iterable) -> Deletion:
    missing = asked.difference(found)
    if asked and not missing:
        return {"success": True, "message": f"{kind} deleted successfully"}
    done = "Nothing was deleted" if missing == asked else f"Deleted {len(asked) - len(missing)} of {len(asked)} {kind.lower()}"
    return {"success": not missing, "message": f"{done}. Not found: {json.encode(missing)}" if missing else done}

def with_relations(matches: Callable[[Entity], bool]) -> Graph:
    graph = read_graph()
    entities = [entity for entity in graph["entities"] if matches(entity)]
    names = {entity["name"] for entity in entities}
    return {"entities": entities, "relations": [r for r in graph["relations"] if r["from"] in names or r["to"] in names]}

@mcp.tool(title="Create Entities", **ADDS)
def create_entities(entities: list[Entity]) -> Entities:
    """Add entities to the graph. One whose name is taken is skipped, with its observations."""
    return {"entities": change(lambda graph: add_new(graph["entities"], entities, lambda entity: entity["name"]))}

@mcp.tool(title="Create Relations", **ADDS)
def create_relations(relations: list[Relation]) -> Relations:
    """Add relations between entities, in the active voice, such as works_at. A duplicate is skipped."""
    return {"relations": change(lambda graph: add_new(graph["relations"], relations, ends))}

@mcp.tool(title="Add Observations", **ADDS)
def add_observations(observations: list[NewFacts]) -> Results:
    """Add facts to entities that exist, one fact to a string."""

    def add(graph: Graph, name: str, contents: list[str]) -> list[str]:
        for entity in graph["entities"]:
            if entity["name"] == name:
                return add_new(entity["observations"], contents, str)
        raise LookupError(f"Entity with name {name} not found")

    added = change(lambda graph: [add(graph, o["entityName"], o["contents"]) for o in observations])
    return {"results": [{"entityName": o["entityName"], "addedObservations": facts} for o, facts in zip(observations, added)]}

@mcp.tool(title="Delete Entities", **DELETES)
def delete_entities(entityNames: list[str]) -> Deletion:
    """Remove entities, and every relation to or from them."""
    names = set(entityNames)
    gone = change(lambda graph: take_out(graph["entities"], lambda e: e["name"] in names)
        + take_out(graph["relations"], lambda r: r["from"] in names or r["to"] in names))
    return deletion("Entities", names, (item.get(key) for item in gone for key in ["name", "from", "to"]))

@mcp.tool(title="Delete Observations", **DELETES)
def delete_observations(deletions: list[OldFacts]) -> Deletion:
    """Remove facts from entities."""
    facts = {(d["entityName"], fact) for d in deletions for fact in d["observations"]}

    def delete(entity: Entity) -> list[tuple[str, str]]:
        return [(entity["name"], fact) for fact in take_out(entity["observations"], lambda fact: (entity["name"], fact) in facts)]

    return deletion("Observations", facts, change(lambda graph: [fact for e in graph["entities"] for fact in delete(e)]))

@mcp.tool(title="Delete Relations", **DELETES)
def delete_relations(relations: list[Relation]) -> Deletion:
    """Remove relations."""
    unwanted = set(map(ends, relations))
    gone = change(lambda graph: take_out(graph["relations"], lambda r: ends(r) in unwanted))
    return deletion("Relations", unwanted, map(ends, gone))

@mcp.resource(URI, name="knowledge-graph", title="Knowledge Graph", mime_type="application/json")
@mcp.tool(title="Read Graph", **READS)
def read_graph() -> Graph:
    """Read every entity and relation."""
    return store.open(DATABASE).get("graph") or imported()

@mcp.tool(title="Search Nodes", **READS)
def search_nodes(query: str) -> Graph:
    """Find the entities whose name, type or observations contain the query, in any case, with their relations."""
    query = query.lower()
    return with_relations(lambda e: any(query in text.lower() for text in [e["name"], e["entityType"], *e["observations"]]))

@mcp.tool(title="Open Nodes", **READS)
def open_nodes(names: list[str]) -> Graph:
    """Read entities by name, with their relations."""
    return with_relations(lambda entity: entity["name"] in names)
