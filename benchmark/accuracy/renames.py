"""Whether a project still compiles after renames that list nothing unsure.

Functions, classes, methods and fields are drawn at random, with a fixed seed, until enough of them have a rename that
is not refused and lists nothing unsure. Each gets a suffix. The renames are committed several at a time, in a scratch
clone, and the compiler or pyright is asked for new errors. If a batch has any, each of its renames is tried alone.
With `--tests`, that command must pass too.
"""

import argparse
import random
import shlex
import subprocess
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmark import BenchmarkError
from benchmark.accuracy.judges.compilers import errors, new_errors
from benchmark.harness import corpora
from benchmark.harness.processes import run
from benchmark.harness.scratch import scratch_with_home
from benchmark.harness.tables import print_heading, print_row
from outcrop import Workspace
from outcrop.errors import OutcropError
from outcrop.languages import name_for

_KINDS = ("function", "class", "interface", "type", "method", "field")
_SUFFIX = "Zq"
_COLUMNS = ("drawn", "refused", "with unsure places", "nothing unsure", "still right")


class Rename(NamedTuple):
    id: str
    new: str
    definitions: list[str]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("projects", nargs="+", metavar="LANGUAGE=FOLDER")
    parser.add_argument("--count", type=int, default=20, help="renames with nothing unsure, in each project")
    parser.add_argument("--batch", type=int, default=20, help="renames for one run of the compiler")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tests", help="a command that runs the project's tests")
    parser.add_argument("--verbose", action="store_true", help="say why each other rename is left out")


def main(options: argparse.Namespace) -> None:
    print_heading("Project", "language", *_COLUMNS)
    for argument in options.projects:
        language, _, folder = argument.partition("=")
        with scratch_with_home() as scratch:
            root = scratch / "project"
            corpora.copy(Path(folder).resolve(), root)
            with Workspace.open(root) as workspace:
                counts = _Trial(workspace, language, options).measure()
        print_row(Path(folder).name, language, *(counts[column] for column in _COLUMNS))


class _Trial:
    def __init__(self, workspace: Workspace, language: str, options: argparse.Namespace) -> None:
        self._workspace = workspace
        self._root = Path(workspace.root)
        self._language = language
        self._options = options
        self._counts: Counter[str] = Counter()
        self._errors = errors(language, self._root)
        if not self._tests_pass():
            raise BenchmarkError("The tests fail before any rename.")

    def measure(self) -> Counter[str]:
        renames = list(islice(self._sure_renames(), self._options.count))
        self._counts["nothing unsure"] = len(renames)
        # Members come before their classes, whose renames would change their ids.
        renames.sort(key=lambda rename: -rename.id.partition("::")[2].count("."))
        for start in range(0, len(renames), self._options.batch):
            self._judge(renames[start : start + self._options.batch])
        return self._counts

    def _sure_renames(self) -> Iterator[Rename]:
        nodes = [node for node in self._workspace.export().nodes if node.kind in _KINDS]
        nodes = [node for node in nodes if name_for(node.path) == self._language]
        random.Random(self._options.seed).shuffle(nodes)
        taken: set[str] = set()
        for node in nodes:
            if node.id in taken:
                continue
            self._counts["drawn"] += 1
            try:
                result = self._workspace.rename(node.id, node.name + _SUFFIX)
            except OutcropError as error:
                self._leave_out("refused", node.id, error.message)
                continue
            taken.update(result.definitions)
            if result.unsure:
                self._leave_out("with unsure places", node.id, str(result.unsure[0]))
            else:
                yield Rename(node.id, result.new, result.definitions)

    def _leave_out(self, column: str, id: str, reason: str) -> None:
        self._counts[column] += 1
        if self._options.verbose:
            print(f"{column}: {id}: {reason}")

    def _judge(self, renames: list[Rename]) -> None:
        fault = self._fault_after(renames)
        if not fault:
            self._counts["still right"] += len(renames)
        elif len(renames) == 1:
            print(f"broken: {renames[0].id}: {fault}")
        else:
            self._judge(renames[: len(renames) // 2])
            self._judge(renames[len(renames) // 2 :])

    def _fault_after(self, renames: list[Rename]) -> str:
        try:
            for rename in renames:
                self._workspace.rename(rename.id, rename.new, commit=True)
            # An old error that quotes a renamed name, or is in a renamed file, is no new one.
            after = [
                each._replace(path=each.path.replace(_SUFFIX, ""), message=each.message.replace(_SUFFIX, ""))
                for each in errors(self._language, self._root)
            ]
            if found := new_errors(self._errors, after):
                return str(found[0])
            return "" if self._tests_pass() else "the tests fail"
        except OutcropError as error:
            return error.message
        finally:
            run(["git", "checkout", "--quiet", "."], self._root)
            run(["git", "clean", "--quiet", "--force", f"*{_SUFFIX}.*"], self._root)

    def _tests_pass(self) -> bool:
        if not self._options.tests:
            return True
        command = shlex.split(self._options.tests)
        return subprocess.run(command, cwd=self._root, capture_output=True, check=False).returncode == 0
