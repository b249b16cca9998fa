"""`rename`: give a symbol a new name, wherever it is surely used."""

from contextlib import ExitStack
from typing import Annotated

from msgspec import Meta, Struct

from outcrop.analysis import targets
from outcrop.errors import OutcropError, Refusal
from outcrop.graph.nodes import Node
from outcrop.index.view import IndexView, RerunOperation
from outcrop.operations.arguments import Agent, Limit, Offset, Target
from outcrop.operations.page import Page
from outcrop.operations.xray.arguments import Commit, ExpectVersion
from outcrop.operations.xray.plan_result import PlanResult
from outcrop.paging import page_of, plural
from outcrop.rename import anchors
from outcrop.rename.edits import diff_of, edit_of
from outcrop.rename.plan import Renaming, Unsure, are_renamed_together, plan_rename
from outcrop.worktree.file_transaction import Conflict, FileTransaction
from outcrop.xray.comments import settle, settled_summary, take_settled
from outcrop.xray.plans import Outcome, Plan, WriteRequest, carry_out, version_of, write_lock

_WRITTEN = "written rename"
"""Under this key, the view keeps the answer while the index catches up with the write."""


class EditedLine(Struct):
    path: str
    line: int


class EditedFile(Struct):
    path: str
    diff: str
    """Masked, unlike what is written."""
    moved_to: str | None


class RenameResult(PlanResult):
    id: str
    new: str
    definitions: list[str]
    """The ids of all that takes the new name: overrides, the methods of interfaces, and constructors too."""
    edits: list[EditedLine]
    files: list[EditedFile]
    unsure: list[Unsure]
    not_searched: list[str]
    memories: list[str]
    """The labels of those whose anchors a commit has moved."""
    totals: dict[str, int]
    """Of `edits`, `files` and `unsure`."""
    offset: int

    def write(self, page: Page) -> None:
        totals = self.totals
        page.line(f"{self.id} → {self.new}: {plural(totals['edits'], 'line')} in {plural(totals['files'], 'file')}.")
        others = [id for id in self.definitions if id != self.id]
        page.entries("renamed with it", others, len(others), 0)
        rows = [f"{each.path}:{each.line} [{each.why or each.how}] {each.text}" for each in self.unsure]
        page.entries("unsure, so check by hand", rows, totals["unsure"], self.offset)
        if self.not_searched:
            page.line(f"Not searched: {'; '.join(self.not_searched)}.")
        elif not totals["unsure"]:
            page.line("Nothing is unsure.")
        if self.status != "committed":
            blocks = [
                (_rows(file), page.arguments(offset=number, limit=1))
                for number, file in enumerate(self.files, self.offset)
            ]
            page.blocks("diff", blocks, self.offset, self.offset + len(self.files) < totals["files"], command="")
        if self.memories:
            page.line(f"Memories that follow it: {', '.join(self.memories)}")
        self.write_outcome(page)


def _rows(file: EditedFile) -> list[str]:
    moved = f" → {file.moved_to}" if file.moved_to else ""
    return [f"== {file.path}{moved}", *file.diff.split("\n")[2:-1]]


def rename(
    view: IndexView,
    target: Annotated[Target, Meta(description="A function, class, method or field: its id or name.")],
    new: Annotated[str, Meta(min_length=1, max_length=200, description="The new name, without its class or module.")],
    *,
    commit: Commit = False,
    expect_version: ExpectVersion = None,
    agent_id: Agent = None,
    limit: Limit = None,
    offset: Offset = 0,
) -> RenameResult:
    """Rename a function, class, method or field, with its overrides and its sure uses. A dry run shows the diff, and
    lists the unsure places, which are left untouched. A commit writes every file or none."""
    if not view.is_repeat:
        request = WriteRequest(commit, expect_version, agent_id)
        result, moves = _rename(view, target, new, request, offset, limit)
        if not moves:
            return result
        view.derived[_WRITTEN] = result, moves
        raise RerunOperation(*{place.path for place in moves.values()})
    written: tuple[RenameResult, anchors.Moves] = view.derived[_WRITTEN]
    result, moves = written
    result.memories += anchors.move(view, moves)
    del view.derived[_WRITTEN]
    return result


def _rename(
    view: IndexView, target: str, new: str, request: WriteRequest, offset: int, limit: int | None
) -> tuple[RenameResult, anchors.Moves]:
    transaction = FileTransaction(view.root)
    with write_lock(view, request.commit), ExitStack() as writing:
        if request.commit:
            settle(view, transaction, request.agent)
        node = _node(view, target)
        renaming = plan_rename(view, node, new)
        edits = [edit_of(view, renaming.family, draft, new) for draft in renaming.drafts]
        files = [
            EditedFile(edit.path, diff_of(view, renaming.family, draft, edit), edit.moved_to or None)
            for draft, edit in page_of(list(zip(renaming.drafts, edits, strict=True)), offset, limit)
        ]
        moves = anchors.moves_for(view, edits) if request.commit else {}
        plan = Plan(
            verb="rename",
            version=version_of("rename", edits),
            summary=f"{node.id} to {new}, in {plural(len(edits), 'file')}",
            changed=[edit.path for edit in edits],
            write=lambda: writing.enter_context(transaction.swap(edits)),
        )
        try:
            outcome = carry_out(view, plan, request)
        except Conflict as conflict:
            message = f"{conflict.paths[0]} changed meanwhile, so nothing was written. Run it again."
            raise Refusal("file_changed", message) from None
    if settled := take_settled(view):
        view.notices.append(settled_summary(settled) + ".")
    result = _result(renaming, new, files, outcome, offset, limit)
    return result, moves if outcome["status"] == "committed" else {}


def _node(view: IndexView, target: str) -> Node:
    found = targets.find(view, target)
    if not found.nodes:
        raise OutcropError("bad_argument", f"`{target}` is a folder. Name a function, class, method or field.")
    first = min(found.nodes, key=lambda node: node.kind == "constructor")
    if len(found.nodes) > 1 and are_renamed_together(view, first, found.nodes):
        return first
    return targets.only(target, found.nodes)


def _result(
    renaming: Renaming, new: str, files: list[EditedFile], outcome: Outcome, offset: int, limit: int | None
) -> RenameResult:
    lines = [
        EditedLine(draft.file.path, line)
        for draft in renaming.drafts
        for line in sorted({each.line for each in draft.parsed.occurrences if each.start in draft.changes})
    ]
    return RenameResult(
        id=renaming.family.target.id,
        new=new,
        definitions=sorted(node.id for node in renaming.family.members.values()),
        edits=page_of(lines, offset, limit),
        files=files,
        unsure=page_of(renaming.unsure, offset, limit),
        not_searched=renaming.not_searched,
        memories=[],
        totals={"edits": len(lines), "files": len(renaming.drafts), "unsure": len(renaming.unsure)},
        offset=offset,
        **outcome,
    )
