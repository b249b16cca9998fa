"""Each program has `«old|new»` where the rename must change it, and `UNSURE` on each line that it must list."""

import re

import pytest

from support import files_in


def check(repo, target, new, fixture):
    files = files_in(fixture)
    before, after = (
        {path: re.sub(r"«(.*?)\|(.*?)»", side, text) for path, text in files.items()} for side in (r"\1", r"\2")
    )
    result = repo.write(before).rename(target, new, commit=True)
    assert {path: (repo.root / path).read_text() for path in files} == after

    def lines_with(mark):
        return {(path, n) for path, text in files.items() for n, line in enumerate(text.split("\n"), 1) if mark in line}

    assert {(each.path, each.line) for each in result.edits} == lines_with("«")
    assert {(each.path, each.line) for each in result.unsure} == lines_with("UNSURE")


def test_a_python_function_is_renamed_in_imports_and_exports_and_not_in_its_aliases(repo):
    check(repo, "shop/tax.py::total", "amount", '''
        --- shop/tax.py
        def «total|amount»(n):
            return «total|amount»(n - 1) + «total|amount»(n - 2) if n else «total|amount»
        --- shop/__init__.py
        from .tax import «total|amount»
        __all__ = ["«total|amount»"]
        --- pay.py
        import shop
        from shop import (
            «total|amount» as price,
        )
        from shop import *
        def pay(thing):
            print(price(1), shop.«total|amount»(2), «total|amount»(3), "é", shop.tax.«total|amount», end="")
            thing.total()  # UNSURE
            return getattr(shop, "total")  # UNSURE
        def local():
            total = shop.«total|amount»
            return total(1)
        def other(total):
            return dict(total=total)
        --- README.md
        Call `total`. UNSURE
    ''')  # fmt: skip


def test_a_python_method_is_renamed_with_its_base_its_siblings_and_its_protocol(repo):
    check(repo, "Square.area", "size", '''
        --- shapes.py
        from typing import Protocol
        class HasArea(Protocol):
            def «area|size»(self) -> int: ...
        class Shape:
            def «area|size»(self) -> int:
                return 0
        class Square(Shape):
            def «area|size»(self) -> int:
                return super().«area|size»()
        class Circle(Shape):
            def «area|size»(self) -> int:
                return 3
        def area(shape: HasArea, square: "Square"):
            return shape.«area|size»() + square.«area|size»() + area(shape, square)
    ''')  # fmt: skip


def test_a_python_field_is_renamed_in_keywords_and_not_where_it_is_given_by_position(repo):
    check(repo, "Point.x", "left", '''
        --- point.py
        from dataclasses import dataclass
        @dataclass
        class Point:
            «x|left»: int
            y: int
        def move(p: Point, x, y):
            Point(y, x)
            p.«x|left» += p.«x|left» + x
            match p:
                case Point(«x|left»=x):
                    return Point(«x|left»=x, y=y)
    ''')  # fmt: skip


def test_a_property_keeps_its_setter_and_a_function_its_overloads(repo):
    check(repo, "a.py::Cart.total", "price", '''
        --- a.py
        class Cart:
            @property
            def «total|price»(self): ...
            @«total|price».setter
            def «total|price»(self, total): ...
        Cart().«total|price» = 1
    ''')  # fmt: skip
    check(repo, "b.py::load", "read", '''
        --- b.py
        from typing import overload
        @overload
        def «load|read»(x: int) -> int: ...
        @overload
        def «load|read»(x: str) -> str: ...
        def «load|read»(x): ...
    ''')  # fmt: skip


def test_a_python_class_is_renamed_in_annotations_and_where_it_inherits_its_constructor(repo):
    check(repo, "Cart", "Basket", '''
        --- cart.py
        class Base:
            def __init__(self): ...
        class «Cart|Basket»(Base):
            def copy(self, others: list["«Cart|Basket»"]) -> "«Cart|Basket» | None":
                return «Cart|Basket»()
        class Big(«Cart|Basket»): ...
    ''')  # fmt: skip


