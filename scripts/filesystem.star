"""Reads, writes and searches files. A relative path starts at the first allowed directory."""

# mcpscript serve filesystem.star -- FOLDER...
# Without those it serves what the flags grant, so --allow-read FOLDER serves one read-only.

FOLDERS = [fs.join(fs.cwd(), folder) for folder in mcp.args]
mcp.allow(write=FOLDERS)

def allowed_folders() -> list[str]:
    """Where the client's roots and the served folders overlap, or else all of those."""
    served = [fs.resolve(folder) for folder in FOLDERS] or fs.allowed()
    roots, _ = catch(mcp.roots)
    overlap = set()
    for path in [root["path"] for root in roots or [] if "path" in root]:
        root = catch(fs.resolve, path)[0] or path  # a root may be wider than the grants
        overlap.update([root for folder in served if fs.inside(root, folder)])
        overlap.update([folder for folder in served if fs.inside(folder, root)])
    return list(overlap) or served or fail("No directory is allowed. Start the server with its folders after --")

def checked(path: str, folders: list[str] | None = None) -> str:
    folders = folders or allowed_folders()
    real, refused = catch(fs.resolve, fs.join(folders[0], path))
    if refused or not any([fs.inside(real, folder) for folder in folders]):
        fail("Access denied: %s is outside the allowed directories: %s" % (path, ", ".join(folders)))
    return real

def checked_folder(path: str) -> str:
    real = checked(path)
    return real if fs.stat(real).is_dir else fail("%s is not a directory" % path)

def checked_name(path: str, folders: list[str]) -> str:
    """Like checked, but a link stands for itself."""
    name = fs.basename(path)
    if not name.strip("./\\~"):
        return checked(path, folders)
    return checked(fs.dirname(path.rstrip("/")), folders) + "/" + name + ("/" if path.endswith("/") else "")

def read_text_file(path: str, head: int | None = None, tail: int | None = None):
    """Read a file as text.

    Args:
        head: read only this many lines from the start
        tail: read only this many lines from the end
    """
    return fs.read(checked(path), head=head, tail=tail)

def read_media_file(path: str):
    """Read an image, a sound or another binary file."""
    path = checked(path)
    data = fs.read_bytes(path)
    for kind in [mcp.image, mcp.audio]:
        block, mismatch = catch(kind, data)
        if not mismatch:
            return block
    return mcp.embed("file:///" + http.quote(path.replace("\\", "/").lstrip("/"), safe="/:"), data)

def read_multiple_files(paths: list[str]):
    """Read several text files. One that fails does not stop the others."""
    folders = allowed_folders()

    def read(path: str) -> str:
        text, error = catch(lambda: fs.read(checked(path, folders)))
        return "%s: Error - %s" % (path, error) if error else "%s:\n%s\n" % (path, text)

    return "\n---\n".join(parallel(read, paths))

def write_file(path: str, content: str):
    """Create a file, or replace all that it holds."""
    fs.write(checked(path) + ("/" if path.endswith("/") else ""), content)
    return "Successfully wrote to " + path

def indent_of(line: str) -> str:
    return line[:len(line) - len(line.lstrip())]

def match_lines(text: str, old: str, new: str) -> tuple:
    """Counts the places that differ from old only in the space around lines. Gives the first, with new indented to suit."""
    lines, old_lines, new_lines = text.split("\n"), old.split("\n"), new.split("\n")
    if old.endswith("\n"):
        old_lines, new_lines = old_lines[:-1], new_lines if new_lines[-1] else new_lines[:-1]
    bare, wanted = [line.strip() for line in lines], [line.strip() for line in old_lines]
    starts = [i for i in range(len(lines)) if bare[i] == wanted[0] and bare[i:i + len(wanted)] == wanted]
    if not starts or not any(wanted):
        return 0, None
    found, indents = lines[starts[0]:][:len(wanted)], {}
    for given, real in zip(old_lines, found):
        if given.strip():
            indents.setdefault(indent_of(given), indent_of(real))
    given, real = indents.items()[0]
    moved = [line and indents.get(indent_of(line), real + indent_of(line).removeprefix(given)) + line.lstrip() for line in new_lines]
    start = len("\n".join(lines[:starts[0]] + [""]))
    return len(starts), (start, start + len("\n".join(found)) + (0 if moved else 1), "\n".join(moved))

def replace_once(text: str, old: str, new: str) -> str:
    """Matches whatever the line ends are, and leaves those outside the match as they were."""
    plain, old, new = [part.replace("\r\n", "\n") for part in [text, old, new]]
    start = plain.find(old)
    if start < 0:
        found, place = match_lines(plain, old, new)
    else:
        found = max(plain.count(old), 1 if plain.rfind(old) == start else 2)  # count misses those that overlap
        place = start, start + len(old), new
    if found != 1:
        fail("oldText must match exactly one place, but matches %d. Nothing was changed.\n%s" % (found, old))
    start, end, new = place
    lines = text.split("\n")
    before, through = plain[:start].split("\n"), plain[:end].split("\n")
    start, end = [len("\n".join(lines[:len(part) - 1] + part[-1:])) for part in [before, through]]
    is_dos = lines[min(len(before), len(lines) - 1) - 1].endswith("\r")
    return text[:start] + (new.replace("\n", "\r\n") if is_dos else new) + text[end:]

