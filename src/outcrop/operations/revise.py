"""`revise` and `promote`: what can be done with a memory that exists."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from msgspec import Meta

from outcrop.documents import light, light_writer
from outcrop.errors import OutcropError, Refusal
from outcrop.index.tree import Tree
from outcrop.memory import anchors, changing
from outcrop.memory.shelved import Memories, Shelved
from outcrop.memory.store import Version
from outcrop.operations import targets
from outcrop.operations.arguments import Agent, Label
from outcrop.operations.definition import Result
from outcrop.operations.page import Page

Reason = Annotated[str, Meta(min_length=1, max_length=10_000)]


class ReviseResult(Result):
    label: str
    action: str
    path: str
    anchored: list[str] = []
    """For `confirm`, the code that the evidence is now tied to."""
    remaining: str | None = None
    """For `forget`, the path of a user-wide memory of the same label, which still stands."""

    def write(self, page: Page) -> None:
        done = {"confirm": "Confirmed", "forget": "Forgot", "dispute": "Disputed", "promote": "Promoted"}[self.action]
        page.line(f"{done} {self.label}: {self.path}")
        if self.anchored:
            page.line(f"Evidence tied to {', '.join(dict.fromkeys(self.anchored))}")
        if self.remaining:
            page.line(f"A user-wide memory has this label too ({self.remaining}). Forget it again to retire that one.")


def revise(
    tree: Tree,
    label: Label,
    action: Literal["confirm", "forget", "dispute"],
    *,
    claim: Annotated[Label | None, Meta(description="Only this claim of the memory.")] = None,
    reason: Annotated[Reason | None, Meta(description="For dispute: your objection.")] = None,
    agent_id: Agent = None,
) -> ReviseResult:
    """Act on a memory: confirm that a stale or moved claim still holds, forget it, or dispute it with a reason that
    later readers see."""
    memories = Memories(tree)
    shelved = _standing(memories, label)
    if claim and (action == "forget" or claim not in (each.label for each in shelved.memory.claims)):
        labels = ", ".join(each.label for each in shelved.memory.claims)
        raise OutcropError(
            "bad_argument", f"`{label}` has the claims {labels}. To drop one, memorize the others again."
        )
    result = ReviseResult(shelved.memory.label, action, shelved.path)
    if action == "forget":
        result.remaining = memories.user_wide(label) if shelved.shelf != "user" else None
        changing.forget(memories, shelved)
    elif action == "confirm":
        result.path = changing.amend(
            memories, shelved, lambda version: _confirmed(tree, version, claim, result.anchored)
        )
    elif reason is None:
        raise OutcropError("bad_argument", "A dispute needs a `reason`: say what is wrong, and how you know.")
    else:
        by, about = f" by {agent_id}" * bool(agent_id), f", about {claim}" * bool(claim)
        warning = changing.masked(f"Disputed{by} on {datetime.now(UTC).date()}{about}: {reason}")
        result.path = changing.amend(memories, shelved, lambda version: _disputed(version, warning))
    return result


def promote(
    tree: Tree,
    label: Label,
    *,
    reason: Annotated[Reason, Meta(description="Why it holds beyond this project.")],
    agent_id: Agent = None,
) -> ReviseResult:
    """Copy a project's memory to the user-wide store, which every project recalls from."""
    memories = Memories(tree)
    shelved = _standing(memories, label)
    if shelved.shelf == "user":
        raise OutcropError(
            "bad_argument", f"`{label}` is user-wide already, and this project has no memory of that label."
        )
    version = changing.original(memories, shelved)
    header: dict[str, str | None] = {
        "Node": version.memory.label,
        "Supersedes": None,
        "Origin-Brain": version.memory.header.get("Origin-Brain") or memories.project,
        "Promoted-By": agent_id and changing.masked(agent_id),
        "Promotion-Reason": changing.masked(reason),
    }
    text = changing.masked(version.text)
    written = changing.supersede(
        memories, "user", shelved.memory, lambda more: light_writer.with_header(text, header | more)
    )
    return ReviseResult(shelved.memory.label, "promote", written.path)


def _standing(memories: Memories, label: str) -> Shelved:
    for shelved in memories.named(label):
        return shelved
    memories.label(label).find()  # A file that is too damaged to show its label is reported as such.
    raise memories.not_found(label)


def _disputed(version: Version, warning: str) -> str:
    repeated = f"warning: {warning}" in version.memory.flags
    return version.text if repeated else light_writer.with_warning(version.text, warning)


def _confirmed(tree: Tree, version: Version, claim: str | None, anchored: list[str]) -> str:
    changes: list[tuple[light.Evidence, light.Evidence]] = []
    for evidence in [each for held in version.memory.claims if claim in (None, held.label) for each in held.evidence]:
        freshness, node = anchors.check(tree, evidence)
        if freshness in anchors.OUTDATED and node is None:
            message = f"{changing.masked(evidence.id)} is gone. Memorize the claim with new evidence, or forget it."
            raise Refusal("evidence_missing", message)
        # Evidence that did not resolve when it was written may do so now.
        found = [node] if node else targets.find_if_any(tree, evidence.target)
        if len(found) == 1:
            anchored.append(found[0].id)
            changes.append((evidence, anchors.anchored(tree, found[0])))
    if not changes:
        raise Refusal("evidence_missing", "It has no evidence to tie to the code. Memorize it again with some.")
    return light_writer.with_evidence(version.text, changes)
