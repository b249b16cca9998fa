"""A file's changes as bytes to write, and as a diff to read."""

import codecs
import difflib
import os
import re

from outcrop.errors import Refusal
from outcrop.files.paths import folder_of, locate, name_of
from outcrop.index.contents import source_of
from outcrop.index.view import IndexView
from outcrop.languages import Listed
from outcrop.rename.family import Family
from outcrop.rename.proof import Draft
from outcrop.worktree.file_transaction import Edit


def edit_of(view: IndexView, family: Family, draft: Draft, new: str) -> Edit:
    """Only the names' own bytes change. The rest of the file is never decoded and written back."""
    path = draft.file.path
    data = view.data(draft.file)
    if os.lstat(locate(view.root, path)).st_nlink > 1:
        raise Refusal("not_renamable", f"{path} has other hard links, which writing it would cut. Remove them first.")
    encoding = _encoding_of(draft.file.listed, data)
    unfit = Refusal("not_renamable", f"`{new}` cannot be written into {path} in its encoding. Save it as UTF-8 first.")
    try:
        old = family.name.encode(encoding)
        offsets = dict(zip(_offsets(family.name.encode(), draft.source), _offsets(old, data), strict=True))
        insertions = [(offsets[start], text.encode(encoding)) for start, text in sorted(draft.changes.items())]
    except ValueError:
        raise unfit from None
    edit = Edit(path, data, insertions, old, _new_path(view, family, path, new))
    if source_of(draft.file.listed, edit.new) != draft.edited(draft.source, family.name):
        raise unfit
    return edit


def diff_of(view: IndexView, family: Family, draft: Draft, edit: Edit) -> str:
    """Return a masked, unified diff."""
    shown = view.read(edit.path)[1]
    before, after = (_lines(text) for text in (shown, draft.edited(shown, family.name)))
    rows = difflib.unified_diff(before, after, f"a/{edit.path}", f"b/{edit.moved_to or edit.path}", n=1, lineterm="")
    return "\n".join(rows) + "\n"


def _lines(text: bytes) -> list[str]:
    return text.decode(errors="replace").removesuffix("\n").split("\n")


def _offsets(word: bytes, text: bytes) -> list[int]:
    return [match.start() for match in re.finditer(b"(?=%s)" % re.escape(word), text)]


def _encoding_of(listed: Listed, data: bytes) -> str:
    if data.startswith(codecs.BOM_UTF16_LE):
        return "utf-16-le"
    if data.startswith(codecs.BOM_UTF16_BE):
        return "utf-16-be"
    language = listed.language
    assert language
    encoding = language.encoding(data).removesuffix("-sig")
    try:
        data.decode(encoding)
    except UnicodeError:
        return "ascii"  # Which one it has is not known, but they nearly all hold this one.
    return encoding


def _new_path(view: IndexView, family: Family, path: str, new: str) -> str:
    """Return where a file that is named for the class must go, or nothing."""
    stem, suffix = os.path.splitext(name_of(path))
    has_the_class = any(node.path == path and not node.parent for node in family.members.values())
    if not (family.rules.file_is_named_for_class and stem == family.name and has_the_class):
        return ""
    moved = f"{folder_of(path)}{new}{suffix}"
    if view.is_present(moved):
        raise Refusal("name_collides", f"{path} would have to become {moved}, which exists. Choose another name.")
    return moved
