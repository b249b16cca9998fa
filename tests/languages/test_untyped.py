"""Types that are inferred for code that has none."""

import sys

import pytest

from outcrop.graph.resolver.memo import Memo, MemoSection
from support import text_of

SHOP = """
--- shop.py
class Cart:
    def __init__(self):
        self.owner = None
    def total(self): ...
    def get(self): ...
    def items(self): ...
class GiftCart(Cart):
    def total(self): ...
class Invoice:
    def total(self): ...
    def send(self): ...
"""


def inferred(repo):
    return {(edge.source, edge.target) for edge in repo.workspace.export().edges if edge.inferred}


def are_all_inferred(repo, method):
    calls = [edge for edge in repo.workspace.export().edges if edge.kind == "calls"]
    return all(edge.inferred for edge in calls if edge.target.endswith(f".{method}"))


def test_arguments_reach_parameters_and_the_fields_that_store_them(repo):
    repo.write(SHOP)
    repo.check("""
--- till.py
def pay(first, second, *rest, third):
    first.total()  # -> shop.py::Cart.total
    second.total()  # -> shop.py::Invoice.total
    third.total()  # -> shop.py::GiftCart.total
    refund(first)
def refund(paid):
    paid.total()  # -> shop.py::Cart.total
class Till:
    def __init__(self, bill):
        self.bill = bill
    def ring(self):
        self.bill.total()  # -> shop.py::Invoice.total
class Kiosk(Till):
    def __init__(self, number, paper):
        Till.__init__(self, paper)
--- main.py
from shop import *
from till import Kiosk, pay
pay(Cart(), Invoice(), Invoice(), third=GiftCart())
Kiosk(1, paper=Invoice())
""")


def test_what_is_put_into_a_container_comes_out(repo):
    repo.write(SHOP)
    repo.check("""
--- till.py
from shop import Cart, Invoice
class Till:
    def __init__(self):
        self.queue = []
        self.bills = {}
    def admit(self, cart):
        self.queue.append(cart)
        self.bills[cart] = Invoice()
    def close(self, key):
        for each in self.queue:
            each.total()  # -> shop.py::Cart.total
        self.bills[key].total()  # -> shop.py::Invoice.total
def local():
    rows = []
    rows.append(Invoice())
    rows.append(rows[0])
    rows.pop().total()  # -> shop.py::Invoice.total
Till().admit(Cart())
--- till.js
class Cart { total() {} }
class Till {
  constructor() { this.queue = []; }
  join() { this.queue.push(new Cart()); }
  close() {
    for (const each of this.queue) each.total(); // -> Cart.total
  }
}
""")
    assert len(inferred(repo)) == 4


def test_several_classes_give_only_the_method_that_they_have_in_common(repo):
    repo.write(SHOP)
    repo.check("""
--- till.py
from shop import *
def related(x):
    x.total()  # -> shop.py::Cart.total
def unrelated(x):
    x.total()  # -> none
related(GiftCart()), related(Cart()), unrelated(Cart()), unrelated(Invoice())
""")


def test_a_namesake_or_a_test_passes_nothing(repo):
    repo.write(SHOP)
    repo.check("""
--- till.py
def pay(x):
    x.total()  # -> none
--- other.py
from shop import Cart
def pay(x): ...
pay(Cart())
--- test_till.py
from shop import Invoice
from till import pay
pay(Invoice())
""")


def test_an_override_takes_the_parameters_of_its_base(repo):
    repo.write(SHOP)
    repo.check("""
--- steps.py
from shop import *
class Step:
    def run(self, cart: Cart): ...
    def undo(self, what): ...
class Tax(Step):
    def run(self, x):
        x.total()  # -> shop.py::Cart.total
    def undo(self, x):
        x.total()  # -> shop.py::Invoice.total
def undo(step: Step):
    step.undo(Invoice())
""")


def test_the_members_that_are_used_can_tell_the_class(repo):
    repo.write(SHOP)
    repo.check("""
--- till.py
import requests
def one_name(cart):
    cart.send()  # -> none
def two_names(x, rows):
    x.total(), x.owner  # -> shop.py::Cart.total
    for row in rows:
        row.total(), row.send()  # -> shop.py::Invoice.total, shop.py::Invoice.send
def no_class_has_both(x):
    x.send(), x.owner  # -> none
def a_dict_has_both(x):
    x.get(), x.items()  # -> none
class Client:
    def __init__(self):
        self.http = requests.session()
    def from_a_library(self):
        self.http.total(), self.http.send()  # -> none
""")


