ADA = {"name": "Ada", "entityType": "person", "observations": ["Writes programs"]}
ENGINE = {"name": "Engine", "entityType": "machine", "observations": []}
WORKS = {"from": "Ada", "to": "Engine", "relationType": "works_on"}

def serve(name: str = "graph.db"):
    test.serve(args=[fs.join(test.dir(), name)])

def fill():
    serve()
    test.call("create_entities", {"entities": [ADA, ENGINE]})
    test.call("create_relations", {"relations": [WORKS]})

def graph() -> dict:
    return test.call("read_graph").structured

def test_the_graph_outlasts_a_restart():
    fill()
    serve()
    test.equal(graph(), {"entities": [ADA, ENGINE], "relations": [WORKS]})
    test.equal(json.decode(test.read("memory://knowledge-graph")["text"]), graph())

def test_duplicates_are_skipped():
    fill()
    loom = ENGINE | {"name": "Loom"}
    test.equal(test.call("create_entities", {"entities": [ADA, loom, loom]}).structured, {"entities": [loom]})
    test.equal(test.call("create_relations", {"relations": [WORKS]}).structured, {"relations": []})
    added = test.call("add_observations", {"observations": [{"entityName": "Ada", "contents": ["Writes programs", "Rides"]}]})
    test.equal(added.structured, {"results": [{"entityName": "Ada", "addedObservations": ["Rides"]}]})

def test_a_failed_call_changes_nothing():
    fill()
    observations = [{"entityName": name, "contents": ["New"]} for name in ["Ada", "Nobody"]]
    test.contains(test.fails("add_observations", {"observations": observations}).text, "Nobody not found")
    test.contains(test.fails("create_entities", {"entities": [{"name": "Half"}]}).text, "entityType")
    test.equal(graph()["entities"], [ADA, ENGINE])

def test_search_and_open():
    fill()
    test.equal(test.call("search_nodes", {"query": "PROGRAM"}).structured, {"entities": [ADA], "relations": [WORKS]})
    test.equal(test.call("open_nodes", {"names": ["Engine", "Nobody"]}).structured, {"entities": [ENGINE], "relations": [WORKS]})

def test_deleting():
    fill()
    test.call("delete_observations", {"deletions": [{"entityName": "Ada", "observations": ["Writes programs"]}]})
    test.call("delete_relations", {"relations": [WORKS]})
    test.equal(graph(), {"entities": [ADA | {"observations": []}, ENGINE], "relations": []})
    test.call("create_relations", {"relations": [WORKS]})
    test.call("delete_entities", {"entityNames": ["Ada"]})
    test.equal(graph(), {"entities": [ENGINE], "relations": []})

def test_the_reference_servers_file_is_taken_over():
    path = fs.join(test.dir(), "memory.jsonl")
    text = "\ufeff" + json.encode({"type": "entity"} | ADA) + "\r\n\r\n" + json.encode({"type": "relation"} | WORKS)
    fs.write(path, text)
    test.serve(env={"MEMORY_FILE_PATH": path})
    test.call("create_entities", {"entities": [ENGINE]})
    test.equal(graph(), {"entities": [ADA, ENGINE], "relations": [WORKS]})
    test.call("delete_entities", {"entityNames": ["Ada", "Engine"]})
    serve("memory.jsonl")
    test.equal(graph(), {"entities": [], "relations": []})
    test.equal(fs.read_bytes(path), bytes(text))

def test_a_damaged_line_is_named():
    serve("memory.jsonl")
    good = {"type": "entity"} | ADA
    for line in ['{"type": "ent', json.encode(good | {"name": None}), json.encode(good | {"observations": "one"})]:
        fs.write(fs.join(test.dir(), "memory.jsonl"), json.encode(good) + "\n" + line)
        test.contains(test.fails("create_entities", {"entities": [ENGINE]}).text, "memory.jsonl:2")

def test_an_old_entity_needs_only_its_name():
    serve("memory.jsonl")
    old = [{"name": "Ada", "entityType": "person"}, {"name": "Adam", "observations": None}]
    fs.write(fs.join(test.dir(), "memory.jsonl"), "\n".join(json.encode({"type": "entity", **entity}) for entity in old))
    test.equal(test.call("search_nodes", {"query": "ada"}).structured["entities"], [
        {"name": "Ada", "entityType": "person", "observations": []},
        {"name": "Adam", "entityType": "", "observations": []},
    ])

def test_a_deletion_names_what_it_did_not_find():
    fill()
    facts = lambda *texts: {"deletions": [{"entityName": "Ada", "observations": texts}]}
    for tool, arguments, success, message in [
        ("delete_entities", {"entityNames": ["Adda"]}, False, 'Nothing was deleted. Not found: ["Adda"]'),
        ("delete_entities", {"entityNames": []}, True, "Nothing was deleted"),
        ("delete_relations", {"relations": [WORKS | {"to": "Loom"}]}, False, 'Nothing was deleted. Not found: [["Ada","Loom","works_on"]]'),
        ("delete_observations", facts("Rides", "Writes programs"), False, 'Deleted 1 of 2 observations. Not found: [["Ada","Rides"]]'),
        ("delete_relations", {"relations": [WORKS, WORKS]}, True, "Relations deleted successfully"),
        ("delete_entities", {"entityNames": ["Engine", "Loom"]}, False, 'Deleted 1 of 2 entities. Not found: ["Loom"]'),
        ("delete_entities", {"entityNames": ["Ada"]}, True, "Entities deleted successfully"),
    ]:
        test.equal(test.call(tool, arguments).structured, {"success": success, "message": message})

def test_a_key_that_a_model_adds_is_left_out():
    serve()
    test.call("create_entities", {"entities": [ADA | {"type": "entity"}]})
    test.call("create_relations", {"relations": [WORKS | {"type": "relation"}]})
    test.equal(graph(), {"entities": [ADA], "relations": [WORKS]})

def test_every_tool_has_a_title_and_an_output_schema():
    tools = test.request("tools/list")["tools"]
    test.equal(sum("title" in tool and "outputSchema" in tool for tool in tools), 9)