def edit_file(path: str, edits: list[dict], dryRun: bool = False):
    """Replace parts of a text file, and show the changes as a diff. Either all edits apply, or none.

    Args:
        edits: applied in order; each oldText must match one place
        dryRun: only show the diff
    """
    diffs = []

    def apply(before: str) -> str | None:
        after = before
        for edit in edits:
            after = replace_once(after, edit["oldText"], edit["newText"])
        diffs.append(strings.diff(before, after, old_name=path, new_name=path))
        return None if dryRun else after

    fs.update(checked(path), apply)
    return "```diff\n%s```" % diffs[0] if diffs[0] else "No changes"

def create_directory(path: str):
    """Create a directory and its parents. One that exists is left as it is."""
    fs.mkdir(checked(path))
    return "Successfully created directory " + path

def entries(folder: str) -> list[tuple]:
    folders = set([fs.basename(name) for name in fs.glob("*/", root=folder)])
    return [("[DIR]" if name in folders else "[FILE]", name) for name in fs.list(folder)]

def list_directory(path: str):
    """List a directory, marking each entry as [FILE] or [DIR]."""
    return "\n".join(["%s %s" % entry for entry in entries(checked(path))]) or "The directory is empty"

def readable_size(size: float) -> str:
    for unit in ["B", "KB", "MB", "GB", "TB"]:
        if size < 1024 or unit == "TB":
            return format(size, ".0f" if unit == "B" else ".2f") + " " + unit
        size /= 1024

def list_directory_with_sizes(path: str, sortBy: Literal["name", "size"] = "name"):
    """List a directory with the size of each file, and the totals."""
    folder, rows = checked(path), []
    for kind, name in entries(folder):
        info, _ = catch(fs.stat, folder + "/" + name)  # a link may lead nowhere
        rows.append((kind, name, info.size if info and info.is_file else 0))
    if sortBy == "size":
        rows = sorted(rows, key=lambda row: -row[2])
    lines = ["%s %s%s" % (kind, name, "" if kind == "[DIR]" else "  " + readable_size(size)) for kind, name, size in rows]
    files = len([row for row in rows if row[0] == "[FILE]"])
    total = readable_size(sum([row[2] for row in rows]))
    return "\n".join(lines + ["", "Total: %d files, %d directories" % (files, len(rows) - files), "Combined size: " + total])

def move_file(source: str, destination: str):
    """Move or rename a file or directory. Fails if the destination exists."""
    folders = allowed_folders()
    fs.move(checked_name(source, folders), checked_name(destination, folders))
    return "Successfully moved %s to %s" % (source, destination)

def search_files(path: str, pattern: str, excludePatterns: list[str] = []):
    """Find files and directories by name, at any depth below a directory.

    Args:
        pattern: a glob, such as *.py or src/**/test_*
        excludePatterns: globs for what to pass over, such as node_modules
    """
    folder = checked_folder(path)
    pattern = pattern.removeprefix(folder + "/").removeprefix("./").lstrip("/") or "*"
    found = fs.glob("**/" + pattern, exclude=excludePatterns, root=folder)
    return "\n".join([fs.join(folder, name) for name in found]) or "No matches found"

def directory_tree(path: str, excludePatterns: list[str] = []):
    """Describe all that is below a directory, as JSON.

    Args:
        excludePatterns: globs for what to pass over, such as node_modules
    """
    folder = checked_folder(path)
    children = {name: [] for name in fs.glob("**/", exclude=excludePatterns, root=folder) + ["."]}
    for name in fs.glob("**", exclude=excludePatterns, root=folder):
        parent, _, last = name.rpartition("/")
        entry = {"type": "directory", "children": children[name]} if name in children else {"type": "file"}
        children.get(parent or ".", []).append({"name": last} | entry)
    return json.encode(children["."], indent=2)

def get_file_info(path: str):
    """Show the size, times, type and permissions of a file or directory."""
    info = fs.stat(checked(path))
    return "\n".join([
        "size: %d" % info.size,
        "created: " + (time.format(info.created) if info.created else "unknown"),
        "modified: " + time.format(info.modified),
        "accessed: " + time.format(info.accessed),
        "isDirectory: " + json.encode(info.is_dir),
        "isFile: " + json.encode(info.is_file),
        "permissions: %o" % info.mode,
    ])

def list_allowed_directories():
    """List the directories that this server may use."""
    return "\n".join(["Allowed directories:"] + allowed_folders())

EDIT = {
    "type": "object",
    "properties": {"oldText": {"type": "string", "minLength": 1}, "newText": {"type": "string"}},
    "required": ["oldText", "newText"],
}

for reader in [
    read_text_file, read_media_file, read_multiple_files, list_directory, list_directory_with_sizes,
    search_files, directory_tree, get_file_info, list_allowed_directories,
]:
    mcp.tool(reader, read_only=True, open_world=False)

mcp.tool(read_text_file, name="read_file", description="Deprecated: use read_text_file.", read_only=True, open_world=False)
mcp.tool(write_file, read_only=False, idempotent=True, destructive=True, open_world=False)
mcp.tool(edit_file, params={"edits": {"items": EDIT}}, read_only=False, idempotent=False, destructive=True, open_world=False)
mcp.tool(create_directory, read_only=False, idempotent=True, destructive=False, open_world=False)
mcp.tool(move_file, read_only=False, idempotent=False, destructive=True, open_world=False)
