"""What an operation is, and what the interfaces may ask of one."""

import inspect
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cached_property, wraps
from typing import Annotated, Any, Concatenate, Generic, ParamSpec, Protocol, Self, TypeVar, overload

import msgspec
from msgspec import Meta

from outcrop.errors import OutcropError
from outcrop.operations.page import DefaultLimit, Page
from outcrop.operations.tree import Tree

_MOST = 10**9
_ONE_LIST, _EACH_OF_MANY_LISTS = 100, 15

Limit = Annotated[Annotated[int, Meta(ge=1, le=_MOST)] | None, Meta(description="Entries in each list.")]
Offset = Annotated[int, Meta(ge=0, le=_MOST, description="Entries to skip, for the next page.")]
Target = Annotated[str, Meta(min_length=1, max_length=4096)]


class Result(msgspec.Struct, kw_only=True):
    root: str = ""
    """The tree that this answer is about."""

    def write(self, page: Page) -> None:
        """Write the short text form."""
        raise NotImplementedError


class Effect(Enum):
    """What an operation may change besides the index. MCP's hints and read-only mode follow from this."""

    NONE = "none"
    WRITES = "writes"


P = ParamSpec("P")
R = TypeVar("R", bound=Result)
R_co = TypeVar("R_co", bound=Result, covariant=True)


class Runner(Protocol):
    def run(self, operation: "Operation[..., R]", arguments: Mapping[str, object]) -> R: ...


class Operation(Generic[P, R_co]):
    """A function of a `Tree`. As an attribute of `Workspace`, it is a method of the same name and arguments."""

    def __init__(
        self, function: Callable[Concatenate[Tree, P], R_co], effect: Effect, *, default_tool: bool = False
    ) -> None:
        self.function: Callable[..., R_co] = function
        self.effect = effect
        self.default_tool = default_tool
        self.name: str = function.__name__
        self.description = " ".join((function.__doc__ or "").split())

    @cached_property
    def parameters(self) -> list[inspect.Parameter]:
        """Those before the `*` are the command's positional arguments."""
        return list(inspect.signature(self.function).parameters.values())[1:]

    @cached_property
    def arguments_type(self) -> type[msgspec.Struct]:
        fields = [
            (
                parameter.name,
                parameter.annotation,
                msgspec.NODEFAULT if parameter.default is parameter.empty else parameter.default,
            )
            for parameter in self.parameters
        ]
        return msgspec.defstruct(self.name, fields, kw_only=True, forbid_unknown_fields=True)

    def checked(self, arguments: Mapping[str, object]) -> dict[str, Any]:
        try:
            msgspec.json.encode(arguments)  # Text that is not Unicode could go no further than SQLite.
            return msgspec.structs.asdict(msgspec.convert(arguments, self.arguments_type, strict=False))
        except (msgspec.ValidationError, UnicodeError, TypeError) as error:
            problem = str(error).replace("`$.", "`").replace("Object contains unknown field", "Unknown argument")
            problem = problem.replace("Object missing required field", "Missing argument")
            names = ", ".join(parameter.name for parameter in self.parameters) or "no arguments"
            raise OutcropError("bad_argument", f"{problem}. `{self.name}` takes {names}.") from None

    def text(self, runner: Runner, arguments: Mapping[str, object], spell: Callable[[str, object], str]) -> str:
        """Run the operation for a reader: lists come a page at a time, and the whole fits a budget."""
        checked = self.checked(arguments)
        page = Page(
            spell, checked.get("budget"), cut_lists=arguments.get("limit") is None or bool(checked.get("budget"))
        )
        if checked.get("limit", 0) is None:
            checked["limit"] = DefaultLimit(_ONE_LIST if checked.get("only") else _EACH_OF_MANY_LISTS)
        runner.run(self, checked).write(page)
        return page.text()

    @overload
    def __get__(self, runner: None, owner: type) -> Self: ...
    @overload
    def __get__(self, runner: Runner, owner: type) -> Callable[P, R_co]: ...
    def __get__(self, runner: Runner | None, owner: type) -> "Self | Callable[P, R_co]":
        if runner is None:
            return self
        signature = inspect.Signature(self.parameters, return_annotation=self.function.__annotations__["return"])

        @wraps(self.function)
        def method(*positional: P.args, **named: P.kwargs) -> R_co:
            return runner.run(self, self.checked(signature.bind(*positional, **named).arguments))

        method.__dict__["__signature__"] = signature
        return method
