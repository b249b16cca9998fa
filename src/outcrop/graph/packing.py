"""Records as compressed, checksummed blobs."""

from typing import TypeVar

import msgspec
import zstandard

T = TypeVar("T")


class Damaged(Exception):
    """The index holds something that was never written to it."""


def pack(record: object) -> bytes:
    return zstandard.ZstdCompressor(level=1, write_checksum=True).compress(msgspec.msgpack.encode(record))


def unpack(packed: bytes, kind: type[T]) -> T:
    try:
        return msgspec.msgpack.decode(zstandard.decompress(packed), type=kind)
    except (zstandard.ZstdError, msgspec.DecodeError, TypeError, MemoryError) as error:
        raise Damaged(str(error)) from error
