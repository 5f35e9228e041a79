"""Reads, writes and searches files. A relative path starts at the first allowed directory."""

# mcpscript serve filesystem.star -- FOLDER...
# Without those it serves what the flags grant, so --allow-read FOLDER serves one read-only.

import os

FOLDERS = [fs.join(fs.cwd(), folder) for folder in mcp.args]
mcp.allow(write=FOLDERS)

READS = dict(read_only=True, open_world=False)
WRITES = dict(read_only=False, open_world=False)
Excluded = Annotated[list[str], "globs for what to pass over, such as node_modules"]

class Edit(TypedDict, closed=False):
    oldText: Annotated[str, Field(min_length=1)]
    newText: str

class Text(TypedDict):
    content: str

def reply(*lines: str) -> mcp.Result:
    """Gives a model plain text, and a program the same as a Text."""
    text = "\n".join(lines)
    copy = text if len(text) < 8_000_000 else "This is too long to send twice. Read the text block."
    return mcp.result(text, structured=Text(content=copy))

def allowed_folders() -> list[str]:
    """Where the client's roots and the served folders overlap, or else all of those."""
    served = [fs.resolve(folder) for folder in FOLDERS] or fs.allowed()
    if not served:
        raise PermissionError("No directory is allowed. Start the server with its folders after --")
    roots, _ = catch(mcp.roots)  # not every client has roots
    overlap = set()
    for path in (root["path"] for root in roots or [] if "path" in root):
        root = catch(fs.resolve, path)[0] or path  # a root may be wider than the grants
        overlap |= {root for folder in served if fs.inside(root, folder)}
        overlap |= {folder for folder in served if fs.inside(folder, root)}
    return list(overlap) or served

def as_typed(name: str) -> str:
    return re.sub("[\u00a0\u2000-\u200a\u202f\u3000]", " ", strings.normalize(name)).replace("’", "'")

def as_on_disk(path: str) -> str:
    """Mends a name that only looks like a file's, as when a screenshot's narrow space is typed as a plain one."""
    folder, name = os.path.split(path)
    try:
        if name and not fs.exists(path):
            folder = as_on_disk(folder)
            alike = [other for other in fs.list(folder) if as_typed(other) == as_typed(name)]
            name = alike[0] if len(alike) == 1 else name
    except OSError:
        pass  # whoever uses the path will say what is wrong with it
    return os.path.join(folder, name)

def checked(path: str, folders: list[str] | None = None, new: bool = False) -> str:
    """Returns the real path, if it is allowed. The name of a new file stays as it was typed."""
    folders = folders or allowed_folders()
    try:
        real = fs.resolve(fs.join(folders[0], path))
        if not fs.exists(real):
            real = fs.resolve(os.path.join(as_on_disk(fs.dirname(real)), fs.basename(real)) if new else as_on_disk(real))
        if any(fs.inside(real, folder) for folder in folders):
            return real
    except PermissionError:
        pass
    raise PermissionError(f"Access denied: {path} is outside the allowed directories: {', '.join(folders)}")

def checked_folder(path: str) -> str:
    real = checked(path)
    if not fs.stat(real).is_dir:
        raise NotADirectoryError(f"{path} is not a directory")
    return real

def checked_name(path: str, folders: list[str]) -> str:
    """Like checked, but a link stands for itself."""
    path, name = slashed(path), fs.basename(path)
    if not name.strip("./\\~"):
        return checked(path, folders)
    return f"{checked(fs.dirname(path.rstrip('/')), folders)}/{name}{'/' if path.endswith('/') else ''}"

def slashed(path: str) -> str:
    """Turns the separators of Windows into slashes. Elsewhere a backslash is part of a name."""
    return path.replace(os.sep, "/")

@mcp.tool(name="read_file", title="Read File (Deprecated)", description="Deprecated: use read_text_file.", **READS)
@mcp.tool(title="Read Text File", **READS)
def read_text_file(path: str, head: int | None = None, tail: int | None = None) -> Text:
    """Read a file as text.

    Args:
        head: read only this many lines from the start
        tail: read only this many lines from the end
    """
    return reply(fs.read(checked(path), head=head, tail=tail))

@mcp.tool(title="Read Media File", **READS)
def read_media_file(path: str) -> mcp.Content | str:
    """Read an image, a sound or another binary file. An SVG image comes as text."""
    path = checked(path)
    data = fs.read_bytes(path)
    if data.startswith((b"\x89PNG", b"\xff\xd8\xff", b"GIF8")) or data[8:12] == b"WEBP":  # models refuse other images
        return mcp.image(data)
    if path.lower().endswith(".svg"):
        return fs.read(path)
    sound, _ = catch(mcp.audio, data)
    return sound or mcp.embed("file:///" + http.quote(slashed(path).lstrip("/"), safe="/:"), data)

