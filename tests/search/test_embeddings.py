"""Search by meaning, with an embedder whose every vector is known."""

import random
import shutil
from pathlib import Path
from zlib import crc32

import msgspec
import numpy as np
import pytest

from outcrop import Workspace
from outcrop.index.storage import Storage
from outcrop.search import models
from support import text_of

MEANINGS = [
    {"car", "automobile", "vehicle"},
    {"buy", "purchase"},
    {"erase", "obliterate"},
    {"picture", "photograph"},
    {"sleep", "slumber"},
]
SHOP = {
    "garage.py": "def buy_car(): ...\n",
    "album.py": "def erase_picture(): ...\n",
    "clock.py": "def sleep(): ...\n",
}


class Thesaurus:
    """Words of one meaning share a direction. Any other word gets a short vector of its own, plus `lean`."""

    def __init__(self, digest="first", meanings=MEANINGS, dimensions=96, lean=0.0):
        self.digest, self.meanings, self.dimensions, self.lean = digest, meanings, dimensions, lean
        self.seen = set()

    def embed(self, texts):
        self.seen.update(texts)
        return np.array([self.vector(text) for text in texts], np.float32)

    def vector(self, word):
        for axis, words in enumerate(self.meanings):
            if word in words:
                return np.eye(self.dimensions)[axis]
        return np.random.default_rng(crc32(word.encode())).normal(self.lean, 0.01, self.dimensions)


@pytest.fixture
def use(monkeypatch):
    def inject(embedder):
        monkeypatch.setattr(models, "current", lambda: embedder)
        return embedder

    return inject


def found(workspace, query):
    return [hit.id for hit in workspace.seek(query).results]


def afresh(repo, query):
    """Ask as a new process would, with only the cache to go on."""
    with Workspace.open(repo.root, watch=False) as workspace:
        return [(hit.id, hit.score) for hit in workspace.seek(query, 100).results]


def cached(repo):
    return sorted(Path(Storage(str(repo.root)).folder, "vectors").iterdir())


def test_a_paraphrase_that_shares_no_word_is_found(repo, use):
    workspace = repo.write(SHOP)
    assert found(workspace, "purchase automobile") == []
    use(Thesaurus())
    assert found(workspace, "purchase automobile")[0] == "garage.py::buy_car"
    best = workspace.seek("obliterate photograph", explain=True).results[0]
    assert (best.id, best.signals["meaning"] > 0, "words" in best.signals) == ("album.py::erase_picture", True, False)


def test_meaning_orders_what_words_find_equally(repo, use):
    use(Thesaurus())
    workspace = repo.write({"a.py": "def quickly_sleep(): ...\n", "b.py": "def quickly_erase(): ...\n"})
    assert found(workspace, "quickly obliterate")[0] == "b.py::quickly_erase"
    assert found(workspace, "quickly slumber")[0] == "a.py::quickly_sleep"


@pytest.mark.parametrize("lean", [0.0, 0.02], ids=["a plain model", "one to which all unknown words are alike"])
def test_nonsense_finds_nothing_and_says_so(repo, use, lean):
    use(Thesaurus(lean=lean))
    workspace = repo.write(SHOP | {"odd.py": "def frobnicate_widget(): ...\n"})
    for query in ("wibbleflorp", "snurgle kwyjibo blatherskite"):
        result = workspace.seek(query)
        assert (result.results, result.total, result.embeddings_used) == ([], 0, False)
    assert "No match" in text_of(workspace, "seek", query="wibbleflorp")


def test_embeddings_are_said_to_be_used_only_when_a_vector_fed_a_score(repo, use):
    workspace = repo.write(SHOP)
    assert not workspace.seek("buy a car").embeddings_used
    embedder = use(Thesaurus())
    assert workspace.seek("buy a car").embeddings_used
    assert not workspace.seek("buy_car").embeddings_used
    embedder.vector = lambda word: np.zeros(embedder.dimensions)
    unknown_to_the_model = workspace.seek("buy a car")
    assert (bool(unknown_to_the_model.results), unknown_to_the_model.embeddings_used) == (True, False)


