"""Real commits on which `check` reports a broken use.

The last commits of each clone's first-parent history are checked out, oldest first, in a scratch clone with one warm
workspace, and each gets `check --since PARENT`. Every failing `broken_use` is printed. Some commits did break their
project, so read each one before you count it as a false alarm.
"""

import argparse
from pathlib import Path

from benchmark.harness import corpora
from benchmark.harness.processes import run
from benchmark.harness.scratch import scratch_with_home
from benchmark.harness.tables import print_heading, print_row
from outcrop import Workspace
from outcrop.analysis.findings import Finding

_SHOWN = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE")
    parser.add_argument("--commits", type=int, default=100, help="how many of each clone (default: 100)")
    parser.add_argument("--until", default="HEAD", metavar="REVISION", help="the last commit")


def main(options: argparse.Namespace) -> None:
    rows = [(clone.name, *_walk(clone.resolve(), options.until, options.commits)) for clone in options.clones]
    print_heading("Project", "Commits", "Failed", "Only warned")
    for row in rows:
        print_row(*row)


def broken_uses(workspace: Workspace, since: str) -> list[Finding]:
    findings = workspace.check(since=since, format="sarif").findings  # Reports for CI are not cut into pages.
    return [finding for finding in findings if finding.kind == "broken_use"]


def _walk(clone: Path, until: str, count: int) -> tuple[int, int, int]:
    listing = ["git", "rev-list", "--first-parent", "--min-parents=1", "--reverse", f"--max-count={count}", until, "--"]
    commits = run(listing, clone).split()
    failed = warned = 0
    with scratch_with_home() as scratch:
        root = scratch / "repository"
        corpora.copy(clone, root)
        with Workspace.open(root) as workspace:
            for commit in commits:
                run(["git", "checkout", "--quiet", "--force", "--detach", commit], root)
                findings = broken_uses(workspace, f"{commit}^")
                if failing := [finding for finding in findings if finding.fails]:
                    failed += 1
                    subject = run(["git", "log", "-1", "--format=%h %s"], root).strip()
                    print(f"{clone.name} {subject}: {len(failing)} failing")
                    for finding in failing[:_SHOWN]:
                        print(f"  {finding.text()}", flush=True)
                elif findings:
                    warned += 1
    return len(commits), failed, warned
