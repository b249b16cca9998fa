"""The members that a type has in other files: Go's methods, `impl` blocks, partial classes, out-of-line definitions."""

from outcrop.graph.nodes import Node
from outcrop.index.view import IndexView


def members_elsewhere(view: IndexView, node: Node) -> list[Node]:
    if node.kind not in ("class", "interface", "type"):
        return []
    language = node.listed.language
    if not (language and language.MEMBERS.has_parts):
        return []
    from outcrop.analysis.entry_points import outside_of

    outside = outside_of(view)
    source = outside.project.source(node.path)
    if source is None:
        return []
    from outcrop.graph.resolver.classes import parts
    from outcrop.graph.resolver.values import Declared
    from outcrop.graph.resolver.variables import choices

    keys = {
        value.symbol.node
        for part, _ in parts(outside.resolver, source.symbol(node.slot))
        if part.source is not source
        for members in (part.definition.members, part.definition.statics)
        for term in (members or {}).values()
        for value in choices(outside.resolver, part.source, term)
        if type(value) is Declared and value.symbol.source is part.source
    }
    return sorted(view.graph.nodes(keys).values(), key=lambda member: (member.in_tests, member.path, member.line))
