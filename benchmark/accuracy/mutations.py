"""Random edits to one definition that leave its uses as they were.

The definitions are read with tree-sitter alone, so what Outcrop overlooks is drawn as often as the rest.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest
from pathlib import Path, PurePosixPath
from random import Random
from typing import NamedTuple

import tree_sitter_go
import tree_sitter_java
import tree_sitter_python
import tree_sitter_rust
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from benchmark.harness.processes import run


class Syntax(NamedTuple):
    suffix: str
    grammar: Language
    definitions: str
    """A query for functions, types and fields."""
    parameter: bytes
    """A required parameter to add."""


SYNTAX = {
    "python": Syntax(
        ".py",
        Language(tree_sitter_python.language()),
        "[(function_definition) (class_definition)] @definition",
        b"added",
    ),
    "typescript": Syntax(
        ".ts",
        Language(tree_sitter_typescript.language_typescript()),
        """[(function_declaration) (class_declaration) (interface_declaration) (type_alias_declaration)] @definition
        (class_body [(method_definition) (public_field_definition)] @definition)
        (interface_body [(method_signature) (property_signature)] @definition)
        (export_statement (lexical_declaration (variable_declarator) @definition))""",
        b"added: number",
    ),
    "go": Syntax(
        ".go",
        Language(tree_sitter_go.language()),
        "[(function_declaration) (method_declaration) (method_elem) (type_spec) (field_declaration)] @definition",
        b"added int",
    ),
    "rust": Syntax(
        ".rs",
        Language(tree_sitter_rust.language()),
        """[(function_item) (function_signature_item) (struct_item) (enum_item) (trait_item) (field_declaration)]
        @definition""",
        b"added: u8",
    ),
    "java": Syntax(
        ".java",
        Language(tree_sitter_java.language()),
        """[(method_declaration) (constructor_declaration) (class_declaration) (interface_declaration)] @definition
        (field_declaration (variable_declarator) @definition)""",
        b"int added",
    ),
}
_TEST_PATH = re.compile(r"(^|/)(tests?|__tests__|_?examples?|benches|docs)/|[._]test\.")
_WRAPPERS = {"decorated_definition", "export_statement", "lexical_declaration", "type_declaration", "field_declaration"}
_FUNCTIONS = re.compile(r"function|method|constructor")
_RECEIVER = re.compile(rb"(&\s*('\w+ )?)?(mut )?(self|cls|this)\b")
_OPTIONAL_TYPES = re.compile(r"default|optional|splat|separator|variadic|spread")


class Definition(NamedTuple):
    path: str
    source: bytes
    node: Node

    @property
    def name(self) -> Node:
        return self.node.child_by_field_name("name")

    @property
    def statement(self) -> Node:
        """The definition with its decorators, `export` or `type`."""
        node = self.node
        while node.parent.type in _WRAPPERS:
            node = node.parent
        return node

    @property
    def span(self) -> tuple[int, int]:
        """All that goes when the definition does: in Rust also its attributes, its documentation and a comma."""
        first = last = self.statement
        while first.prev_sibling and first.prev_sibling.type in ("attribute_item", "line_comment", "decorator"):
            first = first.prev_sibling
        if last.next_sibling and last.next_sibling.type in (",", ";"):
            last = last.next_sibling
        return first.start_byte, last.end_byte

    @property
    def parameters(self) -> Node | None:
        function = self.node.child_by_field_name("value") or self.node
        return function.child_by_field_name("parameters")

    @property
    def fills_its_file(self) -> bool:
        return self.path.endswith(".java") and self.statement.parent.parent is None

    def replaced(self, start: int, end: int, text: bytes) -> bytes:
        return self.source[:start] + text + self.source[end:]

    def lines(self, text: bytes) -> range:
        """Return the definition's lines in a text that differs from the source only inside it."""
        start, end = self.span
        last = self.source.count(b"\n", 0, end) + text.count(b"\n") - self.source.count(b"\n")
        return range(self.source.count(b"\n", 0, start) + 1, last + 2)


class Edit(NamedTuple):
    files: dict[str, bytes | None]
    """The new contents, or None for a file that goes."""
    own_lines: range = range(0)
    """Where the definition now is in its old file."""


class Mutation(NamedTuple):
    kind: str
    definition: Definition
    edit: Edit

    def __str__(self) -> str:
        name = self.definition.name
        return f"{self.kind} {name.text.decode()} at {self.definition.path}:{name.start_point.row + 1}"

    def is_inside(self, path: str, line: int) -> bool:
        """Whether a place is in the edited definition, whose body may miss a parameter or an import now."""
        if path == self.definition.path:
            return line in self.edit.own_lines
        return path in self.edit.files


def sources_of(language: str, root: Path, folder: Path = Path()) -> dict[str, bytes]:
    """Return the files of a language that git tracks in a folder, by their path from the root."""
    paths = run(["git", "ls-files", "-z", folder / f"*{SYNTAX[language].suffix}"], root).split("\0")[:-1]
    return {path: (root / path).read_bytes() for path in paths}


def mutations(language: str, sources: Mapping[str, bytes], seed: int, kinds: Iterable[str] = ()) -> Iterator[Mutation]:
    """Yield mutations in a random order, the kinds taking turns."""
    definitions = list(_definitions(language, sources))
    for turn in zip_longest(*(_of_kind(kind, language, definitions, seed) for kind in kinds or KINDS)):
        yield from filter(None, turn)


