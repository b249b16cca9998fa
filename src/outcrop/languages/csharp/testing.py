"""Which C# files hold tests, and the command that runs them."""

import re
import shlex
from collections.abc import Sequence

from outcrop.files.paths import name_of
from outcrop.languages.csharp.projects import project_file
from outcrop.languages.language import Project


def is_test_file(path: str) -> bool:
    return bool(re.search(r"(^|[/._-])(tests?|specs)/|(Tests?|[/.]Specs)/|Tests?\.cs$", "/" + path))


def test_command(project: Project, path: str, tests: Sequence[Sequence[str]]) -> str:
    """Each test is its classes, outermost first, and perhaps a method. The runners agree on this much of a filter."""
    names = ["+".join(each[:-1]) + "." * (len(each) > 1) + each[-1] for each in tests]
    chosen = "|".join(f"FullyQualifiedName~{name}" for name in names or [name_of(path).partition(".")[0]])
    own = project_file(project, path)
    return shlex.join(["dotnet", "test", *([f"./{own}"] if own else []), "--filter", chosen])
