"""The tasks of a workspace, and whether each may be taken up. That depends on the time, so it is never stored."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from outcrop.documents.beads import Record, records_of
from outcrop.documents.form import Section
from outcrop.documents.formats import BEADS, BEADS_PATH
from outcrop.index.tree import Tree

Actionability = Literal[
    "actionable_open",
    "claimed_in_progress",
    "stalled_reopen_candidate",
    "blocked",
    "unknown_fail_closed",
    "closed_reference_only",
    "tombstone_reference_only",
]
"""In the order of lists."""

_BLOCKING = ("blocks", "conditional-blocks", "waits-for")
_ACTIVE_SECONDS = 24 * 3600
_WORD = re.compile(r"\w+(?:[-.]\w+)*")


class Classified(NamedTuple):
    record: Record
    path: str
    section: Section
    actionability: Actionability
    reason: str
    blocked_by: list[str]
    dependents: list[str]

    @property
    def node_id(self) -> str:
        return f"{self.path}::{self.record.id}"

    @property
    def may_be_claimed(self) -> bool:
        return self.actionability == "actionable_open"

    @property
    def is_reference(self) -> bool:
        return self.actionability.endswith("_reference_only")


def board(tree: Tree) -> dict[str, Classified]:
    """Return the tasks by id. Where two files have one id, the root's file has it. A test's fixture has no tasks."""
    tasks: dict[str, Classified] = {}
    for file in sorted(tree.graph.documents(BEADS.name), key=lambda file: file.path != BEADS_PATH):
        if not file.is_test and (document := tree.graph.document(file)):
            for task in _classified(file.path, records_of(document), document.sections or [], tree.now().timestamp()):
                tasks.setdefault(task.record.id, task)
    return tasks


def ids_in(text: str) -> list[str]:
    """Return the words that could be ids. `bd-1.2` and `bd-12` are words of their own, and hold no `bd-1`."""
    return [word for word in dict.fromkeys(_WORD.findall(text)) if not (word.isalpha() or word.isdigit())]


def _classified(path: str, records: list[Record], sections: list[Section], now: float) -> Iterator[Classified]:
    dependents: dict[str, set[str]] = defaultdict(set)
    for record in records:
        for target, _ in record.dependencies:
            dependents[target].add(record.id)
    blockers = _blockers(records, now)
    for record, section in zip(records, sections, strict=True):
        blocked_by = sorted(blockers.get(record.id, ()))
        verdict = _verdict(record, bool(blocked_by), now)
        yield Classified(record, path, section, *verdict, blocked_by, sorted(dependents[record.id]))


def _verdict(task: Record, has_blockers: bool, now: float) -> tuple[Actionability, str]:
    if task.problem:
        return "unknown_fail_closed", "malformed_issue_record"
    match "tombstone" if task.deleted else task.status:
        case "tombstone":
            return "tombstone_reference_only", "tombstone_is_never_actionable"
        case "closed":
            return "closed_reference_only", "closed_work_is_context_only"
        case "blocked" | "deferred":
            return "blocked", f"status_is_{task.status}"
        case "in_progress" | "hooked" if now - task.active <= _ACTIVE_SECONDS:
            return "claimed_in_progress", "recent_activity"
        case "in_progress" | "hooked":
            return "stalled_reopen_candidate", "no_recent_activity"
        case "open" if has_blockers:
            return "blocked", "behind_a_blocker"
        case "open" if task.deferred > now:
            return "blocked", "deferred_until_later"
        case "open":
            return "actionable_open", "open_and_unblocked"
    return "unknown_fail_closed", "unrecognized_status" if task.status else "missing_status"


def _blockers(records: list[Record], now: float) -> dict[str, set[str]]:
    """Return what holds up each unfinished task: the targets that it waits for, and its parents that are held up."""
    done = {
        each.id for each in records if not each.problem and (each.deleted or each.status in ("closed", "tombstone"))
    }
    unfinished = [each for each in records if each.id not in done]
    children: dict[str, list[str]] = defaultdict(list)
    for task in unfinished:
        for target, type in task.dependencies:
            if type == "parent-child":
                children[target].append(task.id)
    blockers: dict[str, set[str]] = defaultdict(set)
    for task in unfinished:
        for target, type in task.dependencies:
            # In Beads, to wait for a task is also to wait for its children.
            if type in _BLOCKING and (target not in done or (type == "waits-for" and children[target])):
                blockers[task.id].add(target)
    held = [
        task.id
        for task in unfinished
        if task.id in blockers or task.problem or task.status in ("blocked", "deferred") or task.deferred > now
    ]
    seen = set(held)
    for parent in held:
        for child in children[parent]:
            blockers[child].add(parent)
            if child not in seen:
                seen.add(child)
                held.append(child)
    return blockers
