"""Which Java files hold tests, and the command that runs them."""

import re
import shlex
from collections.abc import Sequence

from outcrop.files.paths import folders_above, name_of
from outcrop.languages.language import Project

_GRADLE = ("build.gradle", "build.gradle.kts")
_SETTINGS = ("settings.gradle", "settings.gradle.kts")


def is_test_file(path: str) -> bool:
    return "/src/main/" not in f"/{path}" and bool(
        re.search(r"(^|/)(tests?|src/\w*[Tt]est\w*|src/it)/|(Tests?|TestCase|[a-z]IT)\.\w+$", path)
    )


def test_command(project: Project, path: str, tests: Sequence[Sequence[str]]) -> str:
    """Use the build tool of the nearest module. Each test is its classes, outermost first, and perhaps a method."""
    chosen = [_class_and_method(names) for names in tests] or [(name_of(path).rpartition(".")[0], "")]
    folders = list(folders_above(path))
    for index, module in enumerate(folders):
        if any(project.has_file(module + name) for name in _GRADLE):
            roots = (up for up in folders[index:] if any(project.has_file(up + name) for name in _SETTINGS))
            root = next(roots, module)
            task = ":".join([*module[len(root) :].split("/")[:-1], "test"])
            filters = [word for pair in chosen for word in ("--tests", "*." + ".".join(filter(None, pair)))]
            return _in(root, ["./gradlew" if project.has_file(root + "gradlew") else "gradle", f":{task}", *filters])
        if project.has_file(module + "pom.xml"):
            root = [up for up in folders[index:] if project.has_file(up + "pom.xml")][-1]
            words = ["./mvnw" if project.has_file(root + "mvnw") else "mvn", "test"]
            if module != root:
                words += ["-pl", f"./{module[len(root) : -1]}", "-am", "-Dsurefire.failIfNoSpecifiedTests=false"]
            return _in(root, [*words, "-Dtest=" + ",".join("#".join(filter(None, pair)) for pair in chosen)])
    return ""


def _class_and_method(names: Sequence[str]) -> tuple[str, str]:
    is_method = len(names) > 1 and not names[-1][:1].isupper()
    return ("$".join(names[:-1]), names[-1]) if is_method else ("$".join(names), "")


def _in(folder: str, words: list[str]) -> str:
    return (f"cd {shlex.quote('./' + folder.rstrip('/'))} && " if folder else "") + shlex.join(words)
