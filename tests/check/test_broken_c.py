"""What `check` says that an edit broke in C and C++, where macros and unseen headers leave little certain."""

import pytest
from check.support import broken

SHOP = """
    --- cart.h
    struct cart { int count; };
    int cart_total(struct cart *cart);
    void cart_log(const char *format, ...);
    --- basket.hpp
    class Basket {
     public:
      void add(int item, int count = 1);
      int weight() const;
    };
    --- main.c
    #include "cart.h"
    int run(struct cart *cart) {
        cart->count = 1;
        cart_log("%d", 1, 2);
        return cart_total(cart);
    }
    --- fill.cc
    #include "basket.hpp"
    int fill(Basket &basket) {
        basket.add(1);
        // more
        return basket.weight();
    }
"""


@pytest.fixture
def shop(repo):
    repo.write(SHOP)
    repo.commit()
    return repo


@pytest.mark.parametrize(
    ("path", "old", "new", "line"),
    [
        ("cart.h", "cart_total", "cart_sum", "return cart_total(cart);"),
        ("cart.h", "int count", "int size", "cart->count = 1;"),
        ("cart.h", "*cart)", "*cart, int tax)", "return cart_total(cart);"),
        ("basket.hpp", "weight", "mass", "return basket.weight();"),
        ("basket.hpp", "count = 1", "count", "basket.add(1);"),
        ("fill.cc", "// more", "basket.add(1, 2, 3);", "basket.add(1, 2, 3);"),
    ],
)
def test_a_changed_declaration_breaks_its_uses(shop, path, old, new, line):
    shop.replace(path, old, new)
    assert broken(shop) == {line}


def test_a_deleted_header_breaks_its_includes(shop):
    (shop.root / "cart.h").unlink()
    assert '#include "cart.h"' in broken(shop)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("cart.h", "int cart_total(struct cart *cart);", "#define cart_total(cart) 0"),
        ("cart.h", "int cart_total(struct cart *cart);", "DECLARE_TOTAL(cart)"),
        ("cart.h", "int cart_total(struct cart *cart);", "#include <cartlib.h>"),
        ("cart.h", "cart_total(struct cart *cart)", "cart_total()"),
        ("cart.h", "int count;", "COMMON_FIELDS"),
        ("basket.hpp", "int weight() const;", "GETTER(weight)"),
        ("fill.cc", "// more", "basket.add(BOTH_ARGUMENTS); basket.drop(); undeclared(1);"),
        ("fill.cc", "// more", "\n#ifdef LEGACY\nbasket.add(1, 2, 3);\n#endif\n"),
    ],
)
def test_what_a_macro_or_an_unseen_header_may_supply_is_no_error(shop, path, old, new):
    shop.replace(path, old, new)
    assert broken(shop) == set()


def test_a_header_that_the_build_now_generates_is_not_missing(shop):
    (shop.root / "cart.h").rename(shop.root / "cart.h.in")
    assert broken(shop) == set()
