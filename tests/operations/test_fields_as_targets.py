"""Fields in `impact`, search, outlines, memories, documents and X-ray: each can be named, and none is in the way."""

import pytest

SHOP = """
    --- settings.py
    from dataclasses import dataclass

    @dataclass
    class Settings:
        host_name: str
        user_name: str
        retry_limit: int = 3

    class Cart:
        def __init__(self):
            self.item_count = 0
            self.timeout = 5

        def clear(self):
            self.item_count = 0
    --- use.py
    from settings import Cart, Settings

    def retries(settings: Settings):
        return settings.retry_limit

    def host(settings: Settings):
        return settings.host_name

    def load():
        return Settings("a", "b")

    def new_cart():
        return Cart()

    def size(cart: Cart):
        return cart.item_count

    def timeout():
        return 1
"""
STACK = """
    --- Stack.java
    class Stack {
        int size;
        int size() { return size; }
    }
"""


@pytest.fixture
def shop(repo):
    repo.write(SHOP)
    repo.commit()
    return repo


def names(entries):
    return [each.id.rpartition("::")[2] for each in entries]


def changes(result):
    return [(each.change, each.id.rpartition("::")[2]) for each in result.changes]


def test_a_field_reaches_only_its_own_users(shop):
    assert names(shop.workspace.impact("Settings.retry_limit").dependents) == ["retries"]


def test_a_field_does_not_reach_its_class_through_the_constructor_that_assigns_it(shop):
    reached = names(shop.workspace.impact("Cart.item_count").dependents)
    assert {"size", "Cart.clear"} <= set(reached)
    assert "new_cart" not in reached
    shop.replace("settings.py", "self.timeout = 5", "self.clear()")
    assert "new_cart" in names(shop.workspace.impact("Cart.item_count").dependents)


def test_an_edit_to_a_field_changes_only_that_field(shop):
    result = shop.replace("settings.py", "int = 3", "int = 4").impact()
    assert changes(result) == [("body", "Settings.retry_limit")]
    assert names(result.dependents) == ["retries"]


def test_a_renamed_field_names_those_who_still_use_it(shop):
    result = shop.replace("settings.py", "host_name", "server").impact()
    assert changes(result) == [("renamed", "Settings.server")]
    assert "host" in names(result.dependents)
    assert "retries" not in names(result.dependents)


def test_a_new_field_with_no_default_reaches_what_constructs_its_class(shop):
    result = shop.replace("settings.py", "    retry_limit", "    port: int\n    retry_limit").impact()
    assert changes(result) == [("added", "Settings.port")]
    assert names(result.dependents) == ["load"]


def test_another_order_of_fields_changes_their_class(shop):
    result = shop.replace("settings.py", "host_name: str\n    user_name", "user_name: str\n    host_name").impact()
    assert changes(result) == [("body", "Settings")]


def test_an_edit_where_a_method_assigns_a_field_changes_that_method(shop):
    result = shop.replace("settings.py", "self.timeout = 5", "self.timeout = 6").impact()
    assert ("body", "Cart.__init__") in changes(result)
    assert "new_cart" in names(result.dependents)
    assert "size" not in names(result.dependents)


def test_a_line_means_a_field_only_outside_a_method(shop):
    assert shop.workspace.impact("settings.py:7").targets == ["settings.py::Settings.retry_limit"]
    assert shop.workspace.impact("settings.py:11").targets == ["settings.py::Cart.__init__"]


def test_a_name_means_the_function_rather_than_the_field(shop):
    shop.write(STACK)
    assert shop.workspace.impact("timeout").targets == ["use.py::timeout"]
    assert shop.workspace.impact("Cart.timeout").targets == ["settings.py::Cart.timeout"]
    assert shop.workspace.show("Stack.size").kind == "method"


def test_only_a_class_lists_its_fields_and_after_its_methods(shop):
    assert names(shop.workspace.show("settings.py").outline) == ["Settings", "Cart", "Cart.__init__", "Cart.clear"]
    assert names(shop.workspace.show("Cart").outline)[2:] == ["Cart.item_count", "Cart.timeout"]


def test_search_finds_a_field_by_its_name_and_otherwise_puts_functions_first(shop):
    classes = "".join(f"class Kind{number}:\n    weight: int\n" for number in range(20))
    shop.write({"kinds.py": classes, "scale.py": "def total_weight(parts):\n    return sum(parts)\n"})
    assert names(shop.workspace.seek("retry_limit").results)[0] == "Settings.retry_limit"
    assert "total_weight" in names(shop.workspace.seek("weight").results)[:3]


