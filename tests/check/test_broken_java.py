"""What `check` says that an edit broke in Java, and what it must keep quiet about."""

import pytest
from check.support import broken, check_change

SHOP = """
    --- shop/Cart.java
    package shop;
    public class Cart extends Basket implements Priced {
        public static final int LIMIT = 3;
        public int count;
        public Cart(String owner) {}
        public void add(Item item) {}
        public void add(Item item, int count, boolean gift) {}
        public void tag(String first, String... others) {}
        public static Cart empty() { return null; }
        @Override public int price(int tax) { return 0; }
        @Override protected void clear() {}
        @Override public String toString() { return ""; }
    }
    --- shop/Basket.java
    package shop;
    public abstract class Basket {
        protected abstract void clear();
        public int weight() { return 0; }
    }
    --- shop/Priced.java
    package shop;
    public interface Priced {
        int price(int tax);
    }
    --- shop/Item.java
    package shop;
    public record Item(String name) {}
    --- shop/State.java
    package shop;
    public enum State { OPEN, PAID }
    --- shop/Till.java
    package shop;
    class Till {
        State state;
    }
    --- app/Main.java
    package app;
    import shop.Cart;
    import shop.Item;
    import shop.State;
    import static shop.Cart.empty;
    class Main {
        void run(Item item) {
            var cart = new Cart("me");
            cart.add(item);
            cart.tag("a");
            cart.count = 1;
            int most = Cart.LIMIT;
            cart.weight();
            item.name();
            Object paid = State.PAID;
            empty();
            Runnable later = cart::weight;
            // more
        }
    }
"""
CART = "public class Cart extends Basket implements Priced {"
PRICE = "@Override public int price(int tax) { return 0; }"


@pytest.fixture
def shop(repo):
    repo.write(SHOP)
    repo.commit()
    return repo


@pytest.mark.parametrize(
    ("path", "old", "new", "lines"),
    [
        ("Cart", "void tag(", "void label(", {'cart.tag("a");'}),
        ("Cart", "int count;", "int size;", {"cart.count = 1;"}),
        ("Cart", "LIMIT", "MOST", {"int most = Cart.LIMIT;"}),
        ("Cart", "Cart empty", "Cart none", {"empty();"}),
        ("Cart", "add(Item item) ", "add(Item item, int count) ", {"cart.add(item);"}),
        ("Cart", "add(Item item) ", "add(String name) ", {"cart.add(item);"}),
        ("Cart", "add(Item item) ", "add(long price) ", {"cart.add(item);"}),
        ("Cart", "String owner", "int owner", {'var cart = new Cart("me");'}),
        ("Cart", "String first,", "String first, String second,", {'cart.tag("a");'}),
        ("Cart", "String owner", "", {'var cart = new Cart("me");'}),
        ("Cart", "public Cart(String owner) {}", "", {'var cart = new Cart("me");'}),
        ("Basket", "weight", "mass", {"cart.weight();", "Runnable later = cart::weight;"}),
        ("Basket", "protected abstract void clear();", "", {"@Override protected void clear() {}"}),
        ("Basket", "void clear();", "void clear(); abstract void fill();", {CART}),
        ("Priced", "int tax", "int tax, int rebate", {CART, PRICE}),
        ("Priced", "int tax", "String tax", {PRICE}),
        ("Priced", "price", "cost", {CART, PRICE}),
        ("Basket", "public int weight", "Basket(int size) {} public int weight", {"public Cart(String owner) {}"}),
        ("Item", "String name", "String title", {"item.name();"}),
        ("State", "PAID", "SETTLED", {"Object paid = State.PAID;"}),
    ],
)
def test_a_changed_definition_breaks_its_uses(shop, path, old, new, lines):
    shop.replace(f"shop/{path}.java", old, new)
    assert broken(shop) == lines


def test_a_moved_class_breaks_its_imports_and_its_old_neighbours(shop):
    (shop.root / "shop/State.java").unlink()
    shop.write({"shop/model/State.java": "package shop.model;\npublic enum State { OPEN, PAID }\n"})
    assert broken(shop) >= {"import shop.State;", "State state;"}


@pytest.mark.parametrize(
    "line",
    [
        "cart.checkout();",
        "checkout();",
        "cart.add(item, 2);",
        "int size = cart.size;",
        "new Item();",
        "Object lost = State.LOST;",
    ],
)
def test_new_code_that_names_what_does_not_exist_is_broken(shop, line):
    shop.replace("app/Main.java", "// more", line)
    assert broken(shop) == {line}


