"""JavaScript control flow: which assignments and type tests reach which code."""

from tree_sitter import Node

from outcrop.languages.control_flow import assume, attempt, branch, continues, end_optional, narrow, rescue
from outcrop.languages.expressions import UNKNOWN, derived, member
from outcrop.languages.facts import Op
from outcrop.languages.scopes import Changes
from outcrop.languages.syntax import handles
from outcrop.languages.typescript.members import ELEMENT
from outcrop.languages.typescript.narrowing import tag, tagged_local
from outcrop.languages.typescript.nodes import names_in
from outcrop.languages.typescript.patterns import unpack
from outcrop.languages.typescript.walker import TypeScriptWalker


@handles("statement_block")
def walk_block(walker: TypeScriptWalker, node: Node) -> None:
    with walker.inner_block():
        walker.visit_children(node)


@handles("return_statement")
def walk_return(walker: TypeScriptWalker, node: Node) -> None:
    for value in walker.code_children(node):
        walker.frame.returned.append(walker.visit_expecting(value, walker.frame.returns))


@handles("if_statement")
def walk_if_statement(walker: TypeScriptWalker, node: Node) -> None:
    test = node.child_by_field_name("condition")
    walker.visit(test)
    if_true = branch(walker, node.child_by_field_name("consequence"), test, True)
    if_false = branch(walker, node.child_by_field_name("alternative"), test, False)
    walker.flow.join([if_true, if_false])


@handles("for_statement", "while_statement")
def walk_loop(walker: TypeScriptWalker, node: Node) -> None:
    with walker.inner_block():
        walker.visit_field(node, "initializer")
        test = node.child_by_field_name("condition")
        walker.visit(test)
        walker.flow.enter_branch()
        assume(walker, test, True)
        walker.visit_field(node, "body")
        walker.visit_field(node, "increment")
        end_optional(walker)


@handles("for_in_statement")
def walk_for_in(walker: TypeScriptWalker, node: Node) -> None:
    iterable = walker.visit_field(node, "right")
    element = member(iterable, ELEMENT) if walker.text(node.child_by_field_name("operator")) == "of" else UNKNOWN
    if node.child(1).type == "await":
        element = derived(Op.AWAIT, element)
    pattern = node.child_by_field_name("left")
    keyword = walker.text(node.child_by_field_name("kind"))
    if pattern and keyword == "var":  # It belongs to the function, which may have it already.
        for token in names_in(pattern):
            walker.frame.scope.function.names.setdefault(walker.text(token), UNKNOWN)
    with walker.inner_block() as scope:
        walker.flow.enter_branch()
        unpack(walker, pattern, element, None if keyword in ("", "var") else scope)
        walker.visit_field(node, "body")
        end_optional(walker)


@handles("try_statement")
def walk_try_statement(walker: TypeScriptWalker, node: Node) -> None:
    interrupted = attempt(walker, node.child_by_field_name("body"))
    if handler := node.child_by_field_name("handler"):
        walker.flow.join([({}, True), rescue(walker, handler, interrupted)])
    walker.visit_field(node, "finalizer")


@handles("catch_clause")
def walk_catch(walker: TypeScriptWalker, node: Node) -> None:
    with walker.inner_block() as scope:
        unpack(walker, node.child_by_field_name("parameter"), UNKNOWN, scope)
        walker.visit_field(node, "body")


@handles("switch_body")
def walk_switch(walker: TypeScriptWalker, node: Node) -> None:
    with walker.inner_block():
        branches: list[tuple[Changes, bool]] = [({}, True)]
        tested = walker.code_children(node.prev_named_sibling)
        owner = tagged_local(walker, tested[0]) if len(tested) == 1 else None
        labels: list[Node] = []  # Those of this case, and of the cases that fall through to it.
        for case in walker.code_children(node):
            labels.append(case.child_by_field_name("value") or case)
            walker.flow.enter_branch()
            if owner and all(label.type == "string" for label in labels):
                field = walker.text(tested[0].child_by_field_name("property"))
                narrow(walker, Op.NARROWED, owner, tag(walker, field, labels))
            walker.visit(case)
            branches.append((walker.flow.leave_branch(), continues(walker, case)))
            if not _falls_through(walker, case):
                labels = []
        walker.flow.join(branches)


def _falls_through(walker: TypeScriptWalker, case: Node) -> bool:
    statements = case.children_by_field_name("body")
    return not statements or continues(walker, statements[-1])