def test_a_memory_of_a_field_follows_that_field_alone(shop):
    shop.remember("retries", "Three retries are what the bank allows.", "Settings.retry_limit")
    shop.remember("host", "The host has no scheme.", "Settings.host_name")

    def freshness():
        return {note.label: note.freshness for note in shop.workspace.recall().memories}

    shop.replace("settings.py", "int = 3", "int = 4")
    assert freshness() == {"retries": "stale", "host": "current"}
    shop.replace("settings.py", "    host_name: str\n", "")
    assert freshness()["host"] == "missing"


def test_a_document_names_a_field_and_drifts_only_when_it_is_gone(shop):
    shop.write({"README.md": "# Shop\n\nSet `Settings.host_name` first.\n"})
    shop.commit()
    assert [each.names for each in shop.workspace.impact("Settings.host_name").sections] == [
        ["settings.py::Settings.host_name"]
    ]
    assert shop.replace("settings.py", "host_name: str", "host_name: bytes").check().findings == []
    findings = shop.replace("settings.py", "    host_name: bytes\n", "").check().findings
    assert [(each.path, each.line) for each in findings] == [("use.py", 7), ("README.md", 3)]


def test_a_field_has_no_state(shop):
    painted = shop.workspace.xray_retag(state=["bedrock", "overgrowth", "unproven"]).nodes
    assert "Settings" in names(painted)
    assert "Settings.user_name" not in names(painted)


def test_a_getter_keeps_its_tags_beside_its_field(repo):
    repo.write(STACK)
    repo.workspace.xray_retag(["Stack.size"], add=["hot"], commit=True)
    repo.replace("Stack.java", "int size()", "long size()")
    assert repo.workspace.show("Stack.size").tags == ["hot"]


def evidence_of(repo):
    """Return the freshness and the symbol of each memory's one piece of evidence."""
    notes = repo.workspace.recall(limit=50).memories
    return {note.label: (note.freshness, note.claims[0].evidence[0].id) for note in notes}


def test_a_deleted_name_has_not_moved_to_a_field_with_the_same_value(repo):
    repo.write({"a.py": "LIMIT = 0\nclass Cart:\n    count = 0\n    owner = None\n    coupon = None\n    tax = 19\n"})
    repo.commit()
    for name in ("LIMIT", "owner", "tax"):
        repo.remember(name.lower(), f"About {name}.", name)
    repo.write({"a.py": "class Cart:\n    count = 0\n    coupon = None\n    rate = 19\n"})
    assert evidence_of(repo) == {
        "limit": ("missing", None),
        "owner": ("missing", None),
        "tax": ("moved", "a.py::Cart.rate"),
    }


def test_a_memory_of_a_getter_stays_with_it_and_not_with_its_field(repo):
    repo.write({"a.rs": "struct Stack {\n  len: usize,\n}\nimpl Stack {\n  fn len(&self) -> usize { self.len }\n}\n"})
    repo.remember("len", "It is cheap.", "Stack.len")
    repo.replace("a.rs", "fn len", "fn size")
    assert evidence_of(repo) == {"len": ("moved", "a.rs::Stack.size")}
    repo.replace("a.rs", "fn size(&self) -> usize", "fn len(&self) -> u64")
    repo.replace("a.rs", "struct Stack", "\n\nstruct Stack")
    assert evidence_of(repo) == {"len": ("stale", "a.rs::Stack.len")}


def test_a_record_s_accessors_keep_their_memories_and_tags(repo):
    names = ["x", "y", "width", "height", "depth", "weight"]
    repo.write({"Box.java": f"record Box({', '.join(f'int {name}' for name in names)}) {{}}\n"})
    for name in names:
        repo.remember(name, f"About {name}.", f"Box.{name}")
        repo.workspace.xray_retag([f"Box.{name}"], add=["hot"], commit=True)
    repo.replace("Box.java", "record", "public record")
    assert evidence_of(repo) == {name: ("current", f"Box.java::Box.{name}") for name in names}
    assert {node.id for node in repo.workspace.xray_retag(tag=["hot"]).nodes} == {
        f"Box.java::Box.{name}" for name in names
    }


def test_a_memory_follows_a_renamed_constant_of_an_enum(repo):
    repo.write({"Coin.java": "enum Coin {\n  PENNY(1),\n  DIME(10);\n  Coin(int cents) {}\n}\n"})
    repo.remember("penny", "It is no longer minted.", "Coin.PENNY")
    repo.replace("Coin.java", "PENNY", "CENT")
    assert evidence_of(repo) == {"penny": ("moved", "Coin.java::Coin.CENT")}
