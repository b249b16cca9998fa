"""Which C and C++ files hold tests, and the command that runs them."""

import re
import shlex
from collections.abc import Sequence

from outcrop.files.paths import folders_above
from outcrop.languages.language import Project, looks_like_a_test

BUILD_FILE = "CMakeLists.txt"


def is_test_file(path: str) -> bool:
    return looks_like_a_test(path) or bool(re.search(r"(^|/)unit_?tests?/|(_unittest|_tests|[a-z]Tests?)\.\w+$", path))


def registers_each_test(build_file: bytes) -> bool:
    return b"_discover_tests" in build_file or b"gtest_add_tests" in build_file


def test_command(project: Project, path: str, tests: Sequence[Sequence[str]]) -> str:
    """Only the build knows which program holds a test, so CTest is asked to run it, in the usual build folder."""
    folders = [folder for folder in folders_above(path) if project.has_file(folder + BUILD_FILE)]
    if not folders:
        return ""
    words = ["ctest", "--test-dir", f"./{folders[-1]}build", "--output-on-failure", "--no-tests=error"]
    names = [".".join(test) for test in tests]
    # A parameterised test has its instance's name before its own, and its parameter's after.
    if names and any(project.config(folder + BUILD_FILE) for folder in folders):
        choices = "|".join(re.sub(r"[][\\.^$*+?(){}|]", r"\\\g<0>", name) for name in names)
        words += ["-R", f"(^|/)({choices})($|[/<])"]
    elif names and all(re.fullmatch(r"\w+\.\w+", name) for name in names):
        words[:0] = ["env", "GTEST_FILTER=" + ":".join(f"*{name.replace('.', '*.')}*" for name in names)]
    return shlex.join(words)