@pytest.mark.parametrize(
    "line",
    [
        'cart.tag("a", "b", "c"); cart.add(item, 1, true);',
        "cart.wait(1); cart.wait(1, 2); cart.hashCode(); cart.getClass().getName();",
        'State.values(); State.valueOf("OPEN").ordinal(); State.OPEN.getDeclaringClass(); State.OPEN.compareTo(null);',
        'new Item("a").equals(item); item.toString(); Object type = Cart.class;',
        "shop.Priced free = tax -> 0; new shop.Priced() { public int price(int tax) { return 0; } };",
        'new Cart("me") { int extra() { return 0; } }.extra();',
        'new Cart("me") { class Part extends Cart { Part() { super(""); Runnable all = Part.super::weight; } } };',
        "Cart[] carts = {cart}; int length = carts.length; carts.clone();",
        '"text".isBlank(); new java.util.ArrayList<Cart>(3).trimToSize();',
    ],
)
def test_what_the_language_supplies_is_not_missing(shop, line):
    shop.replace("app/Main.java", "// more", line)
    assert broken(shop) == set()


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("Priced", "int tax);", "int tax); default void show() {} static void all() {} boolean equals(Object other);"),
        ("Priced", "int tax);", "int tax); int weight();"),
        ("Cart", "String owner", "CharSequence owner"),
        ("Cart", "String owner", "java.io.Serializable owner"),
        ("Cart", "add(Item item) ", "add(Record item) "),
        ("Basket", "public int weight() { return 0; }", "public int weight(int... units) { return 0; }"),
        ("Basket", "Basket {\n    protected abstract void clear();", "Basket extends org.library.Base {"),
    ],
)
def test_a_change_that_still_compiles_breaks_nothing(shop, path, old, new):
    shop.replace(f"shop/{path}.java", old, new)
    assert broken(shop) == set()


@pytest.mark.parametrize(
    "written",
    [
        "import lombok.*; @Data @AllArgsConstructor public class User { String name; }",
        "public class User { @lombok.Getter @lombok.Setter String name; public User(String name) {} }",
        "public class User extends org.library.Bean { public User(String name) {} }",
        "public class User extends UserBase { public User(String name) {} }",
    ],
)
def test_members_may_come_from_an_annotation_processor_or_an_unseen_base(repo, written):
    repo.write("""
        --- User.java
        public class User { public User(String name) {} void setName(String name) {} }
        --- Main.java
        class Main { void run() { new User("a").setName("b"); } }
    """)
    repo.commit()
    repo.write({"User.java": written})
    assert broken(repo) == set()


def test_a_class_that_the_build_generates_is_not_missing(shop):
    generated = "import shop.R; import shop.BuildConfig; import shop.CartMapperImpl; import shop.proto.Order;"
    shop.replace("app/Main.java", "import shop.Item;", f"import shop.Item; {generated}")
    shop.replace("shop/Till.java", "State state;", "AutoValue_Till made; QCart query; Cart_ model; OrderProto order;")
    assert broken(shop) == set()


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("shop/State.kt", "package shop\nenum class State { OPEN, PAID }\n"),
        ("shop/State.scala", "package shop\nenum State { case OPEN, PAID }\n"),
        ("shop/State.groovy", "package shop\nenum State { OPEN, PAID }\n"),
        ("shop.proto", 'option java_package = "shop";\nenum State { OPEN = 0; PAID = 1; }\n'),
    ],
)
def test_a_class_may_move_to_another_language(shop, path, text):
    (shop.root / "shop/State.java").unlink()
    shop.write({path: text})
    assert broken(shop) == set()


@pytest.mark.parametrize(
    ("files", "lines"),
    [
        ({}, {"import shop.Coupon;"}),
        ({"pom.xml": "<dependency><groupId>junit</groupId></dependency>"}, {"import shop.Coupon;"}),
        ({"pom.xml": "<dependency><groupId>shop</groupId></dependency>"}, set()),
        ({"build.gradle": 'plugins { id "org.openapi.generator" }'}, set()),
        ({"shop.proto": "message Coupon {}"}, set()),
        ({".gitignore": "Coupon.java", "shop/Coupon.java": "package shop; public class Coupon {}"}, set()),
    ],
)
def test_a_new_import_is_missing_only_where_the_build_can_add_no_class(shop, files, lines):
    shop.write(files)
    shop.commit()
    shop.replace("app/Main.java", "import shop.Item;", "import shop.Item;\nimport shop.Coupon;")
    assert broken(shop) == lines


