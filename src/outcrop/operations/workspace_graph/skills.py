"""Skills and prompt templates that have one name, of which an agent would load only one."""

import re
from collections import defaultdict
from collections.abc import Iterator

from outcrop.files.paths import folder_of, name_of
from outcrop.index.tree import Tree
from outcrop.operations.findings import Finding, Since

_GLOBS = ("*/SKILL.md", "*/.claude/commands/*.md", "*/.pi/prompts/*.md")
_FITS = " OR ".join(["'/' || path GLOB ?"] * len(_GLOBS))
_CONDITION = f"id IN (SELECT id FROM files INDEXED BY documents WHERE document AND NOT is_test AND ({_FITS}))"


def duplicate_names(tree: Tree, since: Since | None = None) -> Iterator[Finding]:
    """These do not fail `check`: the other system says which of the two it takes."""
    paths: dict[str, list[str]] = defaultdict(list)
    for file in tree.graph.files(_CONDITION, *_GLOBS):
        paths[_name(tree, file.path)].append(file.path)
    for name, (first, *others) in paths.items():
        for path in others:
            if not since or not since.changed.isdisjoint((first, path)):
                message = f"the skill or prompt template `{name}` is also {first}; rename or remove one"
                yield Finding("duplicate_skill", path, 0, message, False)


def _name(tree: Tree, path: str) -> str:
    if name_of(path) != "SKILL.md":
        return name_of(path).removesuffix(".md").lower()
    header = re.match(r"(?s)\s*---[ \t]*\n(.*?)\n---", tree.text(path))
    named = header and re.search(r"""(?m)^name[ \t]*:[ \t]*["']?([^"'#\n]*[^"'#\s])""", header[1])
    return (named[1] if named else name_of(folder_of(path)).rstrip("/")).lower()
