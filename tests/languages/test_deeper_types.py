"""How far a receiver's type is followed in Python and TypeScript, one kind of step to a line."""


def test_python(repo):
    repo.check("""
        --- a.py
        import asyncio, dataclasses, itertools
        from collections.abc import Callable, Iterator
        from contextlib import contextmanager
        from typing import NamedTuple, NewType, TypedDict

        class Item:
            def price(self): ...
            def again(self):
                return self
        class Box[T]:
            def take(self) -> T: ...
        class Row(TypedDict):
            item: Item
        class Pair(NamedTuple):
            left: Item
            count: int
        Checked = NewType("Checked", Item)

        def make():
            return Item()
        async def fetch() -> Item: ...
        def each(visit: Callable[[Item], None]): ...
        @contextmanager
        def opened() -> Iterator[Item]:
            yield Item()

        async def use(items: list[Item], by_name: dict[str, Item], box: Box[Item], row: Row, pair: Pair, value):
            chained = make().again().again()
            chained.price()  # -> Item.price
            box.take().price()  # -> Box.take, Item.price
            items[0].price()  # -> Item.price
            for name, item in by_name.items():
                item.price()  # -> Item.price
            each(lambda item: item.price())  # -> each, Item.price
            sorted(items, key=lambda item: item.price())  # -> Item.price
            first, *rest = items
            first.price()  # -> Item.price
            rest[0].price()  # -> Item.price
            row["item"].price()  # -> Item.price
            row["other"].price()  # -> none
            pair.left.price()  # -> Item.price
            Checked(value).price()  # -> Checked, Item.price
            if isinstance(value, Item):
                value.price()  # -> Item.price
            with opened() as item:
                item.price()  # -> Item.price
            for item in itertools.chain(items, items):
                item.price()  # -> Item.price
            for item in await asyncio.gather(fetch(), fetch()):
                item.price()  # -> Item.price
            asyncio.run(fetch()).price()  # -> fetch, Item.price
            dataclasses.replace(first).price()  # -> Item.price
            value.price()  # -> none
    """)


def test_the_objects_of_django_and_pydantic_models(repo):
    repo.check("""
        --- a.py
        from django.db import models
        from django.shortcuts import get_object_or_404
        from pydantic import BaseModel

        class Base(models.Model): ...
        class Order(Base):
            def total(self): ...
        class Special(models.Manager):
            def open(self): ...
        class Line(Base):
            order = models.ForeignKey(Order, on_delete=models.CASCADE)
            objects = Special()
        class Form(BaseModel):
            def check(self): ...

        def use(line: Line, base: Base):
            Order.objects.get(pk=1).total()  # -> Order.total
            for order in Order.objects.filter(paid=True).order_by("pk")[:3]:
                order.total()  # -> Order.total
            made, _ = Order.objects.get_or_create(pk=1)
            made.total()  # -> Order.total
            get_object_or_404(Order, pk=1).total()  # -> Order.total
            line.order.total()  # -> Order.total
            Line.objects.open()  # -> Special.open
            Order.objects.values()[0].total()  # -> none
            Form.model_validate({}).check()  # -> Form.check
            base.total()  # -> none
    """)
    assert len(repo.workspace.show("Order.total").possible_callers) == 2


def test_typescript(repo):
    repo.check("""
        --- a.ts
        class Item { price() {} again() { return this } }
        class Box<T> { take(): T { return null! } }
        const make = () => new Item();
        async function load() { return make() }

        async function use(items: Item[], byName: Map<string, Item>, box: Box<Item>, rows: Record<string, Item>, x) {
          const chained = make().again().again();
          chained.price();  // -> Item.price
          box.take().price();  // -> Box.take, Item.price
          for (const [name, item] of byName) item.price();  // -> Item.price
          items.filter(Boolean).map((item) => ({ item })).forEach(({ item }) => item.price());  // -> Item.price
          const [first, ...rest] = items;
          rest.at(0)?.price();  // -> Item.price
          for (const [, item] of Object.entries(rows)) item.price();  // -> Item.price
          const [loaded] = await Promise.all([load()]);
          loaded.price();  // -> Item.price
          Array.from(byName.values())[0].price();  // -> Item.price
          if (x instanceof Item) x.price();  // -> Item.price
          x.price();  // -> none
        }
    """)