def test_a_typescript_function_keeps_the_keys_and_aliases_that_had_its_name(repo):
    check(repo, "tax.ts::total", "amount", '''
        --- tax.ts
        export function «total|amount»(n: string): number;
        export function «total|amount»(n: number): number;
        export function «total|amount»(n: any) { return 1; }
        --- index.ts
        export { «total|amount», «total|amount» as price } from "./tax";
        --- pay.ts
        import { «total|amount», price } from "./index";
        import * as tax from "./tax";
        const total$ = «total|amount»(1) + price(2) + tax.«total|amount»(3);
        export const api = { «total|total: amount» };
        api.total(1);
        function inner() {
          const { «total|amount: total» } = tax;
          return total(1);
        }
    ''')  # fmt: skip


def test_a_typescript_field_is_renamed_in_literals_and_patterns(repo):
    check(repo, "User.name", "title", '''
        --- user.ts
        export interface User { «name|title»: string }
        export class Admin implements User {
          constructor(public «name|title»: string) { console.log(«name|title»); }
        }
        export function copy(user: User, unknown: any): User {
          const { «name|title: name» } = user;
          const { «name|title»: other } = user;
          const made: User = { «name|title»: other + user.«name|title» };
          unknown.name; // UNSURE
          return { «name|title: name» };
        }
    ''')  # fmt: skip


def test_a_vue_template_follows_its_script(repo):
    check(repo, "tax.ts::total", "amount", '''
        --- tax.ts
        export function «total|amount»() { return 1; }
        --- Cart.vue
        <script setup lang="ts">
        import { «total|amount» } from "./tax";
        const api = { «total|total: amount» };
        </script>
        <template>
          <p>{{ «total|amount»() }}</p>
          <p :style="{ total }"></p> <!-- UNSURE -->
        </template>
    ''')  # fmt: skip


GO = """
    --- go.mod
    module example.com/shop
    --- shape.go
    package shop
    type Shape interface{ %(area)s() int }
    type %(base)s struct{ %(side)s int }
    type Square struct{ %(base)s }
    func (s Square) %(area)s() int { return s.%(base)s.%(side)s * s.%(side)s }
    func sum(s Shape, side int) int {
        return s.%(area)s() + Square{%(base)s: %(base)s{%(side)s: side}}.%(area)s()
    }
"""


@pytest.mark.parametrize(
    ("target", "old", "new"),
    [("Square.Area", "Area", "Size"), ("Base.side", "side", "edge"), ("shape.go::Base", "Base", "Core")],
)
def test_go_renames_interfaces_keyed_fields_and_embedded_types(repo, target, old, new):
    names = {"area": "Area", "base": "Base", "side": "side", old.lower(): f"«{old}|{new}»"}
    check(repo, target, new, GO % names)


RUST = """
    --- Cargo.toml
    [package]
    name = "shop"
    --- src/lib.rs
    mod shapes;
    pub use shapes::{Shape, %(square)s};
    pub fn grow(s: &%(square)s) -> %(square)s {
        let %(square)s { %(short)s } = s;
        assert_eq!(s.%(area)s(), s.%(side)s);
        %(square)s { %(short)s }
    }
    --- src/shapes.rs
    pub trait Shape { fn %(area)s(&self) -> u32; }
    pub struct %(square)s { pub %(side)s: u32 }
    impl %(square)s { pub fn side(&self) -> u32 { self.%(side)s } }
    impl Shape for %(square)s { fn %(area)s(&self) -> u32 { self.side() } }
"""


@pytest.mark.parametrize(
    ("target", "new", "changes"),
    [
        ("Shape.area", "size", {"area": "«area|size»"}),
        ("src/shapes.rs::Square", "Block", {"square": "«Square|Block»"}),
        ("src/shapes.rs::Square.side#2", "edge", {"side": "«side|edge»", "short": "«side|edge: side»"}),
    ],
)
def test_rust_renames_traits_impls_and_shorthands(repo, target, new, changes):
    check(repo, target, new, RUST % ({"area": "area", "square": "Square", "side": "side", "short": "side"} | changes))


def test_a_java_field_is_told_from_the_parameter_that_hides_it(repo):
    check(repo, "Cart.java::Cart.total", "price", '''
        --- Cart.java
        class Cart {
            private int «total|price»;
            Cart(int total) { this.«total|price» = total; }
            int twice() { return «total|price» + «total|price»; }
        }
    ''')  # fmt: skip


