"""What bounds the memory of linking, and shares it among workers, changes no edge."""

import pytest

from outcrop import Workspace
from outcrop.graph.resolver import memo
from outcrop.index import linking, pipeline

SHOP = """
--- cart.py
class Cart:
    def total(self): ...
    def again(self):
        return self.again() or self
--- till.py
def pay(cart):
    cart.total()
    return cart
--- tests/test_base.py
from cart import Cart
class Base:
    def cart(self):
        return Cart().again()
--- tests/test_more.py
from tests.test_base import Base
class TestMore(Base):
    def test_total(self):
        self.cart().total()
"""
SALE = """
--- sale{0}.py
from cart import Cart
from till import pay
def sell():
    pay(Cart().again()).total()
"""


@pytest.mark.parametrize(
    ("module", "limit"),
    [(memo, "_MOST_RECENT_ANSWERS"), (linking, "_LARGEST_LINKER"), (pipeline, "_MANY_FILES")],
    ids=["answers age", "the linker is replaced", "workers link"],
)
def test_edges_do_not_depend_on_what_is_remembered(repo, tmp_path, monkeypatch, module, limit):
    usual = repo.write(SHOP + "".join(map(SALE.format, range(20)))).export().edges
    callers = {edge.source for edge in usual if edge.target == "cart.py::Cart.total"}
    assert {"till.py::pay", "sale19.py::sell", "tests/test_more.py::TestMore.test_total"} <= callers

    monkeypatch.setattr(module, limit, 0)
    monkeypatch.setenv("OUTCROP_HOME", str(tmp_path / "rebuilt"))
    with Workspace.open(repo.root) as rebuilt:
        assert rebuilt.export().edges == usual
