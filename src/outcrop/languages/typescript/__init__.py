"""TypeScript and JavaScript, with JSX, ES modules and CommonJS."""

from outcrop.languages.facts import Facts
from outcrop.languages.fingerprints import Normaliser
from outcrop.languages.language import Module, Project
from outcrop.languages.typescript.configs import config_problem, is_config
from outcrop.languages.typescript.modules import find_module
from outcrop.languages.typescript.testing import is_test_file, test_command

__all__ = ["config_problem", "find_module", "is_config", "is_test_file", "test_command"]

BUILTINS = frozenset(
    """
    AbortController AbortSignal AggregateError Array ArrayBuffer ArrayLike AsyncGenerator AsyncIterable
    AsyncIterableIterator AsyncIterator Awaited BigInt Blob Boolean Buffer Bun CustomEvent DataView Date Deno Document
    Element Error Event EventTarget Exclude Extract File Float32Array Float64Array FormData Function Generator
    HTMLElement Headers InstanceType Int32Array Intl Iterable IterableIterator Iterator JSON Map Math NonNullable Number
    Object Omit Partial Pick Promise PromiseLike Proxy RangeError ReadableStream Readonly ReadonlyArray ReadonlyMap
    ReadonlySet Record Reflect RegExp Request Required Response ReturnType Set String Symbol SyntaxError TextDecoder
    TextEncoder TransformStream TypeError URL URLSearchParams Uint32Array Uint8Array WeakMap WeakRef WeakSet WebSocket
    Worker WritableStream XMLHttpRequest after afterAll afterEach alert atob before beforeAll beforeEach btoa
    cancelAnimationFrame clearImmediate clearInterval clearTimeout console crypto decodeURI decodeURIComponent describe
    document encodeURI encodeURIComponent eval expect fetch isFinite isNaN it jest localStorage location navigator
    parseFloat parseInt performance process queueMicrotask requestAnimationFrame require sessionStorage setImmediate
    setInterval setTimeout structuredClone test vi window
    """.split()  # noqa: SIM905
)
CONSTRUCTOR = "constructor"
WILDCARDS_BIND = False
PRELUDE = "prelude.d.ts"


def extract(suffix: str, source: bytes, shown: bytes) -> Facts:
    from outcrop.languages.typescript import parsing

    return parsing.extract(suffix, source, shown)


def normaliser(suffix: str, source: bytes) -> Normaliser:
    from outcrop.languages.typescript.formatting import TypeScriptNormaliser
    from outcrop.languages.typescript.parsing import grammar_for

    return TypeScriptNormaliser(grammar_for(suffix, source), source)


def encoding(data: bytes) -> str:
    return "utf-8-sig"


def submodule(project: Project, package: Module, name: str) -> None:
    """A module's members are only what it exports."""


def prelude_name(external: str) -> None:
    """The standard containers are all global."""


def passes_wildcard(name: str) -> bool:
    return name != "default"
