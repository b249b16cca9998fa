"""From an operation's signature to its command's arguments."""

import argparse
from collections.abc import Sequence
from inspect import Parameter
from typing import Any, Literal, NoReturn, get_args, get_origin

from msgspec import Meta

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
    for parameter in operation.parameters:
        parts = _parts(parameter.annotation)
        described = next((part.description for part in parts if isinstance(part, Meta) and part.description), None)
        settings: dict[str, Any] = {"help": described}
        required, many = parameter.default is Parameter.empty, any(get_origin(part) is Sequence for part in parts)
        if choices := next((get_args(part) for part in parts if get_origin(part) is Literal), None):
            settings |= {
                "choices": choices,
                "metavar": parameter.name.upper(),
                "help": f"{described} One of: {', '.join(choices)}.",
            }
        if int in parts:
            settings |= {"type": int, "metavar": "N"}
        if parameter.kind is not Parameter.KEYWORD_ONLY and (required or many):
            nargs = ("+" if required else "*") if many else None
            parser.add_argument(parameter.name, nargs=nargs, metavar=parameter.name.upper(), **settings)
        else:
            parser.add_argument(f"--{parameter.name.replace('_', '-')}", **settings)


def _parts(annotation: object) -> list[Any]:
    """Return a type and all that it is made of, outermost first."""
    return [annotation, *(part for inner in get_args(annotation) for part in _parts(inner))]
