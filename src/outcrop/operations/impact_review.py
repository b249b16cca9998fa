"""The wording of a review: each of its lists as rows, in the order in which a reviewer reads."""

from collections.abc import Iterator, Sequence

from outcrop.analysis.findings import Finding
from outcrop.memory.quotes import HEADING, brief
from outcrop.operations.impact_layout import COMMENT_BYTES, MARKDOWN, TEXT, Command, Line, Part, Quote, Row, lay_out
from outcrop.operations.impact_lists import ImpactLists
from outcrop.operations.page import Page
from outcrop.paging import clip, first_few, plural
from outcrop.review.parts import Caller, PublicChange, Rename, Signature, Untested

_HEADINGS = {
    "broken": "broken",
    "signatures": "changed signatures",
    "renames": "renamed or moved",
    "public": "used from outside",
    "untested": "changed, and no test is known to reach it",
    "changes_with": "usually changes with these, and did not",
    "stale": "stale memories and documents",
    "commands": "tests to run",
}
_CALLERS, _CALLERS_IF_ASKED = 4, 25
_NAMES = 8
_SIGNATURE = 160
_AROUND_A_DIFFERENCE = 40


def write_review(result: ImpactLists, page: Page) -> None:
    is_markdown = result.format == "markdown"
    room = page.bytes if page.cut_lists else None
    if is_markdown:
        room = COMMENT_BYTES
    top: list[Line] = [["## Outcrop"]] if is_markdown else []
    top += [[Quote(notice)] for notice in result.notices]
    top += [[Quote(line)] if result.targets or result.members else [line] for line in _opening(result)]
    end = [[Quote(line)] for line in result.closing(page)]

    def mention(left_out: Sequence[Part]) -> Line:
        counts = ", ".join(f"{part.name} ({part.total:,})" for part in left_out)
        return ["more, with ", Quote(page.arguments(only="NAME")), ": ", Quote(counts)]

    page.verbatim(lay_out(MARKDOWN if is_markdown else TEXT, top, list(_parts(result, page)), mention, end, room))


def _opening(result: ImpactLists) -> list[str]:
    if result.targets or result.only or not result.totals["changes"]:
        return result.opening()
    summary = f"{plural(result.totals['changes'], 'change')} in {plural(result.files_changed, 'file')}."
    if not result.offset and not any(finding.fails for finding in result.broken):
        summary += " Nothing is known to be broken."
    return [summary, *result.opening()]


def _parts(result: ImpactLists, page: Page) -> Iterator[Part]:
    failing = sum(finding.fails for finding in result.broken)
    headings = _HEADINGS if failing else _HEADINGS | {"broken": "may be broken"}

    def part(name: str, heading: str, rows: Sequence[Row], *, is_minor: bool) -> Part:
        total = result.totals.get(name, 0)

        def hint(shown: int) -> Line:
            left = total - result.offset - shown
            if left > 0:
                return [f"… {left:,} more: ", Quote(page.arguments(only=name, offset=result.offset + shown))]
            if name == "commands" and result.test_files_left_out:
                others = plural(result.test_files_left_out, "farther test file")
                return [f"… with {others}: ", Quote(page.arguments(only=name))]
            return []

        return Part(name, heading, rows, total, hint, failing if name == "broken" else 0, is_minor and not result.only)

    others = {name: [[[Quote(row)]] for row in rows] for name, rows in result.rows().items()}
    main: dict[str, Sequence[Row]] = {
        "broken": [_finding(finding) for finding in result.broken],
        "signatures": [_signature(each, is_whole=bool(result.only)) for each in result.signatures],
        "renames": [_rename(each) for each in result.renames],
        "public": [_public(each) for each in result.public],
        "untested": [_untested(each, is_whole=bool(result.only)) for each in result.untested],
        "changes_with": others.pop("changes_with"),
        "stale": [_finding(finding) for finding in result.stale],
        "commands": [[[Command(each.command)]] for each in result.commands],
    }
    for name, rows in main.items():
        yield part(name, headings[name], rows, is_minor=False)
    notes = [[[Quote(brief(note, claim))]] for note in result.memories for claim in note.claims]

    def more_notes(shown: int) -> Line:
        return ["… more: ", Quote("recall TARGET")] if result.more_memories or shown < len(notes) else []

    yield Part("memories", HEADING, notes, len(notes), more_notes)
    for other, rows in others.items():
        yield part(other, result.heading(other), rows, is_minor=not result.targets)


def _finding(finding: Finding) -> Row:
    place = f"{finding.path}:{finding.line}" if finding.line else finding.path
    return [[Quote(place), ": " if finding.fails else ": warning: ", Quote(finding.message)]]


def _signature(signature: Signature, *, is_whole: bool) -> Row:
    old, new = signature.old, signature.new
    if not is_whole:
        old, new = _differing(old, new)
    lines: list[Line] = [[Quote(signature.id), f" :{signature.line}"], ["was ", Quote(old)], ["now ", Quote(new)]]
    for label, callers in (("not updated", signature.not_updated), ("updated", signature.updated)):
        if callers:
            lines.append(
                [f"{label} ({len(callers):,}): ", *_places(callers, _CALLERS_IF_ASKED if is_whole else _CALLERS)]
            )
    return lines


def _differing(old: str, new: str) -> tuple[str, str]:
    """Cut two long signatures down to where they differ."""
    if max(len(old), len(new)) <= _SIGNATURE:
        return old, new
    start = max(_common_start(old, new) - _AROUND_A_DIFFERENCE, 0)
    tail = max(_common_start(old[::-1], new[::-1]) - _AROUND_A_DIFFERENCE, 0)

    def cut(text: str) -> str:
        middle = text[start : max(len(text) - tail, start + _AROUND_A_DIFFERENCE)]
        return ("…" if start else "") + clip(middle, 2 * _SIGNATURE) + ("…" if tail else "")

    return cut(old), cut(new)


def _common_start(one: str, other: str) -> int:
    differences = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def _places(callers: Sequence[Caller], most: int) -> list[str]:
    """Return the pieces of a list such as `a.py:3,9, b.py:4 [broken] and 2 more`."""
    by_file: dict[tuple[str, bool], list[int]] = {}
    for caller in callers:
        by_file.setdefault((caller.path, caller.broken), []).append(caller.line)
    pieces: list[str] = []
    shown = 0
    for (path, is_broken), lines in list(by_file.items())[:most]:
        if pieces:
            pieces.append(", ")
        pieces.append(Quote(f"{path}:{','.join(map(str, lines[:most]))}"))
        if is_broken:
            pieces.append(" [broken]")
        shown += len(lines[:most])
    if shown < len(callers):
        pieces.append(f" and {len(callers) - shown:,} more")
    return pieces


def _rename(rename: Rename) -> Row:
    return [[*_old_and_new(rename.old_id, rename.id, rename.path), " (edited)" if rename.edited else ""]]


def _old_and_new(old_id: str, id: str, path: str) -> Line:
    if old_id.startswith(f"{path}::"):
        id = id.removeprefix(f"{path}::")
    return [Quote(old_id), " → ", Quote(id)]


def _public(change: PublicChange) -> Row:
    what = _old_and_new(change.old_id, change.id, change.path) if change.old_id else [Quote(change.id)]
    return [[f"{change.change} {change.kind} ", Quote(change.name), ": ", *what]]


def _untested(untested: Untested, *, is_whole: bool) -> Row:
    if is_whole:
        return [[Quote(untested.path)], *([Quote(name)] for name in untested.names)]
    return [[Quote(untested.path), ": ", Quote(first_few(untested.names, _NAMES))]]
