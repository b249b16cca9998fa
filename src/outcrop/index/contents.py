"""What may be done with a file's contents, and its text as it may be shown."""

from collections.abc import Callable
from typing import NamedTuple

from outcrop.files import reading
from outcrop.files.reading import Skipped, Withheld
from outcrop.files.secrets import mask
from outcrop.languages import language_for, listed_for, suffix_of


class Contents(NamedTuple):
    data: bytes | None
    """None if they are not to be indexed."""
    digest: str
    reason: str = ""
    in_graph: bool = True


def examine(root: str, path: str, redacted: Callable[[str], bool]) -> Contents | None:
    """Read a file as far as the rules allow. Return None if it is gone."""
    digest = ""
    try:
        if path[-1:] in ("", "/"):
            raise Skipped("unreadable folder")
        if not listed_for(path).is_code:
            reading.check_name(path)
            if redacted(path):
                raise Withheld("recorded HTTP or transcript (`redact` in the settings)")
        data = reading.read_bytes(root, path)
        digest = reading.digest(data)
        reading.check_content(path, data)
    except FileNotFoundError:
        return None
    except Skipped as skipped:
        return Contents(None, digest, str(skipped), isinstance(skipped, Withheld))
    return Contents(data, digest)


def source_and_shown(path: str, data: bytes) -> tuple[bytes, bytes]:
    """Return a file as UTF-8 with plain line feeds, and the same with its secrets masked."""
    language = language_for(path)
    source = reading.decode(data, language.encoding(data) if language else "utf-8-sig").encode(errors="replace")
    return source, mask(source, code=listed_for(path).is_code)


def facts_key(path: str, digest: str) -> str:
    return digest + suffix_of(path)
