"""What `check` says that an edit broke in C#, and what it must keep quiet about."""

import pytest
from check.support import broken, check_change

SHOP = """
    --- Shop/Cart.cs
    namespace Shop;
    public class Cart : Basket, IPriced
    {
        public int Count { get; set; }
        public Cart(string owner) {}
        public void Add(Item item, int count = 1) {}
        public void Tag(string first, params string[] others) {}
        public int Price(int tax) => 0;
        protected override void Clear() {}
        public override string ToString() => "";
    }
    --- Shop/Basket.cs
    namespace Shop;
    public abstract class Basket
    {
        protected abstract void Clear();
        public int Weight() => 0;
    }
    --- Shop/Types.cs
    namespace Shop;
    public interface IPriced { int Price(int tax); }
    public record Item(string Name);
    public enum State { Open, Paid }
    public static class Fee { public static int Of(int price, int rate) => 0; }
    --- Shop/Tax.cs
    namespace Shop.Taxes;
    public static class Tax { public static int Of(int price) => 0; }
    --- App/Main.cs
    using Shop;
    using Shop.Taxes;
    class Main
    {
        void Run(Item item)
        {
            var cart = new Cart("me");
            cart.Add(item, count: 2);
            cart.Tag("a");
            cart.Count = 1;
            cart.Weight();
            var name = item.Name;
            var paid = State.Paid;
            Tax.Of(1);
            // more
        }
    }
"""
CART = "public class Cart : Basket, IPriced"


@pytest.fixture
def shop(repo):
    repo.write(SHOP)
    repo.commit()
    return repo


@pytest.mark.parametrize(
    ("path", "old", "new", "lines"),
    [
        ("Cart", "void Tag(", "void Label(", {'cart.Tag("a");'}),
        ("Cart", "int Count", "int Size", {"cart.Count = 1;"}),
        ("Cart", "int count = 1", "int amount = 1", {"cart.Add(item, count: 2);"}),
        ("Cart", "string first,", "string first, string second,", {'cart.Tag("a");'}),
        ("Cart", "string owner", "", {'var cart = new Cart("me");'}),
        ("Basket", "Weight", "Mass", {"cart.Weight();"}),
        ("Basket", "protected abstract void Clear();", "", {"protected override void Clear() {}"}),
        ("Basket", "void Clear();", "void Clear(); public abstract int Depth { get; }", {CART}),
        ("Types", "int tax", "int tax, int rebate", {CART}),
        ("Types", "string Name", "string Title", {"var name = item.Name;"}),
        ("Types", "Paid", "Settled", {"var paid = State.Paid;"}),
        ("Types", "enum State", "enum Status", {"var paid = State.Paid;"}),
        ("Tax", "Shop.Taxes", "Shop.Duties", {"using Shop.Taxes;", "Tax.Of(1);"}),
    ],
)
def test_a_changed_definition_breaks_its_uses(shop, path, old, new, lines):
    shop.replace(f"Shop/{path}.cs", old, new)
    assert broken(shop) == lines


@pytest.mark.parametrize("line", ["Tax.For(1);", "Tax.Of(1, 2);", "var size = cart.Size;", "var lost = State.Lost;"])
def test_new_code_that_names_what_does_not_exist_is_broken(shop, line):
    shop.replace("App/Main.cs", "// more", line)
    assert broken(shop) == {line}


@pytest.mark.parametrize(
    "line",
    [
        'cart.Tag("a", "b", "c"); cart.Add(item);',
        '_ = new Cart(owner: "a"); Fee.Of(price: 1, 2); cart.Tag(first: "a", others: null);',
        "cart.Should().NotBeNull(); cart.Weight(Units.Grams);",
        "item.Deconstruct(out var only); var copy = item with { Name = name }; State.Open.HasFlag(paid);",
        "dynamic any = cart; any.Checkout(); var size = any.Size;",
        "\n#if LEGACY\nTax.For(1);\n#endif\n",
    ],
)
def test_what_the_language_or_a_library_may_supply_is_not_missing(shop, line):
    shop.replace("App/Main.cs", "// more", line)
    assert broken(shop) == set()


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("Types", "int tax);", "int tax); void Show() {} int Weight();"),
        ("Cart", "public int Price(int tax)", "int IPriced.Price(int tax)"),
        ("Basket", "Basket\n{\n    protected abstract void Clear();", "Basket : Library.Base\n{"),
        ("Tax", "class Tax { public static int Of(int price) => 0; }", "partial class Tax {}"),
        (
            "Basket",
            "public int Weight() => 0;\n}",
            "}\npublic static class More { public static int Weight(this Basket basket) => 0; }",
        ),
    ],
)
def test_a_change_that_may_still_compile_breaks_nothing(shop, path, old, new):
    shop.replace(f"Shop/{path}.cs", old, new)
    assert broken(shop) == set()


def test_a_class_may_move_to_a_razor_component(shop):
    shop.write({"Shop/Tax.cs": "namespace Shop.Taxes;\n", "Shop/Taxes/Tax.razor": "@code { }\n"})
    assert broken(shop) == set()


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("Shout", "Yell", {'"a".Shout();'}),
        ("string text", "string text, int times", {'"a".Shout();'}),
        ("string text", "string text, int times = 1", set()),
        ("public static void Shout(this string text) {}", "", set()),  # A library may have it by now.
    ],
)
def test_a_changed_extension_method_breaks_its_calls(shop, old, new, lines):
    shop.write({"Shop/Text.cs": "namespace Shop;\nstatic class Text { public static void Shout(this string text) {} }"})
    shop.replace("App/Main.cs", "// more", '"a".Shout();')
    shop.commit()
    shop.replace("Shop/Text.cs", old, new)
    assert broken(shop) == lines


def test_a_class_of_another_program_is_not_the_one_that_is_meant(repo):
    before = r"""
--- core/Core.csproj
<Project />
--- core/Timer.cs
public class Timer { public void Start() {} }
--- web/Web.csproj
<Project><ItemGroup><ProjectReference Include="..\core\Core.csproj" /></ItemGroup></Project>
--- app/App.csproj
<Project><ItemGroup><ProjectReference Include="../web/Web.csproj" /></ItemGroup></Project>
--- app/App.cs
class App { void Run(Timer timer) { timer.Start(); } } // !! broken
--- tool/Tool.csproj
<Project />
--- tool/Tool.cs
using System.Timers;
class Tool { void Run(Timer timer) { timer.Start(); } } // !! warning
--- sketch/Console.cs
class Console {}
"""
    after = """
--- core/Timer.cs
public class Timer { public void Begin() {} }
--- script/Script.cs
using System;
class Script { void Run() { Console.WriteLine(); } }
"""
    check_change(repo, before, after)
