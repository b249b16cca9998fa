"""The errors that a language's own compiler finds in a folder.

    before = errors("go", folder)
    ...  # Edit the folder.
    broken = {error.path for error in new_errors(before, errors("go", folder))}

A project need not be free of errors, so its dependencies may be missing, except for Rust. `go`, `cargo` and `javac`
come from the PATH, and javac reads CLASSPATH. Cargo runs the project's build scripts.
"""

import json
import os
import re
import subprocess
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmark import BenchmarkError
from benchmark.harness import corpora
from benchmark.harness.scratch import scratch_folder

STOPS_EARLY = {"rust"}
"""After one error, these may leave other files unchecked. The other judges are made to go on."""


class Error(NamedTuple):
    path: str
    line: int
    message: str


def errors(language: str, folder: Path) -> list[Error]:
    folder = folder.resolve()
    found = JUDGES[language](folder)
    return sorted({each._replace(path=Path(os.path.relpath(folder / each.path, folder)).as_posix()) for each in found})


def new_errors(before: Iterable[Error], after: Iterable[Error]) -> list[Error]:
    """Return the errors that were not there before. Lines are not compared, since an edit moves them."""
    known = Counter((error.path, error.message) for error in before)
    new = []
    for error in after:
        known[error.path, error.message] -= 1
        if known[error.path, error.message] < 0:
            new.append(error)
    return new


def pyright_command() -> list[str | Path]:
    return ["node", corpora.npm_modules("pyright", "1.1.414") / "pyright/index.js"]


def tsc_command() -> list[str | Path]:
    return ["node", corpora.npm_modules("typescript", "5.6.3") / "typescript/bin/tsc"]


def _pyright(folder: Path) -> Iterator[Error]:
    done = _run([*pyright_command(), "--outputjson", "--level", "error", "."], folder)
    if done.returncode > 1:
        raise _failure(done)
    for each in json.loads(done.stdout)["generalDiagnostics"]:
        if each["severity"] == "error":
            yield Error(each["file"], each["range"]["start"]["line"] + 1, each["message"].partition("\n")[0])


def _tsc(folder: Path) -> list[Error]:
    done = _run([*tsc_command(), "--noEmit", "--skipLibCheck", "--pretty", "false"], folder)
    if re.search(r"(?m)^(tsconfig\S* )?error TS", done.stdout):  # With a bad option it checks no file.
        raise _failure(done)
    return _parse(r"(?m)^(\S.*?)\((\d+),\d+\): error (.*)", done)


def _go(folder: Path) -> list[Error]:
    return _parse(
        r"(?m)^(\S.*?\.go):(\d+):\d+: (\S.*)", _run(["go", "run", Path(__file__).with_name("errors.go")], folder)
    )


def _cargo(folder: Path) -> list[Error]:
    command = ["cargo", "check", "--workspace", "--all-targets", "--keep-going", "--message-format", "short"]
    done = _run(command, folder, RUSTFLAGS="--cap-lints allow")
    return _parse(r"(?m)^(\S.*?\.rs):(\d+):\d+: error(.*)", done)


def _javac(folder: Path) -> list[Error]:
    sources = [path.relative_to(folder) for path in folder.rglob("*.java") if path.name != "module-info.java"]
    go_on = ["-Xmaxerrs", "100000", "-XDshould-stop.ifError=FLOW", "-XDshould-stop.ifNoError=FLOW"]
    start_quickly = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]
    with scratch_folder() as classes:
        options = ["-J-Xss64m", "-proc:none", "-nowarn", "-encoding", "utf-8", "-d", classes]
        done = _run(["javac", *go_on, *start_quickly, *options, *sources], folder)
    return _parse(r"(?m)^(\S.*?\.java):(\d+): error: (.*)", done)


JUDGES = {"python": _pyright, "typescript": _tsc, "go": _go, "rust": _cargo, "java": _javac}


def _run(command: Sequence[str | Path], folder: Path, **variables: str) -> subprocess.CompletedProcess[str]:
    environment = os.environ | variables
    try:
        return subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", errors="replace"
        )
    except FileNotFoundError as error:
        raise BenchmarkError(f"The benchmark needs `{command[0]}`, which was not found.") from error


def _parse(pattern: str, done: subprocess.CompletedProcess[str]) -> list[Error]:
    found = [Error(path, int(line), message) for path, line, message in re.findall(pattern, done.stdout + done.stderr)]
    if done.returncode and not found:
        raise _failure(done)
    return found


def _failure(done: subprocess.CompletedProcess[str]) -> BenchmarkError:
    return BenchmarkError(f"`{done.args[0]}` could not judge the project:\n{(done.stdout + done.stderr)[-2000:]}")