@mcp.tool(title="Read Multiple Files", **READS)
def read_multiple_files(paths: list[str]) -> Text:
    """Read several text files. One that fails does not stop the others."""
    folders = allowed_folders()

    def read(path: str) -> str:
        try:
            return f"{path}:\n{fs.read(checked(path, folders))}\n"
        except Exception as error:
            return f"{path}: Error - {error}"

    return reply("\n---\n".join(parallel(read, paths)))

@mcp.tool(title="Write File", idempotent=True, destructive=True, **WRITES)
def write_file(path: str, content: str) -> Text:
    """Create a file, or replace all that it holds."""
    fs.write(checked(path, new=True) + ("/" if slashed(path).endswith("/") else ""), content)
    return reply(f"Successfully wrote to {path}")

def indent_of(line: str) -> str:
    return line.removesuffix(line.lstrip())

def match_lines(text: str, old: str, new: str) -> tuple[int, tuple[int, int, str] | None]:
    """Counts the places that differ from old only in the space around lines. Gives the first, with new indented to suit."""
    lines, old_lines, new_lines = text.split("\n"), old.split("\n"), new.split("\n")
    if old.endswith("\n"):
        old_lines, new_lines = old_lines[:-1], new_lines if new_lines[-1] else new_lines[:-1]
    bare, wanted = [line.strip() for line in lines], [line.strip() for line in old_lines]
    starts = [i for i, line in enumerate(bare) if line == wanted[0] and bare[i:i + len(wanted)] == wanted]
    if not starts or not any(wanted):
        return 0, None
    found, indents = lines[starts[0]:][:len(wanted)], {}
    for given, real in zip(old_lines, found):
        if given.strip():
            indents.setdefault(indent_of(given), indent_of(real))
    given, real = next(iter(indents.items()))
    moved = [line and indents.get(indent_of(line), real + indent_of(line).removeprefix(given)) + line.lstrip() for line in new_lines]
    start = len("\n".join([*lines[:starts[0]], ""]))
    return len(starts), (start, start + len("\n".join(found)) + (0 if moved else 1), "\n".join(moved))

def replace_once(text: str, old: str, new: str) -> str:
    """Matches whatever the line ends are, and leaves those outside the match as they were."""
    plain, old, new = (part.replace("\r\n", "\n") for part in (text, old, new))
    if (start := plain.find(old)) < 0:
        found, place = match_lines(plain, old, new)
    else:
        found = max(plain.count(old), 1 if plain.rfind(old) == start else 2)  # count misses those that overlap
        place = start, start + len(old), new
    if found != 1:
        raise ValueError(f"oldText must match exactly one place, but matches {found}. Nothing was changed.\n{old}")
    start, end, new = place
    lines, before, through = text.split("\n"), plain[:start].split("\n"), plain[:end].split("\n")
    start, end = (len("\n".join(lines[:len(part) - 1] + part[-1:])) for part in (before, through))
    is_dos = lines[min(len(before), len(lines) - 1) - 1].endswith("\r")
    return text[:start] + (new.replace("\n", "\r\n") if is_dos else new) + text[end:]

@mcp.tool(title="Edit File", idempotent=False, destructive=True, **WRITES)
def edit_file(path: str, edits: list[Edit], dryRun: bool = False) -> Text:
    """Replace parts of a text file, and show the changes as a diff. Either all edits apply, or none.

    Args:
        edits: applied in order; each oldText must match one place
        dryRun: only show the diff
    """
    diff = ""

    def apply(before: str) -> str | None:
        nonlocal diff
        after = before
        for edit in edits:
            after = replace_once(after, edit["oldText"], edit["newText"])
        diff = strings.diff(before, after, old_name=path, new_name=path)
        return None if dryRun or after == before else after

    fs.update(checked(path), apply)
    return reply(f"```diff\n{diff}```" if diff else "No changes")

@mcp.tool(title="Create Directory", idempotent=True, destructive=False, **WRITES)
def create_directory(path: str) -> Text:
    """Create a directory and its parents. One that exists is left as it is."""
    if os.path.isdir(folder := checked(path)):
        return reply(f"The directory {path} exists already")
    fs.mkdir(folder)
    return reply(f"Successfully created directory {path}")

