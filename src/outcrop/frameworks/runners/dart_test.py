"""`dart test`, or `flutter test` in a package that depends on Flutter. Whole files are run."""

import shlex

from outcrop.frameworks.runners.runner import NoCommand, Runner, Selection, merging, nearest_folder


def command(selection: Selection) -> str:
    folder = nearest_folder(selection.project, selection.path, "pubspec.yaml")
    if folder is None:
        raise NoCommand("no pubspec.yaml above it")
    is_flutter = "sdk: flutter" in (selection.project.config(folder + "pubspec.yaml") or "")
    line = shlex.join(["flutter" if is_flutter else "dart", "test", f"./{selection.path[len(folder) :]}"])
    if not folder:
        return line
    return f"cd {shlex.quote('./' + folder)} && {line}"


RUNNER = Runner(command, merge=merging(r" (\./[\w./-]+(?: \./[\w./-]+)*)$"))
