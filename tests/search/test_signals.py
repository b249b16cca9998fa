"""Each signal of the scorer, on the kind of query that it is meant for."""

import pytest

from outcrop import OutcropError

OFFICE = """
    --- office/loading.py
    def read_cfg(): ...
    def open_database(): ...
    def schedule_reminder(): ...
    def deserialization_hook(): ...
    def invoice_total(): ...
    --- office/printing.py
    def print_page(): ...
    def ticket_number(): ...
"""


def found(repo, query):
    return [hit.id.rpartition("::")[2] for hit in repo.workspace.seek(query).results]


def test_slips_parts_and_abbreviations_find_the_name(repo):
    repo.write(OFFICE)
    queries = {
        "shcedule remidner": "schedule_reminder",
        "remind": "schedule_reminder",
        "serialization": "deserialization_hook",
        "totalinvoice": "invoice_total",
        "configuration": "read_cfg",
        "db": "open_database",
    }
    assert {query: found(repo, query)[0] for query in queries} == queries


def test_a_chance_likeness_to_a_known_word_finds_nothing(repo):
    repo.write(OFFICE)
    assert [found(repo, query) for query in ("zorbleinvoice", "wicket zxqv frobnitz")] == [[], []]


def test_a_word_that_is_gone_is_not_offered_as_a_spelling(repo):
    repo.write(OFFICE)
    assert found(repo, "tikcet") == ["ticket_number"]
    repo.replace("office/printing.py", "ticket_number", "tickets_sold")
    assert found(repo, "numbr") == []


def test_settings_add_synonyms_in_both_directions(repo):
    repo.write(OFFICE)
    repo.write({"office/b.py": "def pay_bill(): ..."})
    assert found(repo, "bill") == ["pay_bill"]
    repo.write({".outcrop/settings.toml": '[synonyms]\nBill = ["invoice"]'})
    assert "invoice_total" in found(repo, "bill")
    assert "pay_bill" in found(repo, "invoice")
    with pytest.raises(OutcropError, match=r"settings\.toml.*synonyms"):
        repo.write({".outcrop/settings.toml": 'synonyms = ["bill"]'}).seek("bill")


def test_a_name_that_a_sentence_spells_out_outranks_its_words(repo):
    repo.write("""
        --- a.py
        def retry(): ...
        --- b.py
        def send(): "Retry after a timeout."
    """)
    assert [found(repo, query)[0] for query in ("timeout in retry", "timeout in `retry`")] == ["send", "retry"]


def test_words_in_their_order_outrank_the_same_words_apart(repo):
    repo.write(
        {"a.py": "def one(): 'empty list, not be a cart'", "b.py": "def two(): 'a cart must not be empty, list'"}
    )
    assert [found(repo, query)[0] for query in ("not be empty", 'error "empty list not"')] == ["two", "one"]


TWINS = {f"{name}.py": f"def {name}_parser(): ..." for name in ("first", "other")}


@pytest.mark.parametrize(
    "user",
    [
        pytest.param({"tests/test_it.py": "import other\ndef test_quoted_commas(): other.other_parser()"}, id="a test"),
        pytest.param({"app.py": "import other\ndef split_quoted_commas(): other.other_parser()"}, id="a caller"),
    ],
)
def test_a_match_lends_its_score_to_what_it_uses_but_makes_no_match_of_it(repo, user):
    repo.write(TWINS | user)
    assert next(name for name in found(repo, "parser for quoted commas") if name.endswith("parser")) == "other_parser"
    assert not any(name.endswith("parser") for name in found(repo, "quoted commas"))


def test_what_earlier_commits_said_of_a_file_counts_for_it(repo):
    repo.write(TWINS)
    repo.commit("Start")
    for name, subject in (("other", "Keep quoted commas"), ("first", "Tidy up")):
        repo.replace(f"{name}.py", "...", "pass")
        repo.commit(subject)
    assert found(repo, "parser loses quoted commas")[0] == "other_parser"
    assert found(repo, "quoted commas") == []


def test_tests_count_for_less_unless_they_are_asked_for(repo):
    repo.write({"tax.py": "def round_all(): 'tax'", "tests/test_tax.py": "def test_round_tax(): ..."})
    assert [found(repo, query)[0] for query in ("rounding of tax", "test for rounding of tax")] == [
        "round_all",
        "test_round_tax",
    ]


def test_explain_gives_each_familys_share(repo):
    workspace = repo.write(OFFICE)
    signals = workspace.seek("opne db", explain=True).results[0].signals
    assert signals.keys() == {"spelling", "synonyms", "structure"}
    assert sum(signals.values()) == pytest.approx(1, abs=0.01)
    assert workspace.seek("opne db").results[0].signals == {}


ROADS = {
    "roads/junction.py": "".join(f"def cross_{n}(lane):\n    return lane.crossed + {n}\n" for n in range(150)),
    "roads/signs.py": "from roads.junction import cross_1\ndef speed_limit():\n    return cross_1(0)\n",
}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("docs/walking.md", "# On foot\n\nWait at the zebra crossing.\n"),
        ("tests/test_walking.py", "def test_on_foot():\n    'Wait at the zebra crossing.'\n"),
    ],
)
def test_what_holds_the_whole_query_beats_large_code_that_holds_a_part(repo, path, text):
    workspace = repo.write({**ROADS, path: text})
    assert workspace.seek("zebra crossing").results[0].path == path


def test_code_that_holds_the_whole_query_stays_ahead_of_its_docs(repo):
    repo.write({**ROADS, "docs/signs.md": "# Speed limit\n\nThe speed limit is on the sign.\n"})
    assert found(repo, "speed limit") == ["speed_limit", "speed-limit"]