def _of_kind(kind: str, language: str, definitions: list[Definition], seed: int) -> Iterator[Mutation]:
    parser = Parser(SYNTAX[language].grammar)
    for definition in Random(f"{seed} {kind}").sample(definitions, len(definitions)):
        if language in ("python", "typescript") and _has_several_parts(definition):
            continue
        edit = KINDS[kind](definition, language)
        if edit and not any(parser.parse(text).root_node.has_error for text in edit.files.values() if text):
            yield Mutation(kind, definition, edit)


def _definitions(language: str, sources: Mapping[str, bytes]) -> Iterator[Definition]:
    """Yield the definitions outside tests and functions whose name is also written somewhere else."""
    syntax = SYNTAX[language]
    query = Query(syntax.grammar, syntax.definitions)
    words = Counter(word for source in sources.values() for word in re.findall(rb"\w+", source))
    for path, source in sorted(sources.items()):
        if _TEST_PATH.search(path):
            continue
        nodes = QueryCursor(query).captures(Parser(syntax.grammar).parse(source).root_node).get("definition", [])
        for node in sorted(nodes, key=lambda node: node.start_byte):
            definition = Definition(path, source, node)
            if definition.name and words[definition.name.text] > 1 and not _is_local(node):
                yield definition


def _is_local(node: Node) -> bool:
    while node := node.parent:
        if _FUNCTIONS.search(node.type):
            return True
    return False


def _has_several_parts(definition: Definition) -> bool:
    """Whether it has overloads or a setter, so that an edit to one part would only set it against the others."""
    names = []
    for statement in definition.statement.parent.named_children:
        inner = statement.child_by_field_name("definition") or statement.child_by_field_name("declaration")
        if name := (inner or statement).child_by_field_name("name"):
            names.append(name.text)
    return names.count(definition.name.text) > 1


def _is_constructor(definition: Definition) -> bool:
    return definition.node.type == "constructor_declaration" or definition.name.text in (b"__init__", b"constructor")


def _rename(definition: Definition, language: str) -> Edit | None:
    if _is_constructor(definition):
        return None
    old = definition.name.text
    new = old + b"Renamed"
    # A Java class has its name in its constructors too.
    renamed = definition.node if definition.node.type == "class_declaration" else definition.name
    text = definition.replaced(*renamed.byte_range, re.sub(rb"\b%s\b" % old, new, renamed.text))
    if definition.fills_its_file:
        return Edit({definition.path: None, str(PurePosixPath(definition.path).with_stem(new.decode())): text})
    return Edit({definition.path: text}, definition.lines(text))


def _delete(definition: Definition, language: str) -> Edit:
    if definition.fills_its_file:
        return Edit({definition.path: None})
    return Edit({definition.path: definition.replaced(*definition.span, b"pass" if language == "python" else b"")})


def _add_parameter(definition: Definition, language: str) -> Edit | None:
    """Add one after the last that is required."""
    if not definition.parameters:
        return None
    parameters = _listed(definition.parameters)
    required = next((index for index, each in enumerate(parameters) if _is_optional(each)), len(parameters))
    texts = [each.text for each in parameters]
    added = SYNTAX[language].parameter
    if language == "go" and parameters and not parameters[0].child_by_field_name("name"):
        added = b"int"  # Either all have names or none has.
    texts.insert(required, added)
    return _with_parameters(definition, texts)


def _drop_parameter(definition: Definition, language: str) -> Edit | None:
    """Drop the last one."""
    if not definition.parameters:
        return None
    texts = [each.text for each in _listed(definition.parameters)]
    if not texts or _RECEIVER.match(texts.pop()):
        return None
    if texts[-1:] == [b"*"]:
        texts.pop()
    return _with_parameters(definition, texts)


def _listed(parameters: Node) -> list[Node]:
    return [each for each in parameters.named_children if not each.is_extra]


def _is_optional(parameter: Node) -> bool:
    if _OPTIONAL_TYPES.search(parameter.type) or parameter.text.startswith((b"*", b"...")):
        return True
    return parameter.child_by_field_name("value") is not None


def _with_parameters(definition: Definition, parameters: list[bytes]) -> Edit:
    text = definition.replaced(*definition.parameters.byte_range, b"(%s)" % b", ".join(parameters))
    return Edit({definition.path: text}, definition.lines(text))


def _move(definition: Definition, language: str) -> Edit | None:
    """Move a definition from the top of its file to a new module or package."""
    if definition.statement.parent.parent or definition.node.type == "method_declaration":
        return None
    path = PurePosixPath(definition.path)
    start, end = definition.span
    moved = definition.source[start:end] + b"\n"
    left = _delete(definition, language).files
    if language == "rust":
        text = definition.replaced(start, end, b"pub mod moved {\nuse super::*;\n%s}" % moved)
        return Edit({definition.path: text}, definition.lines(text))
    if language == "java":
        text = re.sub(rb"(?m)^package ([\w.]+);", rb"package \1.moved; import \1.*;", definition.source, count=1)
        return Edit(left | {str(path.parent / "moved" / path.name): text})
    if language == "go":
        return Edit(left | {str(path.parent / "moved/moved.go"): b"package moved\n\n" + moved})
    return Edit(left | {str(path.with_stem("moved")): moved})


KINDS = {"rename": _rename, "delete": _delete, "add": _add_parameter, "drop": _drop_parameter, "move": _move}
