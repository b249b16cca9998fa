"""Refusing a name for how far it can be seen, which linking the edited files does not show."""

import re

from outcrop.errors import Refusal
from outcrop.files.paths import folder_of
from outcrop.languages.facts import EdgeKind
from outcrop.rename.family import Family
from outcrop.rename.proof import Draft


def check(family: Family, drafts: list[Draft], new: str) -> None:
    _check_visibility(family, drafts, new)
    _check_privacy(family, drafts, new)
    _check_imports(drafts, new)
    _check_imports_of_package(family, drafts, new)


def _check_visibility(family: Family, drafts: list[Draft], new: str) -> None:
    exported = family.rules.exported
    if not exported or not re.fullmatch(exported, family.name) or re.fullmatch(exported, new):
        return
    packages = {draft.file.path: _package_of(draft) for draft in drafts if draft.changes}
    for path, package in packages.items():
        if package != packages.get(family.target.path):
            raise Refusal("would_hide", f"`{new}` would not be exported, and {path} uses it from another package.")


def _package_of(draft: Draft) -> tuple[str, list[bytes]]:
    return folder_of(draft.file.path), re.findall(rb"(?m)^package (\w+)", draft.source)[:1]


def _check_imports(drafts: list[Draft], new: str) -> None:
    """Two bindings of one name at the top of a file collide, even if nothing uses the first."""
    for draft in drafts:
        outermost = {
            symbol.slot for symbol in draft.parsed.facts.outline if not symbol.parent and "." not in symbol.qualified
        }
        bound = [
            each
            for each in draft.parsed.occurrences
            if outermost.intersection(each.defines) or (each.role == "import" and _ends_its_import(draft, each.end))
        ]
        rivals = [each for each in bound if each.name == new]
        if rivals and any(each.start in draft.changes for each in bound):
            place = f"{draft.file.path}:{rivals[0].line}"
            raise Refusal("name_collides", f"`{new}` would collide with the name at {place}. Choose another name.")


def _ends_its_import(draft: Draft, end: int) -> bool:
    """In `from total import x` or `import total as x`, `total` binds nothing."""
    return re.match(rb" *([,;)}\n#]|from\b|$)", draft.source[end : end + 40]) is not None


def _check_privacy(family: Family, drafts: list[Draft], new: str) -> None:
    """In Python's `class Cart`, `__total` is short for `_Cart__total`."""
    private = [name for name in (family.name, new) if re.fullmatch(family.rules.private_to_class, name)]
    if len(private) != 1:
        return
    classes = {
        _class_around(draft, each.line)
        for draft in drafts
        for each in draft.parsed.occurrences
        if each.start in draft.changes
    }
    if len(classes) > 1:
        code = "would_hide" if private == [new] else "name_collides"
        raise Refusal(code, f"`{private[0]}` is another name in each class, and one class does not hold all its uses.")


def _class_around(draft: Draft, line: int) -> tuple[str, int] | None:
    for symbol in reversed(draft.parsed.facts.outline):
        if symbol.kind == "class" and symbol.line < line <= symbol.end_line:
            return draft.file.path, symbol.slot
    return None


def _check_imports_of_package(family: Family, drafts: list[Draft], new: str) -> None:
    if not family.rules.imports_clash_with_package or "." in family.target.qualified:
        return
    packages = [_package_of(draft) for draft in drafts if draft.file.path == family.target.path]
    for draft in drafts:
        lines = {site.line for site in draft.parsed.facts.sites if site.kind == EdgeKind.IMPORTS}
        for each in draft.parsed.occurrences:
            # It is the end of the path, or the alias before it.
            is_imported = each.line in lines and draft.source.startswith((b'"', b' "'), each.end)
            if each.name == new and is_imported and _package_of(draft) in packages:
                place = f"{draft.file.path}:{each.line}"
                raise Refusal(
                    "name_collides", f"`{new}` would collide with the import at {place}. Choose another name."
                )
