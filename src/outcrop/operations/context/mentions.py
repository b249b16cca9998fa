"""What a task points at: the frames of stack traces, paths with or without a line, and names written as code."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from outcrop.graph.nodes import Graph, Node
from outcrop.index.tree import Tree
from outcrop.languages.facts import SLOT_BITS
from outcrop.operations.names import named, prototypes

_MOST_OF_EACH = 40
_FRAME = re.compile(
    "|".join(
        [
            # Python. The line of source that follows is part of the frame.
            r'^(?P<indent>[ \t|]*)File "(?P<path1>[^"\n]+)", line (?P<line1>\d{1,9})(?:, in (?P<name1>\S+))?.*'
            r"(?:\n(?P=indent)  .*)*",
            # Java, whose frames may begin with a module.
            r"^[ \t]*at (?:\S*/)?(?P<name2>[\w.$<>]+)\((?P<path2>[\w$]+\.\w+):(?P<line2>\d{1,9})\).*",
            # C#
            r"^[ \t]*at (?P<name3>[^\s(]+)\([^)\n]*\) in (?P<path3>.+):line (?P<line3>\d{1,9})",
            # Go and Rust have the function on the line before.
            r"^(?:created by )?(?P<name4>\S+).*\n[ \t]+(?P<path4>\S.*\.go):(?P<line4>\d{1,9})(?: \+0x.*)?$",
            r"^[ \t]*\d+: (?P<name5>.+)\n[ \t]+at (?P<path5>.+):(?P<line5>\d{1,9}):\d+",
            # Node
            r"^[ \t]*at (?:(?P<name6>[^(\n]+) \()?(?P<path6>.+):(?P<line6>\d{1,9}):\d+.*",
        ]
    ),
    re.MULTILINE,
)
_PYTHON, _JAVA = "1", "2"
_TOKEN = re.compile(r"[^\s\"'`<>,;()\[\]{}=|]+(?:\((?:\d+,\d+\))?)?")
_PLACE = re.compile(r"(.+?)(?:(?::|#L|\()(\d{1,9})(?:-L?(\d{1,9})|[:,]\d+\)?)?|::(.+))?")
_NAME = re.compile(r"[\w$]+(?:(?:\.|::|#)[\w$]+)*")
_LIKE_CODE = re.compile(r"\w[A-Z]|[_.:#$]")
_LIBRARY = re.compile(
    r".*/(?:(?:site|dist)-packages|node_modules|lib/python[\d.]+|pkg/mod|go/src(?!/\w+\.)|\.cargo|rustc)/|node:"
)


class Mention(NamedTuple):
    nodes: list[Node]
    """All that it may mean."""
    reason: str
    lines: range = range(0)


def mentions(tree: Tree, task: str) -> list[Mention]:
    """Return a trace's frames from the innermost, and then the rest in the order written."""
    task = task.replace("\r", "")
    frames = [(str(frame.lastgroup)[-1], frame) for frame in _FRAME.finditer(task)]
    if frames and frames[0][0] == _PYTHON:
        frames.reverse()
    written = dict.fromkeys(
        (style, *frame.group(f"path{style}", f"line{style}", f"name{style}")) for style, frame in frames
    )
    found = [_frame(tree, style, path, int(line), name or "") for style, path, line, name in written]
    found += _in_prose(tree, _FRAME.sub("", task))
    return [mention for mention in found if mention.nodes]


def _frame(tree: Tree, style: str, path: str, line: int, function: str) -> Mention:
    graph, reason = tree.graph, "in the stack trace"
    if style == _JAVA:
        path = "/".join([*function.split(".")[:-2], path])
    if not (files := _files(tree, path)):
        # A package need not be in a folder of its name.
        symbols = named(graph, function.replace("$", ".")) if style == _JAVA else []
        files = [graph.node(node.file << SLOT_BITS) for node in symbols[:1]]
    if not files:
        return Mention([], reason)
    holders = [graph.around(file.file, line, line) for file in files if line <= file.end_line]
    words = re.findall(r"\w+", re.sub(r"\([^()]*\)$|::h[\da-f]{16}$", "", function))
    exact = [node for node in holders if words and words[-1] in re.findall(r"\w+", node.qualified)]
    # The trace may come from another version of the file, in which case its function says more than its line.
    if words and not exact:
        ids = {file.file for file in files}
        moved = [n for n in graph.named(words[-1]) if n.file in ids and n.name == words[-1] and n.kind != "file"]
        if moved:
            return Mention(moved, f"{reason}, which has it at line {line}")
    return Mention(exact or holders, f"{reason}, line {line}", range(line, line + 1))


def _in_prose(tree: Tree, text: str) -> Iterator[Mention]:
    seen: set[str] = set()
    for token in _TOKEN.finditer(text):
        word = token[0].rstrip(".:!?(*").lstrip("*@")
        is_marked = token[0].endswith("(") or text[token.start() - 1 : token.start()] == "`" or word == text.strip()
        is_capitalised = word[:1].isupper() and token.start() > 0
        if word not in seen and (is_marked or is_capitalised or "/" in word or _LIKE_CODE.search(word)):
            seen.add(word)
            yield _place(tree, word) or Mention(_symbols(tree.graph, word), "named in the task")
        if len(seen) == _MOST_OF_EACH:
            return


def _place(tree: Tree, word: str) -> Mention | None:
    graph, place = tree.graph, _PLACE.fullmatch(word)
    if not place or not (files := _files(tree, place[1])):
        return None
    if place[4]:
        qualified = place[4].replace("::", ".")
        files = [node for file in files for node in graph.in_file(file.file) if node.qualified == qualified] or files
    first, last = int(place[2] or 0), int(place[3] or place[2] or 0)
    if not (long_enough := [file for file in files if 1 <= first <= min(last, file.end_line)]):
        return Mention(files, "named in the task")
    holders = [graph.around(file.file, first, min(last, file.end_line)) for file in long_enough]
    return Mention(holders, f"line {first} is named in the task", range(first, last + 1))


def _symbols(graph: Graph, word: str) -> list[Node]:
    if not _NAME.fullmatch(word):
        return []
    # In `cart.total()` the first part may be a variable.
    last = word.rpartition(".")[2]
    nodes = named(graph, word) or (named(graph, last) if last != word and _LIKE_CODE.search(last) else [])
    declarations = prototypes(graph, [node.key for node in nodes])
    nodes = [node for node in nodes if node.key not in declarations and node.kind != "key"]
    return [node for node in nodes if not node.in_tests] or nodes


def _files(tree: Tree, written: str) -> list[Node]:
    """Return the files that a path means. It may be only the end of theirs, or begin on another machine."""
    path = posixpath.normpath(written.replace("\\", "/")).removeprefix(f"{tree.root}/")
    known = tree.graph.files_named(posixpath.basename(path))
    if library := path not in known and _LIBRARY.match(path):
        # It is ours only if it is an installed copy, package and all.
        path = path[library.end() :]
        paths = [each for each in known if "/" in path and f"/{each}".endswith(f"/{path}")]
    else:
        within = [each for each in known if f"/{path}".endswith(f"/{each}")]
        longer = [each for each in known if each.endswith(f"/{path}")]
        paths = [path] if path in known else longer or sorted(within, key=len)[-1:]
    files = filter(None, map(tree.graph.file_id, paths[:_MOST_OF_EACH]))
    return [tree.graph.node(file << SLOT_BITS) for file in files]
