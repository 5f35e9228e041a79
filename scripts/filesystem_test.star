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

def test_parallel_edits_all_apply():
    serve({"a.txt": "a b c d e"})
    parallel(lambda x: test.call("edit_file", {"path": "a.txt", "edits": [{"oldText": x, "newText": x.upper()}]}), list("abcde".elems()))
    test.equal(read("a.txt"), "A B C D E")

def test_tree():
    serve({"src/a.py": "", "src/cache/b.pyc": "", "src-old": ""})
    tree = test.call("directory_tree", {"path": ".", "excludePatterns": ["cache"]}).text
    test.equal(json.decode(tree), [
        {"name": "src", "type": "directory", "children": [{"name": "a.py", "type": "file"}]},
        {"name": "src-old", "type": "file"},
    ])
