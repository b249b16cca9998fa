"""Python."""

import builtins
import io
import tokenize

from outcrop.languages.facts import Facts
from outcrop.languages.fingerprints import Normaliser
from outcrop.languages.python.modules import config_problem, find_module, is_config, submodule
from outcrop.languages.python.testing import is_test_file, test_command

__all__ = ["config_problem", "find_module", "is_config", "is_test_file", "submodule", "test_command"]

# `_` is there only at a prompt, or once `gettext.install` has run in this process.
BUILTINS = frozenset(dir(builtins)) - {"_"}
CONSTRUCTOR = "__init__"
WILDCARDS_BIND = True
PRELUDE = "prelude.pyi"
_STANDARD = frozenset(
    ("abc", "builtins", "collections", "collections.abc", "contextlib", "copy", "queue", "typing", "typing_extensions")
)


def extract(suffix: str, source: bytes, shown: bytes) -> Facts:
    from outcrop.languages.python.definitions import Extractor, grammar

    return Extractor(grammar(), source, shown).extract()


def normaliser(suffix: str, source: bytes) -> Normaliser:
    from outcrop.languages.python.definitions import grammar
    from outcrop.languages.python.formatting import PythonNormaliser

    return PythonNormaliser(grammar(), source)


def encoding(data: bytes) -> str:
    try:
        return tokenize.detect_encoding(io.BytesIO(data).readline)[0]
    except SyntaxError:
        return "utf-8-sig"


def prelude_name(external: str) -> str | None:
    module, _, name = external.rpartition(".")
    return name if module in _STANDARD else None


def passes_wildcard(name: str) -> bool:
    return not name.startswith("_")
