"""`check` over MCP after an edit to one file, beside warm type checkers.

Each tool in turn gets a first run, and then the same edits: in each of a few files, a statement is added to a random
function that other files name, and then a required parameter. An edit is timed from the save to the answer, and is
then committed. The figure is the median, and the ratio is the tool's time over Outcrop's.

On Django 5.2.7 the peers read the `django` package alone, and Outcrop the tests too. They are mypy with its cache and
dmypy, both with --check-untyped-defs, and `pyright --watch`, which takes minutes. With --typescript, the peer is
`tsc --noEmit --incremental` on the project of that file. Install its dependencies first.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

from benchmark import BenchmarkError
from benchmark.accuracy.judges.compilers import pyright_command, tsc_command
from benchmark.accuracy.mutations import mutations, sources_of
from benchmark.harness import corpora, tools
from benchmark.harness.client import Call
from benchmark.harness.processes import run
from benchmark.harness.scratch import scratch_folder
from benchmark.harness.tables import print_heading, print_row

Ask = Callable[[], object]
_MYPY_OPTIONS = ("--check-untyped-defs", "--ignore-missing-imports", "django")
_PYTHON_PEERS = ("mypy", "dmypy", "pyright")


class Save(NamedTuple):
    kind: str
    path: str
    text: bytes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--typescript", type=Path, metavar="TSCONFIG", help="in a clone; measure it instead of Django")
    parser.add_argument("--peers", nargs="*", choices=_PYTHON_PEERS, default=_PYTHON_PEERS, help="for Django")
    parser.add_argument("--files", type=int, default=5, help="how many to edit (default: 5)")


def main(options: argparse.Namespace) -> None:
    with scratch_folder() as scratch:
        tool = tools.outcrop(scratch)
        root = tool.repository
        if options.typescript:
            project = _copy_with_dependencies(options.typescript.resolve(), root)
            saves = _plan("typescript", root, project.parent, options.files)
            peers = {"tsc": _command([*tsc_command(), "--noEmit", "--incremental", "--project", project], root)}
        else:
            corpora.copy(corpora.django(), root)
            saves = _plan("python", root, Path("django"), options.files)
            mypy = _command([sys.executable, "-m", "mypy", *_MYPY_OPTIONS], root)
            known = {"mypy": mypy, "dmypy": _dmypy(root), "pyright": _pyright(root)}
            peers = {name: known[name] for name in options.peers}
        print_heading("Tool", "Body edit", "Ratio", "Signature edit", "Ratio")
        ours = None
        for name, started in {"Outcrop": _outcrop(tool), **peers}.items():
            with started as ask:
                body, signature = _time(ask, root, saves, reads_git=name == "Outcrop")
            ours = ours or (body, signature)
            ratios = f"{body / ours[0]:.1f}", f"{signature / ours[1]:.1f}"
            print_row(name, f"{body * 1000:,.0f} ms", ratios[0], f"{signature * 1000:,.0f} ms", ratios[1])
            run(["git", "reset", "--quiet", "--hard", f"HEAD~{len(saves)}"], root)


def _copy_with_dependencies(tsconfig: Path, root: Path) -> Path:
    """Clone a project and link its installed packages. Return the path of `tsconfig` within it."""
    original = Path(run(["git", "rev-parse", "--show-toplevel"], tsconfig.parent).strip())
    corpora.copy(original, root)
    project = tsconfig.relative_to(original)
    for folder in project.parents:
        if (original / folder / "node_modules").exists():
            (root / folder / "node_modules").symlink_to(original / folder / "node_modules")
    return project


def _plan(language: str, root: Path, folder: Path, files: int) -> list[Save]:
    sources = sources_of(language, root, folder)
    saves: list[Save] = []
    for mutation in mutations(language, sources, seed=0, kinds=["add"]):
        definition = mutation.definition
        path, body = definition.path, definition.node.child_by_field_name("body")
        if not body or definition.statement.parent.parent or any(save.path == path for save in saves):
            continue
        call = re.compile(rb"\b%s\(" % definition.name.text)
        if not any(call.search(source) for other, source in sources.items() if other != path):
            continue
        last = body.named_children[-1]
        statement = b"0;\n" + b" " * last.start_point.column
        # The parameters come before the body, so the statement is as far from the end in both texts.
        from_end = len(definition.source) - last.start_byte
        for kind, text in (("body", definition.source), ("signature", mutation.edit.files[path])):
            saves.append(Save(kind, path, text[:-from_end] + statement + text[-from_end:]))
        if len(saves) == 2 * files:
            return saves
    raise BenchmarkError(f"Fewer than {files} files have a function that another calls.")


def _time(ask: Ask, root: Path, saves: list[Save], *, reads_git: bool) -> tuple[float, float]:
    seconds: dict[str, list[float]] = {"body": [], "signature": []}
    ask()
    for save in saves:
        started = perf_counter()
        (root / save.path).write_bytes(save.text)
        ask()
        seconds[save.kind].append(perf_counter() - started)
        run([*corpora.GIT, "commit", "--message", "Edit a function", save.path], root)
        if reads_git:
            ask()  # The commit is not part of the next edit.
    return median(seconds["body"]), median(seconds["signature"])


@contextmanager
def _outcrop(tool: tools.Tool) -> Iterator[Ask]:
    with tool.serving([]) as client:
        yield lambda: client.ask(Call("check", {}))


@contextmanager
def _command(command: list[str | Path], root: Path) -> Iterator[Ask]:
    def ask() -> None:
        done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8")
        # Errors in the code are expected, but a checker that gave up would look fast.
        if done.stderr or "prevented further checking" in done.stdout:
            raise BenchmarkError(f"{command} failed:\n{(done.stdout + done.stderr)[-2000:]}")

    yield ask


@contextmanager
def _dmypy(root: Path) -> Iterator[Ask]:
    dmypy = [sys.executable, "-m", "mypy.dmypy"]
    try:
        subprocess.run([*dmypy, "run", "--", *_MYPY_OPTIONS], cwd=root, capture_output=True)
        with _command([*dmypy, "recheck"], root) as ask:
            yield ask
    finally:
        subprocess.run([*dmypy, "stop"], cwd=root, capture_output=True)


@contextmanager
def _pyright(root: Path) -> Iterator[Ask]:
    command = [*pyright_command(), "--watch", "django"]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, encoding="utf-8") as process:

        def ask() -> None:
            if not any(re.match(r"\d+ errors?, ", line) for line in process.stdout):
                raise BenchmarkError("pyright ended without an answer.")

        try:
            yield ask
        finally:
            process.terminate()
