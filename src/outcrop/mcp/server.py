"""Operations as MCP tools."""

import asyncio
import logging
import os
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from time import monotonic
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from outcrop import __version__
from outcrop.errors import OutcropError
from outcrop.mcp.trees import Desk, Trees
from outcrop.operations.definition import Effect, Operation

INSTRUCTIONS = """\
Outcrop is a code graph of this repository, checked against the files on disk at every call: there is nothing to sync.
Use `seek` instead of grep to find a definition, or code that you can describe but not name. Use `show` instead of \
reading a whole file, and for who calls something. Use `impact` before changing shared code, and with no target \
afterwards to learn which tests to run. Grep is still best for an exact string or a regular expression.
An edge is never guessed from a name: calls that could not be resolved are listed apart as possible callers.
If you move to another git worktree, pass its path as `root`."""

_ROOT = {"type": "string", "description": "Another worktree to ask about."}
_QUICK_SECONDS = 0.05
_PROGRESS_SECONDS = 0.5
_PATIENCE_SECONDS = 25.0
"""Hosts commonly give up on a call after 30 or 60 seconds."""


class Tools:
    def __init__(self, trees: Trees, operations: Sequence[Operation[..., Any]]) -> None:
        self._trees = trees
        self._operations = {operation.name: operation for operation in operations}
        self._patience = _PATIENCE_SECONDS
        with suppress(KeyError, ValueError):
            self._patience = float(os.environ["OUTCROP_PATIENCE"])

    def server(self) -> Server[Any]:
        return Server(
            "outcrop", version=__version__, instructions=INSTRUCTIONS, on_list_tools=self._list, on_call_tool=self._call
        )

    async def _list(self, context: ServerRequestContext[Any], request: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_tool(operation) for operation in self._operations.values()])

    async def _call(
        self, context: ServerRequestContext[Any], request: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            text, failed = await self._answer(context, request.name, request.arguments or {}), False
        except OutcropError as error:
            text, failed = f"{error.code}: {error.message}", True
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", request.name)
            text, failed = f"internal_error: {error!r}. This is a fault in Outcrop; use grep for this question.", True
        return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=failed)

    async def _answer(self, context: ServerRequestContext[Any], name: str, given: dict[str, Any]) -> str:
        operation = self._operations.get(name)
        if operation is None:
            raise OutcropError(
                "unknown_tool", f"There is no tool `{name}`. The tools are {', '.join(self._operations)}."
            )
        # Some hosts send null for every argument that the agent left out.
        arguments = {key: value for key, value in given.items() if value is not None}
        root = arguments.pop("root", None)
        operation.arguments.checked(arguments)
        desk = self._trees.desk(root and str(root))
        answer = desk.submit(lambda workspace: operation.text(workspace, arguments, _spell))
        return f"tree: {desk.workspace.root}\n{await self._awaited(context, desk, answer)}"

    async def _awaited(self, context: ServerRequestContext[Any], desk: Desk, answer: Future[str]) -> str:
        started = monotonic()
        # Nearly every answer comes in a few milliseconds, and waiting for it here saves a trip through the event loop.
        with suppress(TimeoutError):
            return answer.result(min(_QUICK_SECONDS, self._patience))
        pending = asyncio.wrap_future(answer)
        try:
            while (left := self._patience - (monotonic() - started)) > 0:
                await context.session.report_progress(monotonic() - started, message=_describe(desk))
                if (await asyncio.wait([pending], timeout=min(_PROGRESS_SECONDS, left)))[0]:
                    return pending.result()
        finally:
            pending.cancel()
        message = f"Outcrop is still indexing ({_describe(desk)}). Call again shortly; grep works meanwhile."
        raise OutcropError("still_indexing", message)


def _describe(desk: Desk) -> str:
    doing, done, total = desk.progress
    return f"{doing}: {done:,} of {total:,} files" if total else f"{doing} files"


def _spell(name: str, value: object) -> str:
    return f"{name}={value}"


def _tool(operation: Operation[..., Any]) -> types.Tool:
    schema = operation.arguments.schema()
    properties = {name: _trimmed(field) for name, field in schema["properties"].items()} | {"root": _ROOT}
    return types.Tool(
        name=operation.name,
        description=operation.description,
        input_schema={
            "type": "object",
            "properties": properties,
            "required": schema["required"],
            "additionalProperties": False,
        },
        annotations=types.ToolAnnotations(read_only_hint=operation.effect is Effect.NONE, open_world_hint=False),
    )


def _trimmed(schema: dict[str, Any]) -> dict[str, Any]:
    """Every agent reads the schemas, so they keep only what helps it to call: the server still checks the rest."""
    trimmed = {
        key: value for key, value in schema.items() if key in ("type", "enum", "description", "default") and value
    }
    if "items" in schema:
        trimmed["items"] = _trimmed(schema["items"])
    if "enum" in schema:
        trimmed["type"] = "string"
    choices = [_trimmed(choice) for choice in schema.get("anyOf", ()) if choice.get("type") != "null"]
    return trimmed | ({"anyOf": choices} if len(choices) > 1 else choices[0] if choices else {})
