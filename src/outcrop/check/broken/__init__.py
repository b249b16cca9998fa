"""The uses that a change has broken: of a name that is gone, with arguments that do not fit, or by an override.

`change` sets the code as it is beside the code as it was, each a `version.Version`, and picks the files that the
difference can reach. In each of them three judges look for faults: `names`, `calls` and `overrides`. A fault is
reported only if the earlier version did not have it, and fails only if nothing that cannot be seen could mend it.

A language takes part by its `BreakRules`, and by the `languages.details` that its walk fills in.
"""

from outcrop.analysis.findings import Finding, Since
from outcrop.index.view import IndexView

KIND = "broken_use"


def broken_uses(view: IndexView, since: str | None, difference: Since | None = None) -> list[Finding]:
    """Return what the working tree breaks against HEAD, or against `since`. Outside git, that is nothing.

    A caller that has the `difference` at hand saves working it out again.
    """
    view = view.own
    if view.git is None:
        return []
    from outcrop.analysis.changes.paths import base_of

    return view.remembered(KIND, lambda: _findings(view, since, difference), base_of(view.git, since))


def _findings(view: IndexView, since: str | None, difference: Since | None) -> list[Finding]:
    from outcrop.analysis.changes.paths import files_since
    from outcrop.languages import language_for

    difference = difference or files_since(view, since, {file.path: file for file in view.graph.files()})
    paths = sorted(path for path in difference.changed if (language := language_for(path)) and language.BREAKS)
    if not paths:
        return []
    from outcrop.check.broken.judge import faults_of_change  # It imports the resolver.

    difference.require(paths)
    return [Finding(KIND, *fault) for fault in faults_of_change(view, difference, paths)]
