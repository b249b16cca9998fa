"""The places in a text that may name a file or a symbol. Nothing here knows the code: `binder` says what they mean.

A name counts in a code span, a link, a Sphinx or mkdocstrings role or directive, or an import in a code block. Plain
text, converted documents and tasks have no such marks, so there a path or a code-like name counts anywhere.

A mention is about the past, and never drifts, in a `versionchanged`, `versionadded`, `versionremoved` or `deprecated`
note, or on a line that says "formerly", "was removed" or the like.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from outcrop.formats.document import Span, Syntax
from outcrop.languages.spellings import NAME, imports_in, names_defined_in

Form = Literal["code", "link", "role", "directive", "import", "word"]
_LONGEST = 400
# These are compiled at their first use, since `impact` needs this module and seldom reads a text.
_SYMBOL = rf"(?:new |await |[@&*~.#])?({NAME}(?:(?:\.|::|#|->|\\){NAME})*)!?(?:<[^()]*>)?(\(.*\))?;?"
_PATH = r"(/?(?:[\w.@+-]+/)*[\w.@+-]*)(?::\d+(?:[-:]\d+)?|::([\w.:]+)(?:\(\))?)?"
_BARE = r"(?<![\w/.:@$-])[\w./-]*\w/?(?:::[\w.]*\w)*(?:\(\))?"
_DISTINCTIVE = r"[^\W_]_+[^\W_]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|^_+[a-zA-Z]"
_CALLABLE = ("function", "method", "macro", "constructor", "variable", "field", "class")
_TYPES = ("class", "interface", "type", "variable", "field")
_VALUES = ("variable", "field", "method", "function", "class")
ROLES = {
    **dict.fromkeys(("func", "function", "decorator", "macro"), _CALLABLE),
    **dict.fromkeys(("meth", "method", "classmethod", "staticmethod"), _CALLABLE),
    **dict.fromkeys(("class", "exc", "exception", "type", "struct", "enum"), (*_TYPES, "function")),
    **dict.fromkeys(("attr", "attribute", "property", "data", "const", "member", "var"), _VALUES),
    **dict.fromkeys(("mod", "module"), ("file",)),
    "obj": (),
}
"""Sphinx's roles and directives for code, with the kinds of node that each may mean."""
_MKDOCSTRINGS = ("autoref", ":::")
_INCLUDES = ("literalinclude", "include", "download", "source")
_PAST_NOTE = (
    r"(?mi)^([ \t]*)(?:\.\. +|!!! +|:::+ *\{?|```\{)(?:version-?(?:changed|added|removed)|deprecated)\b.*"
    r"(?:\n(?:\1[ \t]+.*|[ \t]*$))*"
)
_PAST_WORDS = (
    r"(?i)\b(formerly|(?<!\ba )(?<!the )(?<!any )(?<!all )previously"
    r"|(was|were|been) (removed|renamed|replaced|deprecated)|(removed|renamed) (in|from)"
    r"|used to be|(older|earlier|previous) (versions?|releases?))\b"
)


class Mention(Struct, array_like=True, gc=False):
    line: int
    text: str
    """As it is written."""
    form: Form
    parts: list[str]
    """The dotted name that it may be."""
    path: str = ""
    """The path that it may be. With `::`, it is an id."""
    arguments: str = ""
    """With their brackets."""
    role: str = ""
    module: str = ""
    """The module, and then the class, that Sphinx would look in."""
    owner: str = ""
    is_past: bool = False
    """Whether it is in a note on what used to be."""
    is_generated: bool = False
    """Whether the signature that readers see there is taken from the code."""

    @property
    def names(self) -> set[str]:
        """Return the last name of whatever it may mean."""
        return {*self.parts[-1:], self.path.rstrip("/").rpartition("/")[2].partition("::")[0]} - {""}

    def has_any(self, names: set[str]) -> bool:
        """Return whether any of its `names` is among these. Most mentions are plain, and need no set."""
        if "/" in self.path or "::" in self.path:
            return not names.isdisjoint(self.names)
        last = self.parts[-1] if self.parts else ""
        return bool((last and last in names) or (self.path and self.path in names))


def is_distinctive(name: str) -> bool:
    """Return whether a name is spelt as no word of prose is."""
    return re.search(_DISTINCTIVE, name) is not None


