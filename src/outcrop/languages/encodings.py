"""A file's encoding, and the bytes that it cannot read.

Those are shown as U+FFFD, so a Latin-1 `café` and `cafè`, read as UTF-8, look the same. Whatever compares two versions
of a file uses `exact_source`, in which they differ.
"""

import codecs
import io

from outcrop.files import safe_read
from outcrop.languages import Listed

UNREADABLE = "\ufffd".encode()
_ERROR_HANDLER = "outcrop.stand_in"
_PRIVATE_USE_START, _STAND_INS = 0xE000, 6397  # A prime, so that a change to any one byte gives another.


def declared_encoding(data: bytes) -> str:
    """Return the encoding that a comment in the first two lines declares, as Python and Ruby allow."""
    import tokenize

    try:
        return tokenize.detect_encoding(io.BytesIO(data).readline)[0]
    except SyntaxError:
        return "utf-8-sig"


def exact_source(listed: Listed, data: bytes) -> bytes:
    """Return a file's source as it is parsed, but with a stand-in for each run of bytes that cannot be read."""
    language = listed.language
    encoding = language.encoding(data) if language else "utf-8-sig"
    return safe_read.decode(data, encoding, _ERROR_HANDLER).encode(errors="replace")


def stand_in(unreadable: bytes) -> str:
    """Return a private-use character for these bytes. It is as long as U+FFFD, so every column stays where it was."""
    return chr(_PRIVATE_USE_START + int.from_bytes(unreadable) % _STAND_INS)


def _replace(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return stand_in(error.object[error.start : error.end]), error.end


codecs.register_error(_ERROR_HANDLER, _replace)
