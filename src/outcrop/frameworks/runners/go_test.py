"""`go test`: the package, the build tags that its file needs, and a filter such as `-run ^TestTotal$`."""

import re
import shlex

from outcrop.files.paths import folder_of
from outcrop.frameworks.runners.runner import (
    WORDS,
    Chain,
    Code,
    NoCommand,
    Runner,
    Selection,
    in_folder,
    merging,
    names_of,
)
from outcrop.languages.go import constraints
from outcrop.languages.go.modules import is_outside_the_workspace, is_test_file, module_folder

_RUNS_A_SUITE_IN_A_SUBTEST = re.compile(r"(?m)^\t{2,}(\w+\.)?suite\.Run\(|\.Run\(.*\bsuite\.Run\(").search


def check(code: Code, path: str, chain: Chain) -> None:
    if module_folder(code.project, folder_of(path)) is None:
        raise NoCommand("no go.mod above it")
    code.remembered(_tags, path)
    test = chain[-1]
    if test.kind == "test" and test.name.startswith("Example"):
        body = code.lines(test, test.line, test.end_line)
        if not re.search(r"(?i)(//|/\*)\s*(unordered )?output:", body):
            raise NoCommand("an example with no `Output:` is only compiled")


def command(selection: Selection) -> str:
    """`go test` takes packages and not files, so all of a file's tests are run with those of its neighbours."""
    folder = folder_of(selection.path)
    home = module_folder(selection.project, folder) or ""
    words = ["go", "test", f"./{folder[len(home) :]}".rstrip("/")]
    tags = selection.code.remembered(_tags, selection.path)
    words += [f"-{tag}" for tag in tags if tag in constraints.FLAGS]
    if own := [tag for tag in tags if tag not in constraints.FLAGS]:
        words += ["-tags", ",".join(own)]
    if is_outside_the_workspace(selection.project, home):
        words[:0] = ["env", "GOWORK=off"]
    return in_folder(home, shlex.join([*words, *_filters(selection)]))


def _tags(code: Code, path: str) -> tuple[str, ...]:
    header = re.split(r"(?m)^package\s", code.source(path), maxsplit=1)[0]
    if re.search(r"(?m)^//\s*(go:|\+)build\s", header):
        header = re.split(r"(?m)^package\s", code.text(path), maxsplit=1)[0]
    tags = constraints.tags_needed(path, header)
    if tags is None:
        raise NoCommand("its file is not built on this platform")
    return tags


def _filters(selection: Selection) -> list[str]:
    tests = [names_of(chain) for chain in selection.tests if chain[-1].kind == "test"]
    functions = [names[0] for names in tests if len(names) == 1]
    benchmarks = [name for name in functions if name.startswith("Benchmark")]
    plain = [name for name in functions if name not in benchmarks]
    # No benchmark runs unless it is asked for.
    benchmarking = ["-bench", _any_of(benchmarks)] if benchmarks else []
    if selection.whole or len(tests) < len(selection.tests):
        return benchmarking
    if len(functions) == len(tests):
        return ["-run", _any_of(plain), *benchmarking]
    if not functions and not selection.code.remembered(_has_deep_suites, folder_of(selection.path)):
        # A suite's methods are subtests of whichever test runs it. Some runners drop the prefix from their names.
        return ["-run", "/^(Test)?" + _any_of([names[-1].removeprefix("Test") for names in tests])[1:]]
    return benchmarking


def _has_deep_suites(code: Code, folder: str) -> bool:
    """A filter has a part for each level of subtests, so it misses the methods of a suite that is run further down."""
    paths = (path for path in code.project.files_named("*.go") if path.startswith(folder) and is_test_file(path))
    return any(_RUNS_A_SUITE_IN_A_SUBTEST(code.source(path)) for path in paths if folder_of(path) == folder)


def _any_of(names: list[str]) -> str:
    return f"^({'|'.join(names)})$" if len(names) > 1 else f"^{''.join(names)}$"


RUNNER = Runner(command, check, merge=merging(rf"\bgo test {WORDS}"))
