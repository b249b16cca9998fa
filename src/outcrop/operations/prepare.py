"""What the first `show` and `impact` would wait for, done ahead by a server that has nothing else to do.

It is no command or tool. Each call does a few milliseconds of the work, so that a real call can come between two.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import monotonic

from outcrop.documents.document_index import DocumentIndex
from outcrop.errors import OutcropError
from outcrop.graph import file_queries
from outcrop.index.contents import MASKED_FILES_KEPT
from outcrop.index.view import IndexView
from outcrop.operations.definition import Result

_SECONDS_AT_A_TIME = 0.005
_SECONDS_BETWEEN_SWEEPS = 0.05
"""With no watcher, each call first looks at every file."""
_MOST_DOCUMENTS = 1000


class Prepared(Result):
    next: int | None
    """The chore to start from at the next call, if any are left."""


def prepare(view: IndexView, start: int) -> Prepared:
    chores = view.remembered("chores", lambda: _chores(view))
    deadline = monotonic() + (_SECONDS_AT_A_TIME if view.index.watching else _SECONDS_BETWEEN_SWEEPS)
    for position in range(start, len(chores)):
        if position > start and monotonic() > deadline:
            return Prepared(position)
        with suppress(OutcropError):  # The call that needs it will give the reason.
            chores[position]()
    return Prepared(None)


def _chores(view: IndexView) -> list[Callable[[], object]]:
    masked = [file for file in file_queries.files_with_hidden_text(view.graph) if file.facts]
    documents = DocumentIndex.of(view.own)
    return [
        *(partial(view.read, file.path) for file in masked[:MASKED_FILES_KEPT]),
        *(partial(documents.prepare, file) for file in documents.current[:_MOST_DOCUMENTS]),
    ]
