"""The recorder for Python: a profiler. Python imports a module of this name as it starts."""

import ast
import os
import sys
import threading
from functools import cache
from pathlib import Path
from types import CodeType, FrameType

_SOURCE = os.path.join(os.environ["RECORD_SOURCE"], "")
_seen: set[tuple[object, ...]] = set()


def _on_event(frame: FrameType, event: str, _: object) -> None:
    if event != "call" or not frame.f_back:
        return
    caller, offset, target = frame.f_back.f_code, frame.f_back.f_lasti, frame.f_code
    if caller.co_filename.startswith(_SOURCE) and target.co_filename.startswith(_SOURCE):
        # Equal code objects can be in different files.
        call = (caller.co_filename, caller, offset, target.co_filename, target)
        if call not in _seen:
            _seen.add(call)
            _record(caller, offset, target)


def _record(caller: CodeType, offset: int, target: CodeType) -> None:
    _, end_line, _, end_column = list(caller.co_positions())[offset // 2]
    line, name = _calls(caller.co_filename).get((end_line, end_column), (0, ""))
    if name == target.co_name:
        target_line = _definitions(target.co_filename)[target.co_firstlineno]
        with open(os.environ["RECORD_OUTPUT"], "a", encoding="utf-8") as output:
            print(_path(caller), line, name, _path(target), target_line, sep="\t", file=output)


@cache
def _calls(file: str) -> dict[tuple[int, int], tuple[int, str]]:
    """Return the line and name of each call, by where it ends."""
    calls = {}
    for node in ast.walk(ast.parse(Path(file).read_bytes())):
        match node:
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
                calls[node.end_lineno, node.end_col_offset] = (node.func.end_lineno, name)
    return calls


@cache
def _definitions(file: str) -> dict[int, int]:
    """Return the line of each `def`, by the line on which its code starts, which is that of its first decorator."""
    nodes = ast.walk(ast.parse(Path(file).read_bytes()))
    functions = [node for node in nodes if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))]
    return {min(part.lineno for part in [node, *node.decorator_list]): node.lineno for node in functions}


def _path(code: CodeType) -> str:
    return Path(code.co_filename).relative_to(os.environ["RECORD_ROOT"]).as_posix()


threading.setprofile(_on_event)
sys.setprofile(_on_event)