def mentions_in(text: str, syntax: Syntax, *, bare: bool = False) -> list[Mention]:
    """With `bare`, paths and code-like names count even where nothing marks them."""
    from outcrop.formats.markup.parts import blocks_and_spans

    blocks, spans = blocks_and_spans(text, syntax)
    lines = text.split("\n")
    examples = {
        block.line: "\n".join(lines[block.line - 1 : block.end_line]) for block in blocks if block.kind == "code"
    }
    found = _without_own_names(list(_marked(spans)), examples.values())
    for first, code in examples.items():
        found += _imported(code, first)
    if bare:
        marked = {(each.line, each.text) for each in found}
        found += [each for each in _bare(lines) if (each.line, each.text) not in marked]
    bounds = _bounds_of_past_notes(text)
    for each in found:
        is_in_a_note = bisect_right(bounds, each.line) % 2 == 1
        each.is_past = is_in_a_note or bool(re.search(_PAST_WORDS, lines[each.line - 1][:2000]))
    return sorted(found, key=lambda each: each.line)


def _without_own_names(mentions: list[Mention], examples: Iterable[str]) -> list[Mention]:
    """A tutorial that defines `Author` means its own, whatever the project has of that name."""
    defined = {name for code in examples for name in names_defined_in(code)}
    own = {name for name in defined if not is_distinctive(name)}
    return [each for each in mentions if each.form != "code" or each.path or each.parts[0] not in own]


def _bounds_of_past_notes(text: str) -> list[int]:
    """Return the first line of each note on an earlier version, and the line after it, in turn."""
    bounds = []
    for note in re.finditer(_PAST_NOTE, text):
        first = text.count("\n", 0, note.start()) + 1
        bounds += [first, first + note[0].rstrip().count("\n") + 1]
    return bounds


def _marked(spans: list[Span]) -> Iterator[Mention]:
    """Yield what the spans mention, keeping track of Sphinx's current module and class."""
    module = owner = ""
    for span in sorted(spans, key=lambda span: span.line):
        text = span.text.strip()
        if len(text) > _LONGEST:
            continue
        role = "obj" if span.target in _MKDOCSTRINGS else span.target.rpartition(":")[2].removeprefix("auto")
        found = _in_span(span, text, role)
        if found and found.role:
            found.module, found.owner = module, owner
        if span.kind == "directive" and role in ("module", "currentmodule"):
            module = "" if text == "None" else text
            owner = ""
        elif span.kind == "directive" and role in ("class", "exception") and found and found.parts:
            owner = found.parts[-1]
        if found:
            yield found


def _in_span(span: Span, text: str, role: str) -> Mention | None:
    if span.kind == "link":
        return _link(span.line, span.target)
    if span.kind == "code" or role == "file":
        return _written(span.line, text, "code")
    if role in _INCLUDES:
        return _link(span.line, _target(text))
    if role not in ROLES or text.startswith("!"):
        return None
    if span.kind == "role":
        found = _written(span.line, _target(text), "role")
    else:
        found = _written(span.line, _declared(text), "directive")
    if found and found.parts:
        found.path = ""
        found.role = role
        found.is_generated = span.kind == "directive" and span.target.startswith(("auto", ":::"))
    return found


def _target(text: str) -> str:
    """A role can have a title: `the total <Cart.total>`."""
    return text.rpartition("<")[2][:-1].strip() if text.endswith(">") else text


def _declared(text: str) -> str:
    """Leave out a return type, whether it follows the parameters or, as in C, comes before the name."""
    head, bracket, rest = re.sub(r"\) *->.*", ")", text).partition("(")
    return re.split(r"[ *&]", head.rstrip())[-1] + bracket + rest


def _link(line: int, target: str) -> Mention | None:
    from urllib.parse import unquote

    path = unquote(re.split(r"[#?]", target)[0])
    return Mention(line, target, "link", [], path) if path.strip("./") and ":" not in path else None


def _written(line: int, text: str, form: Form) -> Mention | None:
    """Read some text as a name, as a path, or as both: `cart.py` may be either."""
    found = Mention(line, text, form, [])
    if symbol := re.fullmatch(_SYMBOL, text):
        found.parts = re.findall(NAME, symbol[1])
        found.arguments = symbol[2] or ""
    if located := re.fullmatch(_PATH, text):
        path, qualified = located.groups()
        if path.strip("./") and ("/" in path or "." in path or path.endswith("file")):
            found.path = path
            if qualified:
                found.path += f"::{qualified}"
                found.parts = re.findall(NAME, qualified)
    return found if found.parts or found.path else None


def _imported(code: str, first: int) -> Iterator[Mention]:
    for imported in imports_in(code):
        line = first + code.count("\n", 0, imported.offset)
        yield Mention(line, imported.text, "import", imported.parts, imported.path)


def _bare(lines: list[str]) -> Iterator[Mention]:
    for number, line in enumerate(lines, 1):
        for word in re.findall(_BARE, re.sub(r"\w+://\S+", "", line)):
            looks_like_code = is_distinctive(word) or re.search(r"\w[./]\w|/$|::|\(\)", word)
            if not looks_like_code or len(word) > _LONGEST:
                continue
            if found := _written(number, word, "word"):
                yield found
