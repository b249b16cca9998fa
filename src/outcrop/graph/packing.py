"""Records as compressed, checksummed blobs."""

from collections.abc import Callable, Hashable
from functools import cache
from typing import Any, TypeVar, cast

import msgspec
import zstandard

T = TypeVar("T")


class Damaged(Exception):
    """The index holds something that was never written to it."""


def pack(record: object) -> bytes:
    return zstandard.ZstdCompressor(level=1, write_checksum=True).compress(msgspec.msgpack.encode(record))


def unpack(packed: bytes, kind: type[T]) -> T:
    try:
        record: T = _decoder(cast(Hashable, kind))(zstandard.decompress(packed))
    except (zstandard.ZstdError, msgspec.DecodeError, TypeError, MemoryError) as error:
        raise Damaged(str(error)) from error
    return record


@cache
def _decoder(kind: Hashable) -> Callable[[bytes], Any]:
    return msgspec.msgpack.Decoder(kind).decode
