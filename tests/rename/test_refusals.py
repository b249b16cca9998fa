"""What `rename` refuses, and what it says it cannot vouch for."""

import pytest

from outcrop.errors import OutcropError
from support import files_in

PYTHON = """
    --- shop.py
    import json
    from os import getcwd
    def total(items):
        return len(items)
    def tax(): ...
    def pay(price):
        return total([price])
    class Base:
        def save(self): ...
    class Cart(Base):
        count = 0
        def add(self): ...
        def __len__(self): ...
    class Big(Cart):
        def grow(self): ...
    class Encoder(json.JSONEncoder):
        def default(self, value): ...
        def tidy(self): ...
        def use(self):
            self.tidy()
    --- test_shop.py
    def test_it(): ...
"""
PRIVATE = """
    --- shop.py
    class Cart:
        __size = 1
        def add(self): ...
    class Big(Cart):
        __size = 2
    Cart().add()
"""
GO = """
    --- go.mod
    module example.com/shop
    --- tax/tax.go
    package tax
    func Total() int { return 1 }
    type Rate int
    func (r Rate) String() string { return "" }
    --- tax/more.go
    package tax
    func Other() {}
    --- tax/io.go
    package tax
    import "os"
    --- main.go
    package main
    import "example.com/shop/tax"
    func main() { tax.Total() }
"""
RUST = """
    --- lib.rs
    struct Cart;
    impl Default for Cart { fn default() -> Self { Cart } }
    impl Cart { fn write_fmt(&self) {} }
"""
JAVA = """
    --- Job.java
    class Job extends lib.Task {
        int count;
        @Override public void execute() {}
        int add(int more) { execute(); return count + more; }
    }
"""


@pytest.mark.parametrize(
    ("fixture", "target", "new", "code"),
    [
        (PYTHON, "total", "not a name", "bad_name"),
        (PYTHON, "total", "class", "bad_name"),
        (PYTHON, "total", "total", "bad_name"),
        (PYTHON, "shop.py", "store", "not_renamable"),
        (PYTHON, "total", "tax", "name_collides"),
        (PYTHON, "total", "getcwd", "name_collides"),
        (PYTHON, "total", "price", "name_collides"),
        (PYTHON, "total", "len", "name_collides"),
        (PYTHON, "Cart.add", "save", "name_collides"),
        (PYTHON, "Cart.add", "grow", "name_collides"),
        (PYTHON, "Cart.add", "count", "name_collides"),
        (PYTHON, "Cart.add", "__iter__", "name_collides"),
        (PRIVATE, "Cart.add", "__add", "would_hide"),
        (PRIVATE, "Cart.__size", "size", "name_collides"),
        (PYTHON, "Cart.__len__", "size", "external_contract"),
        (PYTHON, "Encoder.default", "encode_it", "external_contract"),
        (PYTHON, "test_it", "check_it", "external_contract"),
        (GO, "Total", "total", "would_hide"),
        (GO, "Other", "os", "name_collides"),
        (GO, "Total", "Other", "name_collides"),
        (GO, "Rate.String", "Text", "external_contract"),
        (RUST, "Cart.default", "empty", "external_contract"),
        (RUST, "Cart.write_fmt", "print", "external_contract"),
        (JAVA, "Job.execute", "start", "external_contract"),
        (JAVA, "Job.count", "more", "name_collides"),
        ("\n--- a.lua\nfunction total() end\n", "total", "sum", "not_renamable"),
    ],
)
def test_a_rename_that_would_break_the_program_is_refused_and_writes_nothing(repo, fixture, target, new, code):
    with pytest.raises(OutcropError) as refusal:
        repo.write(fixture).rename(target, new, commit=True)
    assert refusal.value.code == code
    assert all((repo.root / path).read_text() == text for path, text in files_in(fixture).items())


def test_a_member_that_a_library_could_go_by_is_unsure(repo):
    (unsure,) = repo.write(PYTHON).rename("Encoder.tidy", "clean").unsure
    assert "from outside the workspace" in unsure.why


def test_a_name_that_a_string_may_be_put_together_into_is_unsure(repo):
    source = (
        'class Walker:\n    def on_name(self): ...\n    def walk(self, kind):\n        getattr(self, "on_" + kind)()\n'
    )
    (unsure,) = repo.write({"a.py": source}).rename("on_name", "at_name").unsure
    assert unsure.line == 2


def test_a_method_that_a_trait_gives_to_a_librarys_type_is_unsure(repo):
    source = (
        "trait Say { fn say(&self); }\nimpl Say for dyn lib::Talk {\n    fn say(&self) { lib::Talk::say(self) }\n}\n"
    )
    unsure = repo.write({"lib.rs": source}).rename("Say.say", "tell").unsure
    assert [each.line for each in unsure] == [3]
