"""`check`: what the working tree has made untrue."""

import os
import re
from collections.abc import Iterator

from msgspec import Struct

from outcrop.index.tree import Tree
from outcrop.memory.notes import Checker
from outcrop.memory.shelved import Memories, Shelved
from outcrop.operations.arguments import Limit, Offset
from outcrop.operations.definition import Result
from outcrop.operations.page import Page, page_of

_FATES = {"stale": ("stale_memory", "has changed"), "missing": ("missing_evidence", "is gone")}


class Finding(Struct):
    kind: str
    """`stale_memory`, `missing_evidence` or `malformed_memory`."""
    path: str
    line: int
    message: str


class CheckResult(Result):
    findings: list[Finding]
    total: int
    offset: int

    @property
    def exit_status(self) -> int:
        return 1 if self.total else 0

    def write(self, page: Page) -> None:
        page.entries(
            "findings", [f"{each.path}:{each.line}: {each.message}" for each in self.findings], self.total, self.offset
        )
        if any(finding.kind != "malformed_memory" for finding in self.findings):
            page.line("`recall` a label to see what changed. Then confirm it, memorize a correction, or forget it.")
        elif not self.total:
            page.line("No findings.")


def check(tree: Tree, *, limit: Limit = None, offset: Offset = 0) -> CheckResult:
    """Run before you finish: lists this project's memories whose evidence has changed or gone."""
    findings = [
        Finding("malformed_memory", file.path, int(re.findall(r"line (\d+)", file.reason)[0]), file.reason)
        for file in tree.graph.malformed_memories()
        if not os.path.isabs(file.path)
    ]
    memories = Memories(tree)
    checker = Checker(memories)
    for shelved in memories.own():
        if shelved.memory.state != "outdated":
            findings += _outdated_evidence(checker, shelved)
    findings.sort(key=lambda finding: (finding.path, finding.line))
    return CheckResult(page_of(findings, offset, limit), len(findings), offset)


def _outdated_evidence(checker: Checker, shelved: Shelved) -> Iterator[Finding]:
    for claim in shelved.memory.claims:
        for evidence in claim.evidence:
            freshness = checker.finding(shelved, evidence).freshness
            if freshness in _FATES:
                kind, fate = _FATES[freshness]
                message = f"claim `{claim.label}` of `{shelved.memory.label}` is {freshness}: {evidence.id} {fate}"
                yield Finding(kind, shelved.path, evidence.line, message)