def test_a_java_method_is_renamed_with_its_overrides_and_without_its_overloads(repo):
    check(repo, "Shape.area", "size", '''
        --- Shape.java
        interface Shape { int «area|size»(); }
        --- Square.java
        class Square implements Shape {
            @Override public int «area|size»() { return area(1); }
            int area(int scale) { return «area|size»() * scale; }
        }
    ''')  # fmt: skip


def test_a_csharp_class_takes_its_constructors_and_its_parts_along(repo):
    check(repo, "A.cs::Cart", "Basket", '''
        --- A.cs
        namespace Shop;
        public partial class «Cart|Basket» {
            public «Cart|Basket»(int n) {}
            public int Total { get; set; }
        }
        --- B.cs
        namespace Shop;
        public partial class «Cart|Basket» {
            static «Cart|Basket» Make() => new «Cart|Basket»(1) { Total = 2 };
        }
    ''')  # fmt: skip


CPP = """
    --- cart.h
    class %(cart)s {
     public:
      %(cart)s();
      ~%(cart)s();
      int %(total)s() const;
    };
    --- cart.cc
    #include "cart.h"
    %(cart)s::%(cart)s() {}
    %(cart)s::~%(cart)s() {}
    int %(cart)s::%(total)s() const { return 1; }
    int pay(%(cart)s* cart) { return cart->%(total)s(); }
"""


@pytest.mark.parametrize(
    ("target", "old", "new"), [("cart.h::Cart", "Cart", "Basket"), ("cart.h::Cart.total", "total", "sum")]
)
def test_cpp_renames_declarations_with_their_bodies(repo, target, old, new):
    check(repo, target, new, CPP % {"cart": "Cart", "total": "total", old.lower(): f"«{old}|{new}»"})


def test_a_fixture_takes_the_parameters_that_ask_for_it_along(repo):
    check(repo, "conftest.py::client", "app", '''
        --- conftest.py
        import pytest
        @pytest.fixture
        def «client|app»(): ...  # UNSURE
        --- test_a.py
        def test_a(«client|app»):
            «client|app».get()
            assert «client|app»
    ''')  # fmt: skip


def test_a_commonjs_export_keeps_its_key(repo):
    check(repo, "a.js::total", "sum", '''
        --- a.js
        function «total|sum»() {}
        module.exports = { «total|total: sum» };
        --- b.js
        const { total } = require("./a");
        total(); require("./a").total();
    ''')  # fmt: skip


def test_a_default_import_keeps_the_name_that_it_chose(repo):
    check(repo, "a.ts::Cart", "Basket", '''
        --- a.ts
        export default class «Cart|Basket» { static make(): «Cart|Basket» { return new «Cart|Basket»(); } }
        --- b.tsx
        import Cart from "./a";
        const x = <Cart></Cart>;
        let y: Cart;
    ''')  # fmt: skip


def test_a_closing_tag_follows_its_opening_tag(repo):
    check(repo, "a.tsx::Cart", "Basket", '''
        --- a.tsx
        export const «Cart|Basket» = (p: {a: 1}) => <p/>;
        --- b.tsx
        import { «Cart|Basket» } from "./a";
        const x = <«Cart|Basket» a={1}>
        </«Cart|Basket»>;
    ''')  # fmt: skip


def test_an_attribute_is_one_for_all_the_classes_that_assign_it(repo):
    check(repo, "Cart.items", "rows", '''
        --- a.py
        class Cart:
            def __init__(self, items):
                self.«items|rows» = items
            def add(self, x, d: dict):
                self.«items|rows» = self.«items|rows» + [f"{self.«items|rows»}"]
                return d.items()
        class Big(Cart):
            def clear(self):
                self.«items|rows» = []
        Cart(items=[]).«items|rows»  # UNSURE
    ''')  # fmt: skip