def test_with_no_model_the_answer_is_that_with_embeddings_off(repo, monkeypatch, tmp_path):
    workspace = repo.write(SHOP)
    answers = set()
    for setting in ("off", "", "someone/not-fetched", str(tmp_path / "nowhere")):
        monkeypatch.setenv("OUTCROP_MODEL", setting)
        answers.add(msgspec.json.encode(workspace.seek("buy the picture", explain=True)))
    assert len(answers) == 1
    assert b"buy_car" in answers.pop()


def test_recall_finds_a_memory_by_its_meaning(repo, use):
    workspace = repo.write(SHOP)
    repo.remember("dealer", "Buy a car.")
    repo.remember("gallery", "Erase a picture.")
    assert workspace.recall("purchase automobile").memories == []
    use(Thesaurus())
    assert [memory.label for memory in workspace.recall("purchase automobile").memories] == ["dealer"]


def test_index_works_out_the_vectors_so_that_a_search_need_not(repo, use):
    embedder = use(Thesaurus())
    workspace = repo.write(SHOP)
    workspace.show("buy_car")
    workspace.status()
    assert embedder.seen == set()
    workspace.index()
    assert {"buy", "picture"} <= embedder.seen
    embedder.seen.clear()
    assert afresh(repo, "purchase automobile")
    assert not {"buy", "picture"} & embedder.seen


def test_other_weights_mean_other_vectors(repo, use):
    workspace = repo.write(SHOP)
    use(Thesaurus())
    assert found(workspace, "slumber")[0] == "clock.py::sleep"
    before = cached(repo)
    use(Thesaurus("second", [{"slumber", "car", "buy"}], dimensions=128))
    assert found(workspace, "slumber")[0] == afresh(repo, "slumber")[0][0] == "garage.py::buy_car"
    assert not set(before) & set(cached(repo))


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-96], lambda data: data[:-9] + bytes([data[-9] ^ 64]) + data[-8:]],
    ids=["emptied", "cut short", "one bit"],
)
def test_a_damaged_cache_is_worked_out_again(repo, use, damage):
    use(Thesaurus())
    repo.write(SHOP)
    answer = afresh(repo, "purchase photograph")
    sound = {file: file.read_bytes() for file in cached(repo)}
    for file, data in sound.items():
        file.write_bytes(damage(data))
    assert afresh(repo, "purchase photograph") == answer
    assert {file: file.read_bytes() for file in cached(repo)} == sound


def test_what_is_deleted_is_found_no_more_and_leaves_the_cache(repo, use):
    use(Thesaurus())
    workspace = repo.write(SHOP | {"many.py": "".join(f"def sleep{n}(): ...\n" for n in range(200))})
    assert found(workspace, "automobile")[0] == "garage.py::buy_car"
    size = sum(file.stat().st_size for file in cached(repo))
    (repo.root / "garage.py").unlink()
    assert found(workspace, "automobile") == []
    (repo.root / "many.py").unlink()
    # Rows go when their segment is next merged, which a change of this size brings about.
    repo.write({"some.py": "".join(f"def erase{n}(): ...\n" for n in range(40))})
    assert found(workspace, "slumber")[0] == "clock.py::sleep"
    assert sum(file.stat().st_size for file in cached(repo)) < size / 3


def test_edits_step_by_step_score_as_a_rebuild_does(repo, use):
    use(Thesaurus())
    chance, words = random.Random(1), ["buy", "car", "erase", "picture", "sleep", "wheel", "frame"]
    query = "purchase photograph wheel"
    for _ in range(30):
        path = f"m{chance.randrange(12)}.py"
        names = ["_".join(chance.sample(words, 2)) for _ in range(chance.randrange(4))]
        repo.write({path: "".join(f"def {name}(): return '{chance.choice(words)}'\n" for name in names)})
        if not names:
            (repo.root / path).unlink()
        stepwise = [(hit.id, hit.score) for hit in repo.workspace.seek(query, 100).results]
    repo.workspace.close()
    shutil.rmtree(Storage(str(repo.root)).folder)
    assert len(stepwise) > 5
    assert afresh(repo, query) == stepwise
