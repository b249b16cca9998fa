"""Python's fields are nodes, with an edge for each read and write.

A line's mark lists the fields that it uses: `# uses: Cart.items, =Cart.total` reads the first and writes the second.
"""


def test_a_field_is_one_node_at_its_declaration_or_else_its_first_assignment(repo):
    graph = repo.write("""
        --- m.py
        class Cart:
            __slots__ = ()
            def __init__(self):
                self.limit = 1
                self.items, self.owner = [], None
                self.total = 0
            def clear(self):
                self.items = []
            limit: int
            LOW, HIGH = 1, 2
            total: int
            @property
            def total(self): ...
            empty = clear
        """).export()
    fields = {node.id: node.line for node in graph.nodes if node.kind == "field"}
    lines = {"items": 5, "owner": 5, "limit": 9, "LOW": 10, "HIGH": 10}
    assert fields == {f"m.py::Cart.{name}": line for name, line in lines.items()}
    assert ("m.py::Cart", "m.py::Cart.items") in repo.edges("contains")
    assert ("m.py::Cart", "m.py::Cart.total") in repo.edges("contains")


def test_each_read_and_write_is_an_edge_and_a_local_copy_is_none(repo):
    repo.check_uses("""
        --- m.py
        from enum import Enum
        class Size(Enum):
            BIG = 1
        class User:
            name: str
            size = Size.BIG  # uses: Size.BIG
        class Cart:
            user: User
            count = 0
            double = count * 2  # uses: Cart.count
        --- use.py
        from m import Cart, Size, User
        def use(cart: Cart, other):
            name = cart.user.name  # uses: Cart.user, User.name
            print(name, other.name)
            cart.user.name = name  # uses: Cart.user, =User.name
            cart.count += 1  # uses: =Cart.count
            cart.count, *cart.user = other  # uses: =Cart.count, =Cart.user
            del cart.count, cart.double  # uses: =Cart.count, =Cart.double
            print(Cart.count, Size.BIG.name)  # uses: Cart.count, Size.BIG
            match other:
                case User(name="x"): ...  # uses: User.name
        """)


def test_a_use_through_a_subclass_that_assigns_the_field_is_a_use_of_the_bases_too(repo):
    fixture = """
        --- base.py
        class Engine:
            def start(self): ...
        class Base:
            label = ""
            def __init__(self):
                self.engine = Engine()  # uses: =Base.engine
        --- child.py
        from base import Base
        class Child(Base):
            label = Base.label + "child"  # uses: Base.label
            def swap(self, engine):
                self.engine = engine  # uses: =Child.engine
        Child().engine.start()  # uses: Child.engine
        """
    repo.check_uses(fixture)
    assert ("child.py", "base.py::Engine.start") in repo.edges("calls")
    assert ("child.py::Child.label", "base.py::Base.label") in repo.edges("overrides")
    assert "child.py::Child.swap" in {each.id for each in repo.workspace.show("Base.engine").references}
    uses = repo.workspace.show("Base.engine", only="uses").uses
    assert ("child.py", 6, "read") in {(use.path, use.line, use.how) for use in uses}
    assert "child.py::Child.swap" in {each.id for each in repo.workspace.impact("Base.engine", depth=1).dependents}


def test_assigning_what_a_base_annotates_or_has_as_a_property_uses_the_bases(repo):
    repo.check_uses("""
        --- m.py
        class Base:
            size: int
            limit: int
            @property
            def debug(self): ...
        class Child(Base):
            limit: bool
            def run(self):
                self.size = 1  # uses: =Base.size
                self.limit = True  # uses: =Child.limit
                self.debug = True
        """)
    assert ("m.py::Child.run", "m.py::Base.debug") in repo.edges("writes")


def test_keywords_and_keys_write_fields_but_a_constructors_parameter_does_not(repo):
    repo.check_uses("""
        --- m.py
        from dataclasses import dataclass, replace
        from typing import TypedDict
        from pydantic import BaseModel
        class Settings(BaseModel):
            HOST: str
            @classmethod
            def local(cls):
                return cls(HOST="x")  # uses: =Settings.HOST
        @dataclass
        class Point:
            x: int
        class Plain:
            def __init__(self, size):
                self.size = size  # uses: =Plain.size
        class Row(TypedDict):
            at: Point
        def use(row: Row, other: dict) -> Row:
            Settings(HOST="y", unknown=1)  # uses: =Settings.HOST
            Plain(size=1)
            replace(row["at"], x=2)  # uses: Row.at, =Point.x
            row["at"] = row.get("at") or other["at"]  # uses: Row.at, =Row.at
            return {"at": Point(x=1)}  # uses: =Row.at, =Point.x
        """)


def test_the_keywords_of_a_query_name_its_models_fields(repo):
    repo.check_uses("""
        --- m.py
        from django.db import models
        from sqlalchemy import select
        class Customer(models.Model):
            name = models.CharField()
        class Order(models.Model):
            customer = models.ForeignKey(Customer)
            paid = models.BooleanField()
        def use(other):
            Order.objects.create(paid=True)  # uses: =Order.paid
            late = Order.objects.filter(customer__name__in=[])  # uses: Order.customer, Customer.name
            late.exclude(~models.Q(paid=True))  # uses: Order.paid
            late.update(paid=False)  # uses: =Order.paid
            other.filter(paid=True)
            select(Order).limit(1).filter_by(paid=True)  # uses: Order.paid
            select(Order).join(Customer).filter_by(paid=True)
        """)