def test_a_rust_variant_is_renamed_in_patterns_and_macros(repo):
    check(repo, "Op.Add", "Plus", '''
        --- lib.rs
        enum Op { «Add|Plus», Sub }
        use Op::*;
        fn f(o: Op) -> bool { match o { «Add|Plus» => matches!(o, Op::«Add|Plus»), Sub => false } }
    ''')  # fmt: skip


def test_a_java_constant_is_renamed_in_static_imports_and_cases(repo):
    check(repo, "Op.ADD", "PLUS", '''
        --- Op.java
        package a;
        enum Op { «ADD|PLUS», SUB }
        --- B.java
        package a;
        import static a.Op.«ADD|PLUS»;
        class B { int f(Op o) { switch (o) { case «ADD|PLUS»: return 1; } return f(«ADD|PLUS»); } }
    ''')  # fmt: skip


def test_a_record_component_takes_its_accessor_along(repo):
    check(repo, "P.x", "left", '''
        --- P.java
        record P(int «x|left», int y) {
            P { if («x|left» < 0) throw null; }
            int f(P p) { Getter g = P::«x|left»; return p.«x|left»() + «x|left»; }
        }
    ''')  # fmt: skip


def test_a_c_function_takes_its_prototype_along(repo):
    check(repo, "a.c::total", "sum", '''
        --- a.h
        int «total|sum»(int n);
        --- a.c
        #include "a.h"
        int «total|sum»(int n) { return n; }
        --- b.c
        #include "a.h"
        int main() { int (*f)(int) = «total|sum»; return «total|sum»(1); }
    ''')  # fmt: skip


def test_a_csharp_property_is_renamed_with_its_interface(repo):
    check(repo, "I.Total", "Sum", '''
        --- a.cs
        interface I { int «Total|Sum» { get; set; } }
        class C : I { public int «Total|Sum» { get; set; }
          int F(C? c) { var d = new C { «Total|Sum» = 1 };
            var n = nameof(«Total|Sum»); return c?.«Total|Sum» ?? «Total|Sum»; } }
    ''')  # fmt: skip


def test_a_java_class_is_renamed_in_imports_and_qualified_names(repo):
    check(repo, "Cart", "Basket", '''
        --- a/X.java
        package a;
        public class X { public static class «Cart|Basket» {} }
        --- b/B.java
        package b;
        import a.X.«Cart|Basket»;
        class B { void f(a.X.«Cart|Basket»[] c, List<«Cart|Basket»> all) {
            Object o = «Cart|Basket».class; } }
    ''')  # fmt: skip


def test_a_go_function_is_renamed_for_every_platform(repo):
    check(repo, "Total", "Sum", '''
        --- go.mod
        module example.com/shop
        --- tax/a_unix.go
        package tax
        func «Total|Sum»() int { return 1 }
        --- tax/a_windows.go
        package tax
        func «Total|Sum»() int { return 1 }
        --- main.go
        package main
        import "example.com/shop/tax"
        func main() { f := tax.«Total|Sum»; f(); tax.«Total|Sum»() }
    ''')  # fmt: skip


def test_a_python_variable_is_renamed_wherever_its_scope_binds_it(repo):
    check(repo, "store.py::cache", "memo", '''
        --- store.py
        «cache|memo» = None
        for «cache|memo» in []:
            print(«cache|memo»)
        def fill():
            global «cache|memo»
            «cache|memo» = {}
            return [«cache|memo» for _ in «cache|memo»], [cache for cache in []]
        def own(value):
            cache = 1
            def inner():
                nonlocal cache
                cache = 2
        def given(cache=«cache|memo»):
            return cache
        def matched(value):
            match value:
                case [cache]:
                    return cache
        --- user.py
        try:
            from store import «cache|memo»
        except ImportError:
            «cache|memo» = None
    ''')  # fmt: skip


def test_a_python_function_is_renamed_where_it_is_wrapped_or_replaced(repo):
    check(repo, "tax.py::total", "amount", '''
        --- tax.py
        def «total|amount»(): ...
        «total|amount» = wrap(«total|amount»)
        --- pay.py
        def pay():
            from tax import «total|amount»
            def stub():
                nonlocal «total|amount»
                «total|amount» = print
            return «total|amount»()
        --- fast.py
        try:
            from speedups import total  # UNSURE
        except ImportError:
            from tax import «total|amount»
    ''')  # fmt: skip


