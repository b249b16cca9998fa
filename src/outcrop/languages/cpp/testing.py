"""Which C and C++ files hold tests, and the command that runs them."""

import re
import shlex
from collections.abc import Sequence

from outcrop.files.paths import folders_above
from outcrop.languages.language import Project, looks_like_a_test


def is_test_file(path: str) -> bool:
    return looks_like_a_test(path) or bool(re.search(r"(^|/)unit_?tests?/|(_unittest|_tests|[a-z]Tests?)\.\w+$", path))


def test_command(project: Project, path: str, tests: Sequence[Sequence[str]]) -> str:
    """Only the build knows which program holds a test. CTest finds it by name, where CMake has registered it."""
    roots = [folder for folder in folders_above(path) if project.has_file(folder + "CMakeLists.txt")]
    if not roots:
        return ""
    words = ["ctest", "--test-dir", f"./{roots[-1]}build", "--output-on-failure", "--no-tests=error"]
    if tests:
        # A parameterised test has its instance's name before its own, and its parameter's after.
        names = "|".join(re.sub(r"[][\\.^$*+?(){}|]", r"\\\g<0>", ".".join(names)) for names in tests)
        words += ["-R", f"(^|/)({names})($|/)"]
    return shlex.join(words)
