"""Running one command: its output, its errors and its exit status."""

import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn


def run() -> NoReturn:
    """The entry point of the `outcrop` command."""
    # A command is brief and makes few cycles, and numpy's pool of threads would only cost it time.
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        status = main(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    gc.freeze()
    sys.exit(status)


def main(words: Sequence[str]) -> int:
    import msgspec

    from outcrop.cli import applying, model
    from outcrop.cli.parser import COMMANDS, parse, spell
    from outcrop.cli.progress import Bar
    from outcrop.errors import OutcropError
    from outcrop.workspace import Workspace

    try:
        arguments = parse(words)
        command, root, as_json = arguments.pop("command"), arguments.pop("root", None), arguments.pop("json", False)
        if command == "serve":
            from outcrop.mcp.start import serve

            gc.enable()
            serve(root, **arguments)
        if command == "model":
            gc.enable()
            ready = model.run(**arguments)
            _print(msgspec.json.encode(ready) if as_json else str(ready).encode(errors="replace"))
            return 0
        operation = COMMANDS[command]
        with Bar() as bar, Workspace.open(root, watch=False, progress=bar) as workspace:
            if as_json:
                result = workspace.run(operation, operation.arguments.checked(arguments))
                output = msgspec.json.encode(result)
            else:
                if operation is Workspace.xray_apply:
                    arguments = applying.confirmed(workspace, arguments, bar)
                text, result = operation.read_out(workspace, arguments, spell)
                output = text.encode(errors="replace")
    except OutcropError as error:
        message = error.message.encode(errors="backslashreplace").decode()
        if "--json" in words:
            details = {"code": error.code, "message": message} | (
                {"candidates": error.candidates} if error.candidates else {}
            )
            _print(msgspec.json.encode({"error": details}))
        else:
            print(f"outcrop: {message}", file=sys.stderr)
        return error.exit_status
    _print(output)
    if command != "status":  # Its answer says as much.
        model.hint()
    return result.exit_status


def _print(output: bytes) -> None:
    """Write UTF-8, whatever the locale."""
    sys.stdout.buffer.write(output + b"\n" if output else b"")
    sys.stdout.buffer.flush()
