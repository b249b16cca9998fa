"""`export`: the whole graph, in an order that depends on nothing but the files."""

import msgspec
from msgspec import Struct

from outcrop.files.paths import name_of
from outcrop.index.tree import Tree
from outcrop.languages import TEXT
from outcrop.languages.facts import SLOT_BITS, EdgeKind
from outcrop.memory.edges import edges as memory_edges
from outcrop.memory.shelved import Memories
from outcrop.operations.definition import Result
from outcrop.operations.page import Page
from outcrop.operations.targets import find_if_any


class ExportedNode(Struct, tag="node", gc=False):
    id: str
    kind: str
    name: str
    path: str
    line: int
    start_line: int
    start_column: int
    end_line: int
    end_column: int
    language: str
    signature: str
    doc: str
    visibility: str


class ExportedEdge(Struct, tag="edge", omit_defaults=True, order=True, gc=False):
    kind: str
    source: str
    target: str
    line: int
    name: str = ""


class ExportResult(Result):
    nodes: list[ExportedNode]
    edges: list[ExportedEdge]

    def write(self, page: Page) -> None:
        page.verbatim(msgspec.json.Encoder().encode_lines([*self.nodes, *self.edges]).decode().removesuffix("\n"))


def export(tree: Tree) -> ExportResult:
    """Print the whole graph as JSON Lines. It is large, and meant for programs."""
    graph = tree.graph
    files = graph.files("in_graph AND NOT outside")
    nodes = [node for file in files for node in graph.in_file(file.id)]
    ids = {node.key: node.id for node in nodes}
    edges = [
        ExportedEdge("contains", ids[node.parent_key], node.id, node.line) for node in nodes if node.kind != "file"
    ]
    for file in files:
        edges += sorted(
            ExportedEdge(EdgeKind.NAMES[kind], ids[file.id << SLOT_BITS | slot], ids[target], line, name)
            for kind, slot, target, line, name in graph.links(file.id).edges
        )
    fields = ExportedNode.__struct_fields__
    exported = [ExportedNode(*[getattr(node, field) for field in fields]) for node in nodes]
    remembered = sorted(memory_edges(Memories(tree), lambda name: find_if_any(tree, name)))
    # A superseded version is not indexed, and is here only as the end of its edge.
    for path in sorted({edge.target for edge in remembered}.difference(ids.values())):
        exported.append(ExportedNode(path, "file", name_of(path), path, 1, 1, 0, 1, 0, TEXT, "", "", "public"))
    return ExportResult(exported, edges + [ExportedEdge(*edge) for edge in remembered])
