def serve(files: dict[str, str]):
    for name, text in files.items():
        fs.write(fs.join(test.dir(), "work", name), text)
    test.serve(args=[fs.join(test.dir(), "work")])

def read(path: str) -> str:
    return test.call("read_text_file", {"path": path}).text

def test_write_move_and_read():
    serve({})
    test.call("write_file", {"path": "notes/a.txt", "content": "héllo"})
    test.call("move_file", {"source": "notes", "destination": "kept"})
    test.equal(read("kept/a.txt"), "héllo")
    test.equal(test.call("read_file", {"path": "kept/a.txt"}).text, "héllo")
    test.equal(test.call("list_directory", {"path": "."}).text, "[DIR] kept")

def test_nothing_outside_the_folder():
    serve({"a.txt": ""})
    fs.write(fs.join(test.dir(), "work-old", "secret"), "")
    for path in ["../work-old/secret", fs.join(test.dir(), "work-old", "secret"), "~"]:
        test.contains(test.fails("read_text_file", {"path": path}).text, "Access denied")

def test_roots_narrow_the_folder():
    serve({"app/a.txt": "A", "b.txt": "B"})
    test.on_roots([fs.join(test.dir(), "work", "app")])
    test.equal(read("a.txt"), "A")
    test.contains(test.fails("read_text_file", {"path": "../b.txt"}).text, "Access denied")

def test_edit_keeps_indentation_and_line_ends():
    serve({"a.py": "def f():\r\n\tx = 1\r\n\ty = 2\r\n"})
    diff = test.call("edit_file", {"path": "a.py", "edits": [{"oldText": "x = 1\ny = 2", "newText": "x = 1\ny = 3"}]}).text
    test.contains(diff, "+\ty = 3")
    test.equal(read("a.py"), "def f():\r\n\tx = 1\r\n\ty = 3\r\n")

def test_an_edit_changes_only_what_it_names():
    for before, old, new, after in [
        ("a\r\nb\r\n", "\nb", "\nB", "a\r\nB\r\n"),
        ("a\nb\nc\r\n", "a\nb", "A\nB", "A\nB\nc\r\n"),
        ("a\r\nb\nc\r\nd\n", "a\nb\nc", "é\ny", "é\r\ny\r\nd\n"),
        ("a\r\nb", "b", "b\nc", "a\r\nb\r\nc"),
        ("a", "a", "a\nb", "a\nb"),
        ("\tif a:\n\t\tb\n", "if a:\n    b", "if a:\n    c", "\tif a:\n\t\tc\n"),
        ("x\n\n  a\n  b\n", "\na\nb", "\na\nc", "x\n\n  a\n  c\n"),
        ("  a\r\n  b\r\nc\r\n", "a\nb\n", "", "c\r\n"),
    ]:
        serve({"a.txt": before})
        test.call("edit_file", {"path": "a.txt", "edits": [{"oldText": old, "newText": new}]})
        test.equal(read("a.txt"), after)

def test_an_edit_needs_one_place():
    serve({"a.txt": "x\nx\nx\n"})
    for old, why in {"x\nx\n": "matches 2", " x ": "matches 3", "  ": "matches 0"}.items():
        test.contains(test.fails("edit_file", {"path": "a.txt", "edits": [{"oldText": old, "newText": "y"}]}).text, why)

def test_a_folders_name_is_not_given_to_a_file():
    serve({"a.txt": "A"})
    test.contains(test.fails("move_file", {"source": "a.txt", "destination": "old/"}).text, "names a folder")
    test.contains(test.fails("write_file", {"path": "old/", "content": ""}).text, "names a folder")
    test.call("move_file", {"source": "a.txt", "destination": "old/2024/a.txt"})
    test.equal(read("old/2024/a.txt"), "A")

def test_a_pattern_may_be_spelled_as_a_path():
    serve({"src/a.py": "", "cache/src/b.py": ""})
    work = fs.resolve(fs.join(test.dir(), "work"))
    for pattern in ["./src/*", "/src/*", work + "/src/*"]:
        found = test.call("search_files", {"path": ".", "pattern": pattern, "excludePatterns": ["./cache"]}).text
        test.equal(found, fs.join(work, "src/a.py"))

def test_parallel_edits_all_apply():
    serve({"a.txt": "a b c d e"})
    parallel(lambda x: test.call("edit_file", {"path": "a.txt", "edits": [{"oldText": x, "newText": x.upper()}]}), list("abcde"))
    test.equal(read("a.txt"), "A B C D E")

def test_tree():
    serve({"src/a.py": "", "src/cache/b.pyc": "", "src-old": ""})
    tree = test.call("directory_tree", {"path": ".", "excludePatterns": ["cache"]}).text
    test.equal(json.decode(tree), [
        {"name": "src", "type": "directory", "children": [{"name": "a.py", "type": "file"}]},
        {"name": "src-old", "type": "file"},
    ])

def test_a_name_is_found_as_a_person_would_type_it():
    real, typed = "l’e\u0301te\u0301/9.41\u202fAM.txt", "l'été/9.41 AM.txt"
    serve({real: "one"})
    test.call("edit_file", {"path": typed, "edits": [{"oldText": "one", "newText": "two"}]})
    test.equal([read(typed), read(real)], ["two", "two"])
    test.contains(test.call("search_files", {"path": ".", "pattern": "* AM.txt"}).text, "9.41\u202fAM.txt")
    test.call("move_file", {"source": typed, "destination": typed})
    test.equal(test.call("list_directory", {"path": "l'été"}).text, "[FILE] 9.41 AM.txt")

def test_a_name_that_looks_alike_is_neither_overwritten_nor_guessed_at():
    serve({"a\u202fb": "narrow", "c\u202fd": "", "c\u00a0d": ""})
    test.call("write_file", {"path": "a b", "content": "plain"})
    test.equal([read("a b"), read("a\u202fb")], ["plain", "narrow"])
    test.fails("read_text_file", {"path": "c d"})

def test_only_an_image_that_models_take_is_sent_as_one():
    svg = '<svg xmlns="http://www.w3.org/2000/svg"/>'
    serve({"a.svg": svg, "a.bmp": "BM\0\0", "a.png": b"\x89PNG\r\n\x1a\n", "a.wav": "RIFF\0\0\0\0WAVEfmt "})
    for name, kind in {"a.svg": "text", "a.bmp": "resource", "a.png": "image", "a.wav": "audio"}.items():
        test.equal(test.call("read_media_file", {"path": name}).content[0]["type"], kind)
    test.equal(test.call("read_media_file", {"path": "a.svg"}).text, svg)

def test_a_directory_that_exists_is_not_reported_as_created():
    serve({"a.txt": ""})
    test.equal(test.call("create_directory", {"path": "new"}).text, "Successfully created directory new")
    test.contains(test.call("create_directory", {"path": "new"}).text, "exists already")
    test.fails("create_directory", {"path": "a.txt"})

def test_tools_have_titles_and_text_is_structured_too():
    serve({"a.txt": "A"})
    tools = test.request("tools/list")["tools"]
    test.equal(sum("title" in tool for tool in tools), 14)
    test.equal([tool["name"] for tool in tools if "outputSchema" not in tool], ["read_media_file"])
    test.equal(test.call("read_text_file", {"path": "a.txt"}).structured, {"content": "A"})
    serve({"long.txt": "A" * 17_000_000})  # two copies would not fit in a message
    test.equal(len(read("long.txt")), 17_000_000)
