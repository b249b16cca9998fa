import pytest

from outcrop import OutcropError
from support import Repo, text_of

SHOP = """
--- shop/tax.py
from shop.log import note
from shop.money import to_cents

def round_tax(amount):
    note(amount)
    return to_cents(amount)
--- shop/money.py
def to_cents(amount):
    return amount
--- shop/cart.py
from shop.tax import round_tax
from shop.coupons import discount

def total(amount):
    return round_tax(discount(amount))
--- shop/coupons.py
def discount(amount):
    return amount
--- shop/log.py
def note(text):
    pass
--- shop/island.py
def alone():
    pass
"""
NOISE = {"shop/noise.py": "from shop.log import note\n" + "".join(f"def f{n}():\n    note(1)\n" for n in range(200))}


def ids(result):
    return [each.id for each in result.results]


def test_edges_are_followed_both_ways_and_each_result_has_its_chain(repo):
    found = repo.write(SHOP).related("round_tax")
    assert set(ids(found)[:3]) == {"shop/cart.py::total", "shop/money.py::to_cents", "shop/log.py::note"}
    assert ids(found)[3:] == ["shop/coupons.py::discount"]
    assert [(hop.source, hop.kind, hop.target, hop.line) for hop in found.results[3].via] == [
        ("shop/cart.py::total", "calls", "shop/tax.py::round_tax", 5),
        ("shop/cart.py::total", "calls", "shop/coupons.py::discount", 5),
    ]
    text = text_of(repo.workspace, "related", query="round_tax")
    assert "shop/coupons.py::discount :1  is called by cart.py::total, which calls it" in text
    assert "No resolved edge" in text_of(repo.workspace, "related", query="alone")


def test_a_hub_ranks_low_and_joins_nothing_but_can_be_asked_about(repo):
    repo.write(SHOP)
    workspace = repo.write(NOISE)
    found = ids(workspace.related("round_tax", 100))
    assert found[-1] == "shop/log.py::note"
    assert not [each for each in found if "noise" in each]
    # One file does not fill the page.
    assert "shop/tax.py::round_tax" in ids(workspace.related("note", 10))


def test_words_start_from_their_matches(repo):
    found = repo.write(SHOP).related("coupon discounts")
    assert found.starts[0] == "shop/coupons.py::discount"
    assert not found.is_target
    assert not set(found.starts) & set(ids(found))
    assert "shop/money.py::to_cents" in ids(found)
    assert "no code matches" in text_of(repo.workspace, "related", query="zzyzx qqwert")


def test_a_shared_name_starts_from_all_that_have_it_and_a_wrong_id_is_an_error(repo):
    repo.write(SHOP)
    workspace = repo.write({"other.py": "def total():\n    pass\n"})
    assert set(workspace.related("total").starts) == {"other.py::total", "shop/cart.py::total"}
    with pytest.raises(OutcropError, match=r"shop/tax\.py::round_tax"):
        workspace.related("shop/tax.py::round_taxes")


def test_files_that_change_together_are_related_but_a_changelog_is_not(repo):
    repo.write(SHOP)
    repo.commit()
    for number in range(3):
        text = f"def alone():\n    return {number}\n"
        repo.write({"shop/island.py": text, "rates.toml": f"rate = {number}\n", "CHANGELOG.md": f"{number}\n"})
        repo.commit()
    (found,) = repo.workspace.related("alone").results
    assert (found.id, found.changes_with.together, found.changes_with.of) == ("rates.toml", 3, 3)
    assert [(hop.source, hop.kind, hop.target) for hop in found.via] == [
        ("shop/island.py", "changes_with", "rates.toml")
    ]


def test_the_order_does_not_depend_on_how_the_index_came_about(repo, tmp_path):
    callers = {f"shop/{name}.py": "from shop.log import note\ndef run():\n    note(1)\n" for name in "dcba"}
    for path, text in callers.items():
        repo.write({path: text}).status()
    repo.write(SHOP)
    rebuilt = Repo(tmp_path / "rebuilt")
    rebuilt.write(SHOP)
    with rebuilt.write(callers) as workspace:
        whole = workspace.related("note", 100).results
    assert repo.workspace.related("note", 100).results == whole
    assert repo.workspace.related("note", 2, offset=2).results == whole[2:4]
