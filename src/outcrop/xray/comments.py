"""Writing a comment into many source files, in all of them or in none.

This changes the user's source, so a commit needs the version of a plan that was seen. A write
that was killed halfway is settled first, even in a dry run. `comment_drafts` works out the change to each file.
"""

import re
from contextlib import ExitStack
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from outcrop.analysis.dependents import ENOUGH, Reached, Walk
from outcrop.analysis.test_selection import TestFile
from outcrop.errors import OutcropError, Refusal
from outcrop.graph.nodes import Node
from outcrop.index.view import FileChanged, IndexView
from outcrop.paging import page_of, plural
from outcrop.worktree.file_transaction import Conflict, FileTransaction, Settled
from outcrop.xray.plans import Outcome, Plan, WriteRequest, carry_out, version_of, write_lock
from outcrop.xray.selector import Selector, select

if TYPE_CHECKING:
    from outcrop.xray.comment_drafts import Draft

# Controls other than tabs and line breaks, and the marks that make a line look other than it is read.
_HIDDEN = "[\x00-\x08\x0e-\x1b\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ufeff]"

_NEAREST_TESTS = 5
_SETTLED = "settled write"
"""Under this key, the view keeps what was settled while the operation starts again."""


class FileChange(Struct):
    path: str
    comments: int
    diff: str
    """Masked, unlike what is written."""
    dependents: list[str]
    """The files that use it directly, other than tests."""
    tests: list[TestFile]
    """The nearest few."""
    tests_found: int
    possible_dependents: list[str] = []
    """With no dependents: the files that have an unresolved call of one of its names."""


class Refused(Struct):
    path: str
    reason: str


class Comment(NamedTuple):
    """One of the two is given."""

    annotation: str | None
    header: str | None

    @property
    def text(self) -> str:
        return self.annotation or self.header or ""


class Applied(NamedTuple):
    files: list[FileChange]
    """One page of them."""
    refused: list[Refused]
    totals: dict[str, int]
    settled: Settled | None
    outcome: Outcome


def apply_comment(
    view: IndexView, selector: Selector, comment: Comment, request: WriteRequest, offset: int, limit: int | None
) -> Applied:
    """Plan the change, and write it if that is asked. Describing a file is slow, so only one page of them is."""
    transaction = FileTransaction(view.root)
    unfinished = transaction.is_unfinished()
    only_settles = not comment.text and not any(selector) and (unfinished or _SETTLED in view.derived)
    if not only_settles:
        _check(comment, request)
    with write_lock(view, request.commit or unfinished), ExitStack() as writing:
        if request.commit or unfinished:
            settle(view, transaction, request.agent)
        drafts = _drafts(view, select(view, selector), comment) if comment.text else []
        changing = [draft for draft in drafts if draft.edit]
        edits = [draft.edit for draft in drafts if draft.edit]
        files = [_described(view, draft) for draft in page_of(changing, offset, limit)]
        count = sum(len(edit.insertions) for edit in edits)
        noun = "header" if comment.header else "annotation"
        plan = Plan(
            verb="apply",
            version=version_of("apply", edits),
            summary=f"{plural(count, noun)} in {plural(len(edits), 'file')}: {comment.text}",
            changed=[edit.path for edit in edits],
            # The journal stays until the ledger has the write, so that a kill between the two hides neither.
            write=lambda: writing.enter_context(transaction.swap(edits)),
        )
        try:
            outcome = carry_out(view, plan, request)
        except Conflict as conflict:  # Planned again, it has another version.
            raise FileChanged(conflict.paths[0]) from None
    refused = [Refused(draft.path, draft.refusal) for draft in drafts if draft.refusal]
    unchanged = len(drafts) - len(edits) - len(refused)
    totals = {"files": len(edits), "comments": count, "unchanged": unchanged, "refused": len(refused)}
    return Applied(files, refused, totals, take_settled(view), outcome)


def settled_summary(settled: Settled) -> str:
    fate = "had reached them all, and stands" if settled.finished else "was undone"
    return f"An unfinished write to {plural(len(settled.paths), 'file')} {fate}"


def _check(comment: Comment, request: WriteRequest) -> None:
    if bool(comment.annotation) == bool(comment.header):
        raise OutcropError("bad_argument", "Give either `annotation` or `header`: the text of the comment.")
    if hidden := re.search(_HIDDEN, comment.text):
        raise OutcropError("bad_argument", f"The text holds the control character U+{ord(hidden[0]):04X}. Remove it.")
    if request.commit and not request.expect_version:
        way_out = "Make a dry run, read its diff, and give its version as `expect_version`."
        raise Refusal("version_required", f"Source is changed only by a plan that has been seen. {way_out}")


def settle(view: IndexView, transaction: FileTransaction, agent: str | None) -> None:
    """Finish or undo a write that was killed. The index is then out of date, so the operation starts again."""
    with transaction.settle() as settled:
        if not settled:
            return
        record = Plan("apply", "", settled_summary(settled), settled.paths, lambda: None)
        outcome = carry_out(view, record, WriteRequest(commit=True, expect_version=None, agent=agent))
        view.derived[_SETTLED] = settled, outcome["ledger_error"]
    raise FileChanged(settled.paths[0])


def take_settled(view: IndexView) -> Settled | None:
    kept: tuple[Settled | None, str | None] = view.derived.pop(_SETTLED, (None, None))
    settled, ledger_error = kept
    if ledger_error:
        view.notices.append(f"The ledger does not have what was settled: {ledger_error}")
    return settled


def _drafts(view: IndexView, nodes: list[Node], comment: Comment) -> "list[Draft]":
    from outcrop.xray.comment_drafts import drafts

    text = comment.text.strip("\r\n")
    if comment.header:
        return drafts(view, text, dict.fromkeys(node.path for node in nodes))
    starts: dict[str, list[int]] = {}
    for node in nodes:
        if node.kind != "file":
            starts.setdefault(node.path, []).append(node.start_line - 1)
    if nodes and not starts:
        raise OutcropError("bad_argument", "Only files are selected. Give a `kind` of symbol in them, or a `header`.")
    return drafts(view, text, starts)


def _described(view: IndexView, draft: "Draft") -> FileChange:
    """Return a file's change with what it puts at risk: the files that use it, and its nearest tests."""
    file = view.graph.file(draft.path)
    assert file
    assert draft.edit
    walk = Walk(view, view.graph.summaries([node.key for node in view.graph.in_file(file.id)]), [])
    walk.until(lambda: walk.tests.file_count >= _NEAREST_TESTS or len(walk.reached) >= ENOUGH)
    if walk.complete and not walk.tests.count:
        walk.guess_until(lambda: bool(walk.tests.count), is_bounded=True)
    tests = walk.tests.describe_files(walk.tests.ranked_files()[:_NEAREST_TESTS])
    dependents = _direct_files(walk.reached, draft.path)
    possible = [] if dependents else _direct_files(walk.possible_dependents(), draft.path)
    comments = len(draft.edit.insertions)
    return FileChange(draft.path, comments, draft.diff, dependents, tests, walk.tests.file_count, possible)


def _direct_files(reached: list[Reached], own: str) -> list[str]:
    return sorted({each.node.path for each in reached if each.distance == 1 and not each.node.in_tests} - {own})