@mcp.tool(title="Move File", idempotent=False, destructive=True, **WRITES)
def move_file(source: str, destination: str) -> Text:
    """Move or rename a file or directory. Fails if the destination exists."""
    folders = allowed_folders()
    fs.move(as_on_disk(checked_name(source, folders)), checked_name(destination, folders))
    return reply(f"Successfully moved {source} to {destination}")

def entries(folder: str) -> list[tuple[str, str]]:
    folders = {fs.basename(name) for name in fs.glob("*/", root=folder)}
    return [("[DIR]" if name in folders else "[FILE]", name) for name in fs.list(folder)]

@mcp.tool(title="List Directory", **READS)
def list_directory(path: str) -> Text:
    """List a directory, marking each entry as [FILE] or [DIR]."""
    return reply("\n".join(f"{kind} {name}" for kind, name in entries(checked(path))) or "The directory is empty")

def readable_size(size: float) -> str:
    for unit in ("B", "KB", "MB", "GB", "TB"):
        if size < 1024 or unit == "TB":
            return f"{size} B" if unit == "B" else f"{size:.2f} {unit}"
        size /= 1024

@mcp.tool(title="List Directory with Sizes", **READS)
def list_directory_with_sizes(path: str, sortBy: Literal["name", "size"] = "name") -> Text:
    """List a directory with the size of each file, and the totals."""
    folder, rows = checked(path), []
    for kind, name in entries(folder):
        info, _ = catch(fs.stat, f"{folder}/{name}")  # a link may lead nowhere
        size = info.size if info and info.is_file else 0
        rows.append((kind, size, f"{kind} {name}  {readable_size(size)}" if info and info.is_file else f"{kind} {name}"))
    if sortBy == "size":
        rows.sort(key=lambda row: -row[1])
    files, total = sum(kind == "[FILE]" for kind, _, _ in rows), sum(size for _, size, _ in rows)
    totals = f"\nTotal: {files} files, {len(rows) - files} directories\nCombined size: {readable_size(total)}"
    return reply("\n".join([line for _, _, line in rows] + [totals]))

@mcp.tool(title="Search Files", **READS)
def search_files(path: str, pattern: Annotated[str, "a glob, such as *.py or src/**/test_*"], excludePatterns: Excluded = []) -> Text:
    """Find files and directories by name, at any depth below a directory."""
    folder = checked_folder(path)
    pattern = slashed(pattern).removeprefix(slashed(folder) + "/").removeprefix("./").lstrip("/") or "*"
    if "[" not in pattern:
        pattern = re.sub(r"\\? ", "[ \u00a0\u202f]", pattern)
    unreadable = []
    found = fs.glob("**/" + pattern, exclude=excludePatterns, root=folder, on_unreadable=unreadable.append)
    notes = [f"Not searched, permission denied: {fs.join(folder, name)}" for name in unreadable]
    return reply("\n".join(fs.join(folder, name) for name in found) or "No matches found", *notes)

@mcp.tool(title="Directory Tree", **READS)
def directory_tree(path: str, excludePatterns: Excluded = []) -> Text:
    """Describe all that is below a directory, as JSON."""
    folder = checked_folder(path)
    unreadable = set()
    children = {name: [] for name in [*fs.glob("**/", exclude=excludePatterns, root=folder, on_unreadable=unreadable.add), "."]}
    for name in fs.glob("**", exclude=excludePatterns, root=folder):
        parent, _, last = name.rpartition("/")
        entry = {"type": "directory", "children": children[name]} if name in children else {"type": "file"}
        if name in unreadable:
            entry["error"] = "permission denied"
        children.get(parent or ".", []).append({"name": last, **entry})
    return reply(json.encode(children["."], indent=2))

@mcp.tool(title="Get File Info", **READS)
def get_file_info(path: str) -> Text:
    """Show the size, times, type and permissions of a file or directory."""
    info = fs.stat(checked(path))
    return reply(
        f"size: {info.size}",
        f"created: {time.format(info.created) if info.created else 'unknown'}",
        f"modified: {time.format(info.modified)}",
        f"accessed: {time.format(info.accessed)}",
        f"isDirectory: {json.encode(info.is_dir)}",
        f"isFile: {json.encode(info.is_file)}",
        f"permissions: {info.mode:o}",
    )

@mcp.tool(title="List Allowed Directories", **READS)
def list_allowed_directories() -> Text:
    """List the directories that this server may use."""
    return reply("Allowed directories:", *allowed_folders())