def test_a_name_does_not_make_a_standard_object_ours(repo):
    repo.check("""
--- log.py
class Logger:
    def info(self): ...
    def error(self): ...
class Headers:
    def get(self): ...
    def items(self): ...
def report(logger, headers):
    logger.info(), logger.error()  # -> none
    headers.get(), headers.items()  # -> none
report(None, {})
""")


def test_a_mock_is_not_taken_for_the_class_that_it_imitates(repo):
    repo.write(SHOP)
    repo.check("""
--- test_shop.py
from unittest.mock import Mock, patch
from shop import Invoice
@patch("shop.Invoice")
def test_post(patched, mocker):
    patched.total(), patched.send()  # -> none
    made, plain = mocker.Mock(), Mock()
    made.total(), made.send()  # -> none
    plain.total(), plain.send()  # -> none
    post(Invoice())
def post(real):
    real.send()  # -> shop.py::Invoice.send
""")


def test_an_object_literal_is_not_taken_for_a_class_with_its_methods(repo):
    repo.check("""
--- till.js
class Invoice { total() {} send() {} }
function post(x) {
  x.total(), x.send(); // -> none
}
function main() { post({ total: () => 1, send: () => 2 }); }
""")


def test_only_a_method_that_takes_self_is_given_it_through_its_class(repo):
    repo.write(SHOP)
    repo.check("""
--- till.py
from shop import *
class Till:
    def ring(self, cart, bill):
        bill.total()  # -> shop.py::Invoice.total
    @staticmethod
    def audit(till, cart, bill):
        cart.total()  # -> shop.py::Cart.total
    @classmethod
    def review(cls, till, cart, bill):
        cart.total()  # -> shop.py::Cart.total
    def close(self):
        Till.audit(self, Cart(), Invoice())
        Till.review(self, Cart(), Invoice())
Till.ring(Till(), Cart(), Invoice())
--- till.js
class Cart { total() {} }
class Invoice { total() {} }
class Till {
  static audit(till, cart, bill) {
    cart.total(); // -> Cart.total
  }
  close() { Till.audit(this, new Cart(), new Invoice()); }
}
""")


def test_two_families_that_fit_make_no_edge(repo):
    repo.write(SHOP)
    repo.check("""
--- till.py
class Quote:
    def total(self): ...
    def send(self): ...
def post(x):
    x.total(), x.send()  # -> none
""")


def test_subclasses_pool_what_they_use_on_a_field(repo):
    repo.write(SHOP)
    repo.check("""
--- base.py
class Job:
    def __init__(self, subject):
        self.subject = subject
    def check(self):
        self.subject.send()  # -> shop.py::Invoice.send
--- sums.py
from base import Job
class Sum(Job):
    def run(self):
        self.subject.total()  # -> shop.py::Invoice.total
""")


def test_a_mixin_has_the_members_of_the_classes_that_mix_it_in(repo):
    repo.write(SHOP)
    repo.check("""
--- mixins.py
class Printing:
    def show(self):
        self.total()  # -> shop.py::Invoice.total
class Unused:
    def show(self):
        self.total()  # -> none
--- paper.py
from mixins import Printing
from shop import Invoice
class Paper(Printing, Invoice): ...
""")


def test_a_visitor_is_given_the_class_that_its_method_names(repo):
    repo.write(SHOP)
    repo.check("""
--- report.py
import ast
class Report:
    def visit_Invoice(self, node):
        node.total()  # -> shop.py::Invoice.total
class OfALibrary(ast.NodeVisitor):
    def visit_Invoice(self, node):
        node.total()  # -> none
""")


def test_a_subscripted_class_is_constructed(repo):
    repo.check("""
--- store.py
class Repo[T]:
    def save(self): ...
Repo[int]().save()  # -> Repo, Repo.save
""")
    assert not inferred(repo)


@pytest.fixture
def till(repo):
    repo.write(SHOP)
    repo.write({"till.py": "def pay(x):\n    x.total()\n"})
    repo.write({"main.py": "from shop import *\nfrom till import pay\ndef main():\n    pay(Cart())\n"})
    assert inferred(repo) == {("till.py::pay", "shop.py::Cart.total")}
    return repo


