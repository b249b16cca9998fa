"""Python's `match` statement. A class pattern narrows the subject, and each pattern binds the names it captures."""

from tree_sitter import Node

from outcrop.languages.control_flow import continues, narrow
from outcrop.languages.expressions import UNKNOWN, Expr, derived, member, union
from outcrop.languages.facts import EdgeKind, Op
from outcrop.languages.python.positions import use_by_position
from outcrop.languages.python.walker import PythonWalker
from outcrop.languages.scopes import Changes
from outcrop.languages.syntax import handles


@handles("match_statement")
def walk_match_statement(walker: PythonWalker, node: Node) -> None:
    subjects = node.children_by_field_name("subject")
    for subject in subjects:
        walker.visit(subject)
    is_one_name = len(subjects) == 1 and subjects[0].type == "identifier"
    branches: list[tuple[Changes, bool]] = [({}, True)]
    for case in walker.code_children(node.child_by_field_name("body")):
        walker.flow.enter_branch()
        for part in walker.code_children(case):
            if part.type != "case_pattern":
                walker.visit(part)
                continue
            matched = _walk_pattern(walker, part)
            if is_one_name and matched is not UNKNOWN:
                narrow(walker, Op.NARROWED, subjects[0], matched)
        branches.append((walker.flow.leave_branch(), continues(walker, case.child_by_field_name("consequence"))))
    walker.flow.join(branches)


def _walk_pattern(walker: PythonWalker, node: Node) -> Expr:
    """Bind the names that a pattern captures, and return the type that it matches."""
    parts = walker.code_children(node)
    match node.type:
        case "identifier":
            walker.bind(walker.text(node), UNKNOWN)
        case "dotted_name" if len(parts) > 1:
            _walk_dotted_name(walker, node)
        case "class_pattern":
            named = _walk_dotted_name(walker, parts[0])
            matched = derived(Op.INSTANCE, named)
            use_by_position(walker, EdgeKind.REFERENCES, named, parts[1:])
            for part in parts[1:]:
                _walk_pattern(walker, part)
                if part.child_count and part.child(0).type == "keyword_pattern":
                    keyword = part.child(0).child(0)
                    walker.refer_to(member(matched, walker.text(keyword)), keyword)
            return matched
        case "as_pattern":
            matched = _walk_pattern(walker, parts[0])
            walker.bind(walker.text(parts[-1]), matched)
            return matched
        case "case_pattern" | "union_pattern":
            return union([_walk_pattern(walker, part) for part in parts])
        case "keyword_pattern":
            for part in parts[1:]:
                _walk_pattern(walker, part)
        case _:
            for part in parts:
                _walk_pattern(walker, part)
    return UNKNOWN


def _walk_dotted_name(walker: PythonWalker, node: Node) -> Expr:
    root, *attributes = walker.code_children(node)
    value = walker.use_name(root)
    for attribute in attributes:
        value = walker.use_member(EdgeKind.REFERENCES, node, value, attribute)
    return value
