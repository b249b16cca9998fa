"""`check`: the code and the rules that the working tree breaks, and what it has made untrue."""

from typing import Annotated, Literal

from msgspec import Meta

from outcrop.analysis.findings import Finding
from outcrop.check.findings import all_findings, ways_out
from outcrop.index.view import IndexView
from outcrop.operations.arguments import Limit, Offset, Target
from outcrop.operations.definition import Result
from outcrop.operations.page import Page
from outcrop.operations.xray.arguments import Inline, ManifestPath
from outcrop.paging import DefaultLimit, page_of
from outcrop.xray.manifest_loader import NO_MANIFEST, heading, rules_for

Format = Literal["text", "sarif", "github"]


class CheckResult(Result):
    findings: list[Finding]
    total: int
    failing: int
    offset: int
    manifest_source: str
    ratified: bool
    format: Format = "text"

    @property
    def exit_status(self) -> int:
        return 1 if self.failing else 0

    def write(self, page: Page) -> None:
        if self.format != "text":
            from outcrop.check.reports import from_the_top, github, sarif

            findings = from_the_top(self.root, self.findings)
            page.verbatim(sarif(findings) if self.format == "sarif" else github(findings))
            return
        page.entries("findings", [each.text() for each in self.findings], self.total, self.offset)
        for way_out in ways_out(self.findings):
            page.line(way_out)
        if not self.total:
            page.line("No findings.")
        if self.manifest_source != NO_MANIFEST:
            page.line(heading(self.manifest_source, self.ratified))


def check(
    view: IndexView,
    *,
    since: Annotated[Target | None, Meta(description="Only what is new since this commit.")] = None,
    format: Annotated[Format, Meta(description="sarif and github are for CI.")] = "text",
    manifest: Inline = None,
    manifest_path: ManifestPath = None,
    limit: Limit = None,
    offset: Offset = 0,
) -> CheckResult:
    """Run before you finish: lists code that your change broke, forbidden imports, and stale memories and docs."""
    rules = rules_for(view, manifest, manifest_path)
    findings = all_findings(view, since, manifest, manifest_path)
    if format != "text" and isinstance(limit, DefaultLimit):  # CI cannot ask for the next page.
        limit = None
    shown = page_of(findings, offset, limit)
    failing = sum(finding.fails for finding in findings)
    return CheckResult(shown, len(findings), failing, offset, rules.source, rules.manifest.ratified, format)
