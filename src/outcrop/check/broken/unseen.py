"""What could supply a name though the graph does not show it: a file that is not indexed, or an assignment."""

from outcrop.check.broken.change import Change
from outcrop.check.broken.gaps import Gap
from outcrop.check.broken.version import Code


def may_stand_in(change: Change, code: Code, path: str) -> bool:
    """Return whether something else is, or will be built, where a module of ours was."""
    return change.view.may_exist(path)


def may_be_unread(change: Change, code: Code, specifier: str) -> bool:
    """Return whether a module that is not found may be one that is ignored, generated or compiled."""
    return True


def may_be_supplied(change: Change, code: Code, gap: Gap) -> bool:
    """Return whether some code gives an object a member of this name, or a file that is not indexed may have it."""
    return False