def test_typescript_overloads_go_together_through_export_lists_and_patterns(repo):
    check(repo, "tax.ts::total", "amount", '''
        --- tax.ts
        function «total|amount»(n: number): number;
        function «total|amount»(n: string): string;
        function «total|amount»(n: any) { return n; }
        export { «total|amount» };
        --- index.ts
        import { «total|amount» } from "./tax";
        export { «total|amount», «total|amount» as price };
        --- pay.ts
        import { «total|amount», price } from "./index";
        «total|amount»(price(1));
        --- all.ts
        import * as tax from "./tax";
        const { «total|amount: total» } = tax;
        total(1);
    ''')  # fmt: skip


def test_a_python_reexport_stays_one(repo):
    check(repo, "tax.py::total", "amount", '''
        --- tax.py
        def «total|amount»(): ...
        --- shop.py
        from tax import «total|amount» as «total|amount»
        __all__ = ("«total|amount»",)
        --- pay.py
        from shop import «total|amount»
        «total|amount»()
    ''')  # fmt: skip


def test_a_fixtures_parameter_is_renamed_where_it_is_assigned_too(repo):
    check(repo, "db", "store", '''
        --- conftest.py
        import pytest
        @pytest.fixture
        def «db|store»(): ...  # UNSURE
        --- test_it.py
        def test_it(«db|store»):
            «db|store» = «db|store» + 1
            assert «db|store»
    ''')  # fmt: skip


def test_a_go_variable_that_copies_its_namesake_keeps_its_name(repo):
    check(repo, "a.go::limit", "most", '''
        --- a.go
        package shop
        var «limit|most» = 1
        func f() int {
            if «limit|most» > 0 {
                limit := «limit|most»
                limit++
                return limit
            }
            return «limit|most»
        }
    ''')  # fmt: skip


def test_a_typescript_variable_that_a_pattern_assigns_keeps_the_key(repo):
    check(repo, "a.ts::limit", "most", '''
        --- a.ts
        export let «limit|most» = 1;
        export function load(from: any) { ({ «limit|limit: most» } = from); }
    ''')  # fmt: skip


def test_a_rust_constant_is_renamed_where_it_bounds_a_range_pattern(repo):
    check(repo, "LOW", "LEAST", '''
        --- Cargo.toml
        [package]
        name = "grades"
        --- src/lib.rs
        pub const «LOW|LEAST»: u8 = 1;
        pub fn grade(mark: u8) -> u8 {
            match mark {
                «LOW|LEAST»..=9 => 1,
                0..=crate::«LOW|LEAST» => 2,
                «LOW|LEAST».. => 3,
            }
        }
    ''')  # fmt: skip


def test_a_javascript_var_is_renamed_in_a_loop_that_declares_it_again(repo):
    check(repo, "a.js::last", "latest", '''
        --- a.js
        var «last|latest» = 0;
        for (var «last|latest» of [1, 2]) print(«last|latest»);
        print(«last|latest»);
        for (let last of [1, 2]) print(last);
        function other() {
            for (var last of [1, 2]) print(last);
        }
    ''')  # fmt: skip


def test_the_var_of_a_javascript_loop_belongs_to_its_function(repo):
    check(repo, "a.js::last", "latest", '''
        --- a.js
        var «last|latest» = 0;
        for (var [«last|latest», fresh] of [[1, 2]]) print(«last|latest», fresh);
        function other() {
            for (var last of [1, 2]) {}
            return last;
        }
    ''')  # fmt: skip


def test_a_rust_constant_is_renamed_in_a_pattern_that_is_a_macro_or_a_block(repo):
    check(repo, "LOW", "LEAST", '''
        --- Cargo.toml
        [package]
        name = "grades"
        --- src/lib.rs
        pub const «LOW|LEAST»: u8 = 1;
        macro_rules! same { ($value:pat) => { $value }; }
        pub fn grade(mark: u8) -> u8 {
            match mark {
                same!(«LOW|LEAST») => 1,
                const { «LOW|LEAST» + 1 } => 2,
                _ => 3,
            }
        }
    ''')  # fmt: skip