def test_the_rows_of_a_query_and_their_mapped_relations_have_fields(repo):
    repo.check_uses("""
        --- m.py
        from sqlalchemy.orm import DeclarativeBase, Mapped
        class Item(DeclarativeBase):
            price: Mapped[int]
        class Order(DeclarativeBase):
            items: Mapped[list["Item"]]
        def use(session):
            for order in session.query(Order).limit(5).all():
                order.items[0].price = 1  # uses: Order.items, =Item.price
            session.query(Item).one().price  # uses: Item.price
            session.query(Item, Order).one().price
        """)


def test_an_edit_to_a_base_relinks_the_users_of_a_subclasss_field(repo):
    repo.write("""
        --- base.py
        class Base:
            other = 1
        --- child.py
        from base import Base
        class Child(Base):
            size = 2
        --- use.py
        from child import Child
        print(Child().size)
        """)
    assert ("use.py", "base.py::Base.other") not in repo.edges("references")
    repo.replace("base.py", "other", "size")
    assert ("use.py", "child.py::Child.size") in repo.edges("references")
    repo.replace("base.py", "size", "size: int")
    assert ("use.py", "base.py::Base.size") in repo.edges("references")
    repo.replace("child.py", "Child(Base)", "Child")
    assert ("use.py", "base.py::Base.size") not in repo.edges("references")


def test_a_field_that_only_a_framework_reads_reaches_the_users_of_its_class(repo):
    workspace = repo.write("""
        --- m.py
        from rest_framework.generics import ListAPIView
        class Serializer: ...
        class Base(ListAPIView):
            title = ""
            def heading(self):
                return self.title
        class Orders(Base):
            serializer_class = Serializer
            title = "Orders"
        def mount():
            return Orders.as_view()
        """)

    def reached(target):
        return {each.id.removeprefix("m.py::") for each in workspace.impact(target, depth=5).dependents}

    assert reached("Serializer") == {"Orders.serializer_class", "Orders", "mount"}
    assert reached("Orders.serializer_class") == {"Orders", "mount"}
    assert reached("Orders.title") == {"Base.heading"}
    assert reached("Base.title") == {"Base.heading", "Orders.title"}


def test_show_lists_a_function_once_however_often_it_uses_a_field(repo):
    workspace = repo.write("""
        --- m.py
        class Cart:
            count = 0
        def use(cart: Cart):
            print(cart.count)
            cart.count = 1
            print(cart.count)
        """)
    assert [(site.id, site.line) for site in workspace.show("Cart.count").references] == [("m.py::use", 4)]


def test_arguments_and_patterns_use_fields_by_position(repo):
    repo.check_uses("""
        --- m.py
        from dataclasses import KW_ONLY, dataclass, field
        from typing import ClassVar, NamedTuple
        from library import Record
        class Point(NamedTuple):
            x: int
            y: int
        @dataclass
        class Item:
            count: ClassVar[int]
            name: str
            cache: dict = field(init=False)
            price: int = 0
            _: KW_ONLY
            note: str = ""
        @dataclass(kw_only=True)
        class Named:
            label: str
        @dataclass
        class Own:
            a: int
            def __init__(self, b): ...
        @dataclass
        class Stored(Record):
            key: int
        class Span:
            __match_args__ = ("end", "start")
            start: int
            end: int
        --- use.py
        from dataclasses import dataclass
        from m import *
        @dataclass
        class Book(Named, Item):
            author: str = ""
            price: int = 1
        class Novel(Book): ...
        def use(value, rest):
            Point(1, y=2)  # uses: =Point.x, =Point.y
            Point(1, *rest, 2)  # uses: =Point.x
            Own(1), Stored(1), Span(1)
            Novel(
                "a",  # uses: =Item.name
                1, "b",  # uses: =Book.price, =Book.author
            )
            match value:
                case Point(a, y=b): ...  # uses: Point.x, Point.y
                case Span(a): ...  # uses: Span.end
                case Own(a): ...  # uses: Own.a
        """)


def test_no_field_is_written_by_position_where_the_order_is_not_known(repo):
    repo.check_uses("""
        --- m.py
        import sys
        from dataclasses import dataclass
        from typing import NamedTuple
        class Point(NamedTuple):
            x: int
        class Parsed(Point):
            def __new__(cls, text): ...
        @dataclass
        class Options:
            if sys.platform == "win32":
                drive: str
            path: str
        @dataclass
        class More(Options):
            depth: int
        def use():
            Parsed("1"), Options("c"), More("c")
            Point(1)  # uses: =Point.x
        """)


def test_a_new_field_in_a_base_moves_what_is_written_by_position(repo):
    repo.write("""
        --- base.py
        from dataclasses import dataclass
        @dataclass
        class Base:
            a: int
        --- use.py
        from base import Base
        class Heir(Base): ...
        def make():
            return Heir(1)
        """)
    assert repo.edges("writes") == {("use.py::make", "base.py::Base.a")}
    repo.replace("base.py", "    a: int", "    b: int\n    a: int")
    assert repo.edges("writes") == {("use.py::make", "base.py::Base.b")}
