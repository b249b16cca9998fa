"""The share of the files that a seeded breakage breaks which `check` names.

One definition at a time is renamed, deleted, moved, given a required parameter or robbed of its last one, in a scratch
clone. The judge is pyright, tsc, go/types, `cargo check` or javac. A file is broken if it has a new error, and named if
it has a failing `broken_use`. Errors and findings inside the edited definition are left out, and so are complaints of
unused names. Mutations are drawn until enough of them have broken something.

A file that is named but not broken is `wrong`. rustc stops early, so once it has found an error such a file is
`unjudged`. The judge's answers are kept in the user's cache folder, by commit and edit.
"""

import argparse
import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from benchmark import BenchmarkError
from benchmark.accuracy.false_alarms import broken_uses
from benchmark.accuracy.judges import compilers
from benchmark.accuracy.judges.compilers import Error
from benchmark.accuracy.mutations import SYNTAX, Mutation, mutations, sources_of
from benchmark.harness import corpora
from benchmark.harness.processes import run
from benchmark.harness.scratch import scratch_with_home
from benchmark.harness.tables import print_heading, print_row
from outcrop import Workspace
from outcrop.analysis.findings import Finding

_UNUSED = re.compile(r"and not used|is not accessed|^TS(6133|6192|6196|6138)")
_COLUMNS = ("mutations", "breakages", "broken", "named", "warned", "wrong", "unjudged")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("projects", nargs="+", metavar="LANGUAGE=CLONE", help=f"one of {', '.join(SYNTAX)}")
    parser.add_argument("--count", type=int, default=25, help="breakages in each project (default: 25)")
    parser.add_argument("--seed", type=int, default=0)


def main(options: argparse.Namespace) -> None:
    rows = []
    for project in options.projects:
        language, _, folder = project.partition("=")
        if language not in SYNTAX or not folder:
            raise BenchmarkError(f"Give LANGUAGE=CLONE, with one of {', '.join(SYNTAX)}, not {project}.")
        counts = _measure(language, Path(folder).resolve(), options.count, options.seed)
        share = counts["named"] / max(counts["broken"], 1)
        rows.append((Path(folder).name, *(counts[column] for column in _COLUMNS), f"{share:.3f}"))
    print_heading("Project", *map(str.capitalize, _COLUMNS), "Share named")
    for row in rows:
        print_row(*row)


def _measure(language: str, clone: Path, count: int, seed: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    with scratch_with_home() as scratch:
        # The judge has a clone of its own, so that Outcrop does not see what it builds.
        ours, theirs = scratch / "outcrop", scratch / "judge"
        corpora.copy(clone, ours)
        run(["git", "clone", "--quiet", ours, theirs], scratch)
        before = _judged(language, theirs, {})
        with Workspace.open(ours) as workspace:
            for mutation in mutations(language, sources_of(language, ours), seed):
                errors = compilers.new_errors(before, _judged(language, theirs, mutation.edit.files))
                with _edited(ours, mutation.edit.files):
                    findings = broken_uses(workspace, "HEAD")
                counts += _score(mutation, errors, findings, stopped=language in compilers.STOPS_EARLY and bool(errors))
                if counts["breakages"] >= count:
                    break
    return counts


def _score(mutation: Mutation, errors: list[Error], findings: list[Finding], *, stopped: bool) -> Counter[str]:
    """Count the files of one mutation, and print those on which the two sides differ."""
    errors = [each for each in errors if not mutation.is_inside(each.path, each.line)]
    findings = [each for each in findings if not mutation.is_inside(each.path, each.line)]
    broken = {error.path: error for error in errors if not _UNUSED.search(error.message)}
    named = {finding.path: finding for finding in findings if finding.fails}
    warned = {finding.path for finding in findings} - named.keys()
    missed, extra = broken.keys() - named.keys(), named.keys() - broken.keys()
    verdict = "unjudged" if stopped else "wrong"
    if missed or extra:
        print(f"{mutation}: {len(broken) - len(missed)} of {len(broken)}", flush=True)
    for path in sorted(missed):
        print(f"  {'warned' if path in warned else 'missed'} {path}:{broken[path].line}: {broken[path].message[:200]}")
    for path in sorted(extra):
        print(f"  {verdict} {named[path].text()}")
    return Counter(
        {verdict: len(extra)},
        mutations=1,
        breakages=int(bool(broken)),
        broken=len(broken),
        named=len(broken) - len(missed),
        warned=len(missed & warned),
    )


def _judged(language: str, root: Path, files: Mapping[str, bytes | None]) -> list[Error]:
    """Return the judge's errors after an edit, from the cache if they are there."""
    commit = run(["git", "rev-parse", "HEAD"], root).strip()
    digest = hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()
    kept = user_cache_path("outcrop-benchmark") / "errors" / f"{language}-{commit}" / f"{digest}.json"
    if not kept.exists():
        with _edited(root, files):
            errors = compilers.errors(language, root)
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(errors))
    return [Error(*each) for each in json.loads(kept.read_text())]


@contextmanager
def _edited(root: Path, files: Mapping[str, bytes | None]) -> Iterator[None]:
    original = {path: (root / path).read_bytes() if (root / path).exists() else None for path in files}
    _write(root, files)
    try:
        yield
    finally:
        _write(root, original)


def _write(root: Path, files: Mapping[str, bytes | None]) -> None:
    for path, text in files.items():
        if text is None:
            (root / path).unlink()
        else:
            (root / path).parent.mkdir(exist_ok=True)
            (root / path).write_bytes(text)
