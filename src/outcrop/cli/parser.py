"""From an operation's signature to its command's arguments."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from outcrop import __version__
from outcrop.errors import OutcropError
from outcrop.operations.definition import Operation
from outcrop.workspace import OPERATIONS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise OutcropError("bad_usage", f"{message}. See `{self.prog} --help`.")


def parse(words: Sequence[str]) -> dict[str, Any]:
    """Return what was given: the `command`, the options that all commands share, and its own arguments."""
    shared = _Parser(add_help=False, argument_default=argparse.SUPPRESS, allow_abbrev=False)
    shared.add_argument(
        "--root", metavar="PATH", help="The folder to work on. Default: the git work tree around this one."
    )
    shared.add_argument("--json", action="store_true", help="Print one JSON object.")
    options, rest = shared.parse_known_args(words)
    name = rest[0] if rest else ""
    if name not in (*OPERATIONS, "serve"):
        _overview(shared).parse_args(rest or ["--help"])
    parser = _Parser(f"outcrop {name}", parents=[shared], argument_default=argparse.SUPPRESS, allow_abbrev=False)
    if name == "serve":
        _add_serve(parser)
    else:
        _add_operation(parser, OPERATIONS[name])
    parse_rest = parser.parse_args if "--" in rest else parser.parse_intermixed_args
    return {"command": name, **vars(options), **vars(parse_rest(rest[1:]))}


_SERVE = "Serve the operations as MCP tools, on standard input and output."


def _overview(shared: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser = _Parser(
        "outcrop", parents=[shared], description="A code graph that is always as fresh as your working tree."
    )
    parser.add_argument("--version", action="version", version=f"outcrop {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, description in [
        *((name, operation.description) for name, operation in OPERATIONS.items()),
        ("serve", _SERVE),
    ]:
        commands.add_parser(name, help=description.partition(". ")[0].removesuffix(".") + ".")
    return parser


def _add_serve(parser: argparse.ArgumentParser) -> None:
    parser.description = _SERVE
    parser.add_argument("--tools", choices=["default", "all"], help="Which operations to list.")
    parser.add_argument("--read-only", action="store_true", help="Offer no operation that writes.")
    parser.add_argument(
        "--no-watch", action="store_true", help="Check every file before each answer, as on macOS and Windows."
    )


def _add_operation(parser: argparse.ArgumentParser, operation: Operation[..., Any]) -> None:
    parser.description = operation.description
    for argument in operation.arguments.each:
        choices = f" One of: {', '.join(argument.choices)}." if argument.choices else ""
        settings: dict[str, Any] = {"help": argument.description + choices, "metavar": argument.name.upper()}
        if argument.is_number:
            settings |= {"type": int, "metavar": "N"}
        if argument.positional:
            parser.add_argument(
                argument.name, nargs=("+" if argument.required else "*") if argument.many else None, **settings
            )
        else:
            parser.add_argument(f"--{argument.name.replace('_', '-')}", **settings)
