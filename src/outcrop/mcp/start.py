"""Starting and ending the server process."""

import os
from contextlib import suppress
from typing import NoReturn

from outcrop.errors import OutcropError
from outcrop.index import workers
from outcrop.mcp.trees import Trees
from outcrop.mcp.warming import Warming
from outcrop.operations.definition import Effect
from outcrop.workspace import OPERATIONS


def serve(root: str | None, tools: str = "default", read_only: bool = False, no_watch: bool = False) -> NoReturn:
    host = os.getppid()
    trees, warming = Trees(root, watch=not no_watch), None
    with suppress(OutcropError):  # Each call will give the reason.
        warming = Warming(trees.desk(None))
    # The SDK is slow to import, and by now the index is being built.
    import asyncio

    from outcrop.mcp.server import Tools
    from outcrop.mcp.stdio import run

    offered = [
        operation
        for operation in OPERATIONS.values()
        if (tools == "all" or operation.default_tool) and not (read_only and operation.effect is not Effect.NONE)
    ]
    try:
        asyncio.run(run(Tools(trees, offered).server(), host))
    finally:
        if warming:
            warming.stop()
        workers.retire()
    # An update that is under way is one transaction, so there is nothing to wait for.
    os._exit(0)
