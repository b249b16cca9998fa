"""The command that runs some Go tests."""

import shlex
from collections.abc import Sequence

from outcrop.files.paths import folder_of
from outcrop.languages.go.modules import module_folder
from outcrop.languages.language import Project


def test_command(project: Project, path: str, tests: Sequence[Sequence[str]]) -> str:
    """`go test` takes packages and not files, so all of a file's tests are run with those of its neighbours."""
    folder = folder_of(path)
    home = module_folder(project, folder) or ""
    words = ["go", "test", f"./{folder[len(home) :]}".rstrip("/"), *_selection(tests)]
    return (f"cd {shlex.quote('./' + home.rstrip('/'))} && " if home else "") + shlex.join(words)


def _selection(tests: Sequence[Sequence[str]]) -> list[str]:
    functions = [names[0] for names in tests if len(names) == 1]
    benchmarks = [name for name in functions if name.startswith("Benchmark")]
    plain = [name for name in functions if name.startswith(("Test", "Fuzz", "Example"))]
    if tests and len(plain) + len(benchmarks) == len(tests):
        return ["-run", _any_of(plain), *(("-bench", _any_of(benchmarks)) if benchmarks else ())]
    if tests and all(len(names) == 2 and names[1].startswith("Test") for names in tests):
        # A suite's methods are subtests of whichever test runs it. Some runners drop the prefix from their names.
        return ["-run", "/^(Test)?" + _any_of([names[1].removeprefix("Test") for names in tests])[1:]]
    return []


def _any_of(names: list[str]) -> str:
    return f"^({'|'.join(names)})$" if len(names) > 1 else f"^{''.join(names)}$"
