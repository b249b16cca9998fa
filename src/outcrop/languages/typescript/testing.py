"""Which TypeScript and JavaScript files hold tests, and the command that runs them."""

import re
import shlex
from collections.abc import Sequence

from outcrop.files.paths import folder_of, folders_above
from outcrop.languages.language import Project
from outcrop.languages.typescript.configs import as_object, as_strings, read_json

# A word in the test script, or a dependency; its command; and its option for choosing tests by title.
_RUNNERS = (
    ("vitest", "npx vitest run", "-t"),
    ("jest", "npx jest", "-t"),
    ("mocha", "npx mocha", "--grep"),
    ("ava", "npx ava", ""),
    ("jasmine", "npx jasmine", ""),
    ("bun test", "bun test", "-t"),
    ("--test", "node --test", ""),
    ("@playwright/test", "npx playwright test", "--grep"),
)


def is_test_file(path: str) -> bool:
    return re.search(r"[._-](test|spec)(-d)?\.\w+$|(^|/)(__tests__|tests?|spec)/|(^|/)test\.\w+$", path) is not None


def test_command(project: Project, path: str, tests: Sequence[Sequence[str]]) -> str:
    home, command, option = project.remembered(_runner, folder_of(path))
    below = path[len(home) :]
    words = [f"./{below}" if below.startswith("-") else below]
    if command == "npx jest" and re.search(r"[][(){}+$^|]", below):  # It would take the path for a pattern.
        words.insert(0, "--runTestsByPath")
    titles = [names[-1] for names in tests]
    # A title with a placeholder is not the one that the runner sees.
    if option and titles and not any(re.search(r"[%$\\…]|\*{3}|^-", title) for title in titles):
        words += [option, "|".join(re.sub(r"[.*+?^{}()|[\]]", r"\\\g<0>", title) for title in titles)]
    command = f"{command} {shlex.join(words)}"
    return f"cd {shlex.quote('./' + home.rstrip('/'))} && {command}" if home else command


def _runner(project: Project, folder: str) -> tuple[str, ...]:
    """Return the folder to run the tests of this one in, the command, and its option for titles."""
    homes = [above for above in (folder, *folders_above(folder)) if project.has_file(above + "package.json")]
    for home in homes:
        manifest = read_json(project, home + "package.json")
        script = " ".join(as_strings(as_object(manifest.get("scripts")).get("test")))
        installed = as_object(manifest.get("devDependencies")) | as_object(manifest.get("dependencies"))
        scripted = [runner for runner in _RUNNERS if f" {runner[0]} " in f" {script} "]
        for _, command, option in scripted or [runner for runner in _RUNNERS if runner[0] in installed]:
            return home, command, option
    return (homes[0], "npm test --", "") if homes else ("", "node --test", "")