def test_answers_mark_an_inferred_call_and_impact_follows_it(till):
    shown = till.workspace.show("Cart.total")
    assert [(caller.id, caller.inferred) for caller in shown.callers] == [("till.py::pay", True)]
    assert not shown.possible_callers
    assert [site.id for site in till.workspace.show("Invoice.total").possible_callers] == ["till.py::pay"]
    dependents = {each.id: each.inferred for each in till.workspace.impact("Cart.total").dependents}
    assert (dependents["till.py::pay"], dependents["main.py::main"]) == (True, False)
    for arguments in ({"target": "Cart.total"}, {"target": "Cart.total", "only": "uses"}, {"target": "pay"}):
        assert text_of(till.workspace, "show", **arguments).count("[inferred]") == 1
    assert text_of(till.workspace, "impact", targets=["Cart.total"]).count("[inferred]") == 1


def test_impact_does_not_count_an_inferred_call_as_possible_too(till):
    assert not till.workspace.impact("Cart.total").possible_callers
    assert till.workspace.impact("Invoice.total").possible_callers == {"total": 1}
    till.write({"other.py": "def other(x):\n    x.total()\n"})
    assert till.workspace.impact("Cart.total").possible_callers == {"total": 1}


def test_an_edit_to_the_caller_moves_the_edge(till):
    till.replace("main.py", "Cart()", "Invoice()")
    assert inferred(till) == {("till.py::pay", "shop.py::Invoice.total")}
    till.write({"more.py": "import shop, till\ntill.pay(shop.Cart())\n"})
    assert not inferred(till)
    (till.root / "main.py").unlink()
    assert inferred(till) == {("till.py::pay", "shop.py::Cart.total")}


def test_an_edit_that_passes_the_same_relinks_no_other_file(till):
    till.replace("main.py", "    pay", "    print(1)\n    pay")
    assert till.workspace.index().linked == 1


def test_an_edit_to_a_class_changes_what_fits(repo):
    repo.write(SHOP)
    repo.write({"till.py": "def pay(x):\n    x.total(), x.due\n"})
    assert not inferred(repo)
    repo.replace("shop.py", "class Invoice:", "class Invoice:\n    due = 0")
    assert inferred(repo) == {("till.py::pay", "shop.py::Invoice.total"), ("till.py::pay", "shop.py::Invoice.due")}
    repo.write({"quote.py": "class Quote:\n    due = 0\n    def total(self): ...\n"})
    assert not inferred(repo)


def test_javascript_is_inferred_by_the_same_rules(repo):
    repo.check("""
--- shop.js
export class Cart {
  total() {}
  #audit() {}
  close() { this.#audit(); } // -> Cart.#audit
}
export class Invoice {
  total() {}
  send() {}
}
--- till.js
export function pay(x) {
  x.total(); // -> shop.js::Cart.total
}
export function post(x) {
  x.total(); // -> shop.js::Invoice.total
  x.send();
}
export function oneName(x) {
  x.send(); // -> none
}
export class Till {
  constructor(bill) { this.bill = bill; }
  ring() {
    this.bill.total(); // -> shop.js::Invoice.total
  }
}
--- main.js
import { Cart, Invoice } from "./shop.js";
import { pay, Till } from "./till.js";
pay(new Cart());
new Till(new Invoice());
""")


def test_a_function_with_a_prototype_is_inferred_as_a_class(repo):
    repo.check("""
--- old.js
function Cart() {}
Cart.prototype.total = function () {};
function Till(cart) { this.cart = cart; }
Till.prototype.ring = function () {
  this.cart.total(); // -> Cart.total
};
new Till(new Cart());
""")


def test_what_inference_remembers_is_freed_without_the_collector():
    """A worker does not collect cycles while it links, so one would keep every answer of the whole index."""
    memo = Memo()
    MemoSection(memo).ask("question", lambda: ("answer",))
    assert sys.getrefcount(memo) <= 2  # The name, and perhaps the argument.


