"""The embedding model that is in use."""

import os
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from outcrop.search.vectors import Embedder, Floats


class _Static:
    def __init__(self, folder: str) -> None:
        import model2vec_rs

        self.digest = folder
        self._model = model2vec_rs.StaticModel.from_pretrained(folder, normalize=False)

    def embed(self, texts: Sequence[str]) -> "Floats":
        return self._model.encode(list(texts))


def current() -> "Embedder | None":
    folder = os.environ.get("OUTCROP_MODEL")
    return _loaded(folder) if folder else None


_loaded = cache(_Static)
