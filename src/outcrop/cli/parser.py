"""From an operation's signature to its command's arguments."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from outcrop import __version__
from outcrop.cli import memory, model
from outcrop.errors import OutcropError
from outcrop.operations.arguments import Argument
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
    if name not in _commands():
        _overview(shared).parse_args(rest or ["--help"])
    parser = _Parser(f"outcrop {name}", parents=[shared], argument_default=argparse.SUPPRESS, allow_abbrev=False)
    parser.description = _commands()[name]
    if name == "serve":
        _add_serve(parser)
    elif name == "model":
        model.add_model(parser)
    elif name == "memorize":
        memory.add_memorize(parser)
    elif name in memory.ACTIONS:
        _add_arguments(parser, [each for each in OPERATIONS["revise"].arguments.each if each.name != "action"])
    else:
        _add_arguments(parser, OPERATIONS[name].arguments.each)
    given = vars((parser.parse_args if "--" in rest else parser.parse_intermixed_args)(rest[1:]))
    if name in memory.ACTIONS:
        name, given = "revise", given | {"action": name}
    return {**(memory.memorize_arguments(given) if name == "memorize" else given), **vars(options), "command": name}


def _commands() -> dict[str, str]:
    serve = "Serve the operations as MCP tools, on standard input and output."
    operations = {name: operation.description for name, operation in OPERATIONS.items()}
    return operations | memory.ACTIONS | {"model": model.DESCRIPTION, "serve": serve}


def _overview(shared: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser = _Parser(
        "outcrop", parents=[shared], description="A code graph that is always as fresh as your working tree."
    )
    parser.add_argument("--version", action="version", version=f"outcrop {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, description in _commands().items():
        commands.add_parser(name, help=description.partition(". ")[0].removesuffix(".") + ".")
    return parser


def _add_serve(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tools", choices=["default", "all"], help="Which operations to list.")
    parser.add_argument("--read-only", action="store_true", help="Offer no operation that writes.")
    parser.add_argument(
        "--no-watch", action="store_true", help="Check every file before each answer, as on macOS and Windows."
    )


def _add_arguments(parser: argparse.ArgumentParser, arguments: Sequence[Argument]) -> None:
    for argument in arguments:
        choices = f" One of: {', '.join(argument.choices)}." if argument.choices else ""
        settings: dict[str, Any] = {"help": argument.description + choices, "metavar": argument.name.upper()}
        if argument.is_number:
            settings |= {"type": int, "metavar": "N"}
        elif argument.is_flag:
            settings = {"help": argument.description, "action": "store_true", "default": argparse.SUPPRESS}
        if argument.positional:
            nargs = ("+" if argument.required else "*") if argument.many else None if argument.required else "?"
            parser.add_argument(argument.name, nargs=nargs, **settings)
        else:
            parser.add_argument(option(argument.name), dest=argument.name, required=argument.required, **settings)


def option(name: str) -> str:
    return f"--{name.removesuffix('_id').replace('_', '-')}"