def test_a_class_may_give_way_to_a_librarys(shop):
    (shop.root / "shop/State.java").unlink()
    shop.replace("app/Main.java", "import shop.State;", "import org.library.State;")
    shop.replace("shop/Till.java", "class Till", "import org.library.*; class Till")
    assert broken(shop) == set()


def test_a_class_with_no_package_belongs_to_its_own_program(repo):
    before = """
--- sketches/All.java
class Stack {} class System {}
--- game/src/main/java/Queue.java
class Queue { void join() {} }
--- game/src/test/java/QueueTest.java
import java.util.*;
class QueueTest { void run(Queue line) { line.join(); } } // !! broken
--- quiz/src/Score.java
class Score {}
--- quiz/test/ScoreTest.java
class ScoreTest { Score score; } // !! broken
"""
    after = """
--- tool/Main.java
import java.util.*;
class Main { void run(Stack<String> names) { System.out.println(names.pop()); } }
--- game/src/main/java/Queue.java
class Queue {}
"""
    check_change(repo, before, after, ["quiz/src/Score.java"])


def test_a_class_must_have_what_its_interfaces_require(repo):
    before = """
--- Plugin.java
class Parser { static class Builder {} }
class Printer { static class Builder {} }
interface Parses { void extend(Parser.Builder builder); }
interface Prints { void extend(Printer.Builder builder); }
class Plugin implements Parses, Prints { // !! broken
    public void extend(Parser.Builder builder) {}
    public void extend(Printer.Builder builder) {} // goes
}
--- Base.java
abstract class Base implements Parses, Runnable, java.util.function.Supplier<String> {
    public void extend(Parser.Builder builder) {} // goes
    public void run() {} // goes
    public String get() { return ""; }
}
--- Heirs.java
class Heir extends Base { public void run() {} } // !! broken
class Idle extends Base { public void extend(Parser.Builder builder) {} } // !! broken
"""
    after = "\n".join(line for line in before.split("\n") if "// goes" not in line)
    fine = """
--- Fine.java
import java.util.*;
interface Tags { void tag(String[] names); }
class Tagger implements Tags { @Override public void tag(String... names) {} }
enum Size implements Comparable<Size> { SMALL }
record Fixed(String get) implements java.util.function.Supplier<String> {}
class Pipe extends java.io.InputStream implements java.io.Closeable { public int read() { return 0; } }
class Worker extends Thread implements Runnable {}
class Names extends ArrayList<String> implements Iterable<String> {}
interface Idles extends Runnable { default void run() {} }
class Idler implements Idles {}
class Made { Object all = new Thread() {}; }
"""
    check_change(repo, before, after + fine)


def test_an_overload_of_what_every_object_has_is_missed(repo):
    before = """
--- Till.java
@interface Tag {}
class Till {
    void show(Price price, Tag tag) {
        price.toString(2); // !! broken
        price.toString(2, 3);
        price.toString();
    }
}
--- Price.java
class Price {
    String toString(int digits) { return ""; }
    String toString(int digits, int width) { return ""; }
}
"""
    after = before.replace('String toString(int digits) { return ""; }', "")
    check_change(repo, before, after.replace("price.toString();", "price.toString(); tag.annotationType();"))


def test_a_standard_class_does_not_pass_for_a_string(repo):
    before = """
--- Main.java
class Main { void run(java.io.Reader input) { Json.read(input); } } // !! broken
--- Json.java
class Json implements java.io.Serializable { static void read(String text) {} static void read(java.io.Reader in) {} }
"""
    check_change(repo, before, before.replace("static void read(java.io.Reader in) {}", ""))


def test_a_base_from_outside_may_have_the_overload_that_is_gone(repo):
    before = """
--- Page.java
class Page extends org.library.Base {
    void add(String text) {}
    void add(int number) {}
    void fill(Page other) { add("a"); this.add("b"); other.add("c"); }
    class Part { void fill() { add("d"); } }
}
class Cover extends Page { void open() { add("e"); super.add("f"); } }
"""
    check_change(repo, before, before.replace("void add(String text) {}", ""))
