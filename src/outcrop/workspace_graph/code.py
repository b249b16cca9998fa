"""The code in the workspace graph: files, symbols, tests, and the providers that the settings declare.

A symbol at or after a syntax error is left out. `current` says that a node matches its file, not that a test passes.
"""

import hashlib
import re
import shlex
from operator import itemgetter

from outcrop.analysis.test_commands import Commands
from outcrop.files.globs import covered_by
from outcrop.files.masking.secrets import masked
from outcrop.files.paths import name_of
from outcrop.graph.catalog import File
from outcrop.graph.keys import file_of, is_file_key, key_of
from outcrop.graph.nodes import Node
from outcrop.index.view import IndexView
from outcrop.languages.facts import PROSE_KINDS, EdgeKind
from outcrop.workspace_graph.commands import command_node
from outcrop.workspace_graph.draft import Draft
from outcrop.workspace_graph.shapes import CodeSymbol, DefinedIn, FileRegion, ProviderSurface, Range, TestCase, node_id
from outcrop.worktree.settings import Command, Provider

_LAUNCHERS = ("npx", "bundle", "exec", "python", "env")
_CALLED, _DECLARED = 0.8, 0.9


def add_file(draft: Draft, view: IndexView, file: File) -> None:
    """Digests are of the bytes on disk, so that `sha256sum` can check them."""
    data = view.data(file) if file.digest and not file.reason.startswith("metadata only") else None
    lines = data.splitlines(keepends=True) if data else []
    span = Range(1, len(lines))
    digest = None if data is None else hashlib.sha256(data).hexdigest()
    region = FileRegion(
        node_id("file_region", file.path, span.start, span.end, digest),
        file.path,
        span,
        Range(0, len(data or b"")),
        digest,
        file.format or file.language,
        "current" if digest else "freshness_unknown",
        bool(file.reason),
    )
    draft.add(region, key_of(file.id))
    if file.format or not digest:
        return
    broken = re.search(r"syntax error at line (\d+)", file.reason)
    nodes = [node for node in view.graph.in_file(file.id) if not broken or node.end_line < int(broken[1])]
    for node in nodes:
        if node.kind not in ("file", "key", "field", "test", *PROSE_KINDS):
            symbol = _symbol(file, node, lines)
            draft.add(symbol, node.key)
            draft.join(DefinedIn(symbol.node_id, region.node_id, symbol.line_range, digest))
    if tests := [node for node in nodes if node.kind == "test"]:
        _add_tests(draft, view, file.path, tests)


def _symbol(file: File, node: Node, lines: list[bytes]) -> CodeSymbol:
    return CodeSymbol(
        node_id=node_id("code_symbol", file.path, node.kind, node.qualified, node.start_line),
        path=file.path,
        language=file.language,
        symbol_kind=node.kind,
        symbol_name=node.qualified,
        line_range=Range(node.start_line, node.end_line),
        content_sha256=hashlib.sha256(b"".join(lines[node.start_line - 1 : node.end_line])).hexdigest(),
        visibility=node.visibility,
        freshness_status="current",
    )


def _add_tests(draft: Draft, view: IndexView, path: str, tests: list[Node]) -> None:
    """The tests of a file share the command that runs it."""
    line = Commands.of(view).running(path, [tests[0].file_key]).line
    harness = "unknown"
    command_id = None
    if line:
        folder = "."
        if line.startswith("cd "):
            move, _, line = line.rpartition(" && ")
            folder = shlex.split(move)[1] if move else "."
        command = command_node(Command(line, folder, proves=("tests",)), path)
        draft.add(command)
        harness = name_of(next(word for word in line.split() if word not in _LAUNCHERS and "=" not in word))
        command_id = command.node_id
    for test in tests:
        id = node_id("test_case", path, test.qualified, harness)
        draft.add(TestCase(id, path, test.qualified, harness, command_id, [], "current"), test.key)


def add_validations(draft: Draft, view: IndexView, files: list[File]) -> None:
    """Only a test's own calls count. All that it reaches would give an edge for nearly every pair."""
    in_tests = {file.id for file in files if file.is_test}
    holders = {file_of(key) for key, node in draft.by_key.items() if isinstance(node, TestCase)}
    for file in files:
        if file.id not in holders:
            continue
        parents = {node.key: node.parent_key for node in view.graph.in_file(file.id)}
        edges = view.graph.links(file.id).edges
        calls = [(edge.slot, edge.target, edge.line) for edge in edges if edge.kind == EdgeKind.CALLS]
        for slot, target, line in sorted(calls, key=itemgetter(2)):
            symbol = draft.by_key.get(target)
            if isinstance(symbol, CodeSymbol) and file_of(target) not in in_tests:
                test = _test_around(draft, parents, key_of(file.id, slot))
                if test:
                    draft.validate(symbol, test, _CALLED, f"the test calls it at line {line}")


def _test_around(draft: Draft, parents: dict[int, int], key: int) -> TestCase | None:
    while not is_file_key(key):
        node = draft.by_key.get(key)
        if isinstance(node, TestCase):
            return node
        key = parents.get(key, 0)
    return None


def add_providers(draft: Draft, providers: tuple[Provider, ...], files: list[File]) -> None:
    """A provider with an id is one surface. Without one, each of its files is a surface, named by its path."""
    tests = [node for node in draft.nodes.values() if isinstance(node, TestCase)]
    for provider in providers:
        covers = covered_by([provider.glob])
        is_contract = covered_by(provider.contract_tests)
        paths = [file.path for file in files if covers(file.path) and not file.is_test]
        contract = [test for test in tests if is_contract(test.path)]
        if paths and not provider.id:
            for path in paths:
                _add_surface(draft, provider, masked(path), [path], contract)
        else:
            _add_surface(draft, provider, masked(provider.id or provider.glob), paths, contract)


def _add_surface(draft: Draft, provider: Provider, name: str, sources: list[str], contract: list[TestCase]) -> None:
    kind = masked(provider.api_kind)
    surface = ProviderSurface(
        node_id=node_id("provider_surface", name, kind),
        provider_id=name,
        api_kind=kind,
        source_path=sources[0] if sources else masked(provider.glob),
        capabilities=[masked(each) for each in provider.capabilities],
        contract_tests=list(dict.fromkeys(test.path for test in contract)),
        freshness_status="current",
        source_paths=sources,
    )
    if surface.node_id in draft.nodes:
        draft.warnings.append(f"provider {name} is declared twice in the settings; the first is used")
        return
    draft.add(surface)
    if not sources:
        surface.freshness_status = "missing"
        draft.warnings.append(f"provider {name} is unproven: in the settings, its `glob` covers no file")
        return
    for path in sources:
        draft.of_path.setdefault(path, []).append(surface)
    for test in contract:
        draft.validate(surface, test, _DECLARED, "the settings name it as a contract test")
    if not contract:
        surface.freshness_status = "freshness_unknown"
        draft.warnings.append(f"provider {name} is unproven: in the settings, its `contract_tests` covers no test")