def test_fields_of_an_inferred_receiver_are_read_and_written(repo):
    repo.check_uses("""
--- till.py
from shop import Cart
def claim(cart, other):
    cart.owner = other.owner  # uses: =Cart.owner
    print(cart.owner)  # uses: Cart.owner
def sure(cart: Cart):
    print(cart.owner)  # uses: Cart.owner
claim(Cart(), None)
--- shop.py
class Cart:
    owner = None
--- till.js
class Bill {
  constructor() { this.due = 0; } // uses: =Bill.due
}
function settle(bill) {
  bill.due = 0; // uses: =Bill.due
}
settle(new Bill());
""")
    assert inferred(repo) == {("till.py::claim", "shop.py::Cart.owner"), ("till.js::settle", "till.js::Bill.due")}
    assert "[inferred]" in text_of(repo.workspace, "impact", targets=["Cart.owner"])
    repo.replace("till.py", "claim(Cart(), None)", "")
    assert inferred(repo) == {("till.js::settle", "till.js::Bill.due")}


def test_what_is_put_into_a_set_or_a_map_comes_out(repo):
    repo.write(SHOP)
    repo.check("""
--- till.py
from collections import deque
from shop import Cart, Invoice
class Till:
    def __init__(self):
        self.open = set()
        self.bills = dict()
    def admit(self, key):
        self.open.add(Cart())
        self.bills[key] = Invoice()
    def close(self, key):
        for each in self.open:
            each.total()  # -> shop.py::Cart.total
        self.bills[key].total()  # -> shop.py::Invoice.total
def local():
    waiting = deque()
    waiting.appendleft(Cart())
    waiting.pop().total()  # -> shop.py::Cart.total
--- till.js
class Cart { total() {} }
class Bill { total() {} }
const bills = new Map();
class Till {
  constructor() { this.open = new Set(); }
  join(key) { this.open.add(new Cart()); bills.set(key, new Bill()); }
  close(key) {
    for (const each of this.open) each.total(); // -> Cart.total
    bills.get(key).total(); // -> Bill.total
    for (const [, bill] of bills) bill.total(); // -> Bill.total
  }
}
""")
    assert are_all_inferred(repo, "total")


def test_a_string_that_names_a_class_gives_its_instances_that_type(repo):
    repo.write(SHOP)
    repo.check("""
--- site_settings.py
BASKET = "shop.Cart"
PAPERS = ["shop.Invoice"]
--- till.py
import importlib
import site_settings
from django.conf import settings
from django.utils.module_loading import import_string
def by_setting(app, other):
    import_string(settings.BASKET)().total()  # -> shop.py::Cart.total
    import_string(app.config["BASKET"])().total()  # -> shop.py::Cart.total
    import_string(app.settings.get("BASKET"))().total()  # -> shop.py::Cart.total
    import_string(other.BASKET)().total()  # -> none
    import_string(get("BASKET"))().total()  # -> none
    import_string("shop:Invoice")().total()  # -> shop.py::Invoice.total
    import_string("elsewhere.Invoice")().total()  # -> none
    for path in site_settings.PAPERS:
        import_string(path)().total()  # -> shop.py::Invoice.total
    for path in settings.PAPERS:
        import_string(path)().total()  # -> shop.py::Invoice.total
class Till:
    paper: str = "shop.Invoice"
    def __init__(self):
        module, name = self.paper.rsplit(".", 1)
        self.bill = getattr(importlib.import_module(module), name)()
    def ring(self):
        self.bill.total()  # -> shop.py::Invoice.total
""")
    assert are_all_inferred(repo, "total")
    repo.write({"site_settings.py": 'BASKET = "shop.GiftCart"\n'})
    assert ("till.py::by_setting", "shop.py::GiftCart.total") in inferred(repo)
    assert ("till.py::by_setting", "shop.py::Cart.total") not in inferred(repo)


def test_the_first_field_of_a_name_links_its_inferred_reads(till):
    till.write({"till.py": "def pay(x):\n    return x.due\n"})
    assert not inferred(till)
    till.replace("shop.py", "class Cart:", "class Cart:\n    due = 0")
    assert inferred(till) == {("till.py::pay", "shop.py::Cart.due")}


def test_a_file_of_declarations_beside_a_class_does_not_stop_inference(repo):
    repo.write("""
        --- cart.js
        class Cart { total() {} }
        module.exports = Cart
        --- cart.d.ts
        declare class Cart_ { total(): number }
        declare class Cart extends Cart_ {}
        export = Cart
        --- till.js
        const Cart = require("./cart")
        function pay(thing) { thing.total() }
        pay(new Cart())
        """)
    assert inferred(repo) == {("till.js::pay", "cart.js::Cart.total")}
