"""Ask pyright's language server where each attribute and keyword argument of a project is declared.

A field is a name that a class assigns in its body, or through the first parameter of a method. Every line that does so
counts as its declaration. The project's dependencies are not installed.
"""

import ast
import json
import subprocess
import venv
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from benchmark import BenchmarkError
from benchmark.accuracy.sites import OUTSIDE, Place, Targets
from benchmark.harness import corpora
from benchmark.harness.scratch import scratch_folder

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def judge(root: Path) -> Targets:
    trees = dict(_parsed(root))
    declarations: dict[tuple[str, int, str], set[Place]] = {}
    for file, tree in trees.items():
        for name, lines in _fields(tree):
            places = {(file.relative_to(root).as_posix(), line) for line in lines}
            declarations.update({(unquote(file.as_uri()), line, name): places for line in lines})

    truth: Targets = {}
    command = ["node", corpora.npm_modules("pyright", "1.1.414") / "pyright/langserver.index.js", "--stdio"]
    with scratch_folder() as empty, subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        venv.create(empty)
        server = _Server(process)
        server.start(root, python=empty / "bin/python")
        for file, tree in trees.items():
            server.open(file)
            for line, column, name in _sites(tree, file.read_bytes().splitlines()):
                for uri, declared_at in server.definitions(file, line, column):
                    places = truth.setdefault((file.relative_to(root).as_posix(), line, name), set())
                    places |= declarations.get((uri, declared_at, name), {OUTSIDE})
        process.kill()
    return truth


def _parsed(root: Path) -> Iterator[tuple[Path, ast.Module]]:
    for file in sorted(root.rglob("*.py")):
        if any(part.startswith(".") for part in file.relative_to(root).parts):
            continue
        try:
            yield file, ast.parse(file.read_bytes())
        except SyntaxError:
            continue


def _sites(tree: ast.Module, lines: list[bytes]) -> Iterator[tuple[int, int, str]]:
    """Yield the line, the column in UTF-16 and the name of each attribute and keyword argument."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            line, offset, name = node.end_lineno, node.end_col_offset - len(node.attr.encode()), node.attr
        elif isinstance(node, ast.keyword) and node.arg:
            line, offset, name = node.lineno, node.col_offset, node.arg
        else:
            continue
        yield line, len(lines[line - 1][:offset].decode(errors="replace").encode("utf-16-le")) // 2, name


def _fields(tree: ast.Module) -> Iterator[tuple[str, set[int]]]:
    """Yield each field of each class, with the lines that assign it."""
    for owner in ast.walk(tree):
        if isinstance(owner, ast.ClassDef):
            lines = defaultdict(set)
            for name, line in _assigned(owner):
                lines[name].add(line)
            yield from lines.items()


def _assigned(part_of_class: ast.AST) -> Iterator[tuple[str, int]]:
    for node in ast.iter_child_nodes(part_of_class):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id, node.lineno
        elif isinstance(node, _FUNCTIONS):
            yield from _assigned_by_method(node)
        elif not isinstance(node, (ast.ClassDef, ast.comprehension)):
            yield from _assigned(node)


def _assigned_by_method(method: ast.FunctionDef | ast.AsyncFunctionDef) -> Iterator[tuple[str, int]]:
    receiver = [parameter.arg for parameter in method.args.posonlyargs + method.args.args][:1]
    for node in ast.walk(method):
        match node:
            case ast.Attribute(value=ast.Name(id=name), ctx=ast.Store()) if name in receiver:
                yield node.attr, node.end_lineno


class _Server:
    """As much of the Language Server Protocol as going to a definition needs."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process
        self._ids = count()

    def start(self, root: Path, python: Path) -> None:
        folders = [{"uri": root.as_uri(), "name": root.name}]
        self._ask("initialize", {"processId": None, "workspaceFolders": folders, "capabilities": {}})
        self._send(method="initialized", params={})
        settings = {"python": {"pythonPath": str(python), "analysis": {"autoSearchPaths": True}}}
        self._send(method="workspace/didChangeConfiguration", params={"settings": settings})

    def open(self, file: Path) -> None:
        """Make a file known, since the server answers before it has listed the project."""
        document = {
            "uri": file.as_uri(),
            "languageId": "python",
            "version": 1,
            "text": file.read_text(encoding="utf-8", errors="replace"),
        }
        self._send(method="textDocument/didOpen", params={"textDocument": document})

    def definitions(self, file: Path, line: int, column: int) -> list[tuple[str, int]]:
        question = {"textDocument": {"uri": file.as_uri()}, "position": {"line": line - 1, "character": column}}
        found = self._ask("textDocument/definition", question) or []
        return [(unquote(each["uri"]), each["range"]["start"]["line"] + 1) for each in found]

    def _ask(self, method: str, params: object) -> Any:
        id = next(self._ids)
        self._send(id=id, method=method, params=params)
        while "method" in (message := self._receive()):
            if "id" in message:
                self._send(id=message["id"], result=None)
        if "error" in message:
            raise BenchmarkError(f"pyright refused {method}: {message['error']['message']}")
        return message["result"]

    def _send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._process.stdin.flush()

    def _receive(self) -> dict[str, Any]:
        header = self._process.stdout.readline()
        if not header:
            raise BenchmarkError("pyright stopped before it had answered.")
        self._process.stdout.readline()
        return json.loads(self._process.stdout.read(int(header.removeprefix(b"Content-Length:"))))
