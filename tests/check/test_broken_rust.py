"""What a change breaks in Rust. A line's mark lists the edits after which the compiler rejects it."""

import pytest
from check.support import check_change, check_edit

SHOP = """
--- Cargo.toml
[package]
name = "shop"
version = "0.1.0"
edition = "2021"
--- src/lib.rs
pub mod cart;
pub mod pay;
pub mod store;
pub mod util;
--- src/util.rs
pub const LIMIT: u32 = 10;

pub fn round(_n: u32) -> u32 { 0 }

pub fn floor() {}
--- src/cart.rs
#[derive(Clone, Debug, Default)]
pub struct Cart {
    pub owner: String,
    pub size: u32,
}

pub struct Coupon(pub u32);

pub enum State {
    Open,
    Paid(u32),
    Sent { day: u32 },
}

impl Cart {
    pub fn new(_size: u32) -> Self { todo!() }
    pub fn add(&mut self, _price: u32) {}
    pub fn total(&self) -> u32 { 0 }
}
--- src/store.rs
pub trait Store {
    fn save(&self, key: u32);
    fn flush(&self) {}
}
--- src/pay.rs
use crate::cart::{Cart, Coupon, State};
use crate::store::Store;
use crate::util::round; // breaks: rename_function

pub struct Disk;

impl Store for Disk { // breaks: grow_trait
    fn save(&self, _key: u32) {} // breaks: reshape_trait_method
    fn flush(&self) {} // breaks: shrink_trait
}

pub fn pay(cart: &mut Cart, state: State) {
    cart.add(1); // breaks: rename_method, drop_parameter
    Cart::add(cart, 2); // breaks: rename_method, drop_parameter
    assert!(cart.total() > 0); // breaks: delete_method
    let _ = cart.size; // breaks: rename_field
    let _ = Cart::new(crate::util::LIMIT); // breaks: add_parameter, rename_constant
    let _ = Cart { owner: String::new(), size: 1 }; // breaks: rename_field, add_field
    let _ = Cart { owner: String::new(), ..Default::default() };
    let _ = Coupon(1); // breaks: grow_tuple_struct
    let _ = State::Paid(1); // breaks: grow_variant
    let _ = State::Sent { day: 1 }; // breaks: rename_variant_field
    super::util::floor(); // breaks: delete_function
    match state {
        State::Open => {} // breaks: rename_variant
        State::Sent { day: _, .. } => {} // breaks: rename_variant_field
        _ => {}
    }
}
--- tests/shop.rs
use shop::util::floor; // breaks: delete_function
"""
EDITS = {
    "rename_function": ("src/util.rs", "fn round", "fn rounded"),
    "delete_function": ("src/util.rs", "pub fn floor() {}", ""),
    "rename_constant": ("src/util.rs", "LIMIT", "MOST"),
    "rename_method": ("src/cart.rs", "fn add", "fn put"),
    "delete_method": ("src/cart.rs", "pub fn total(&self) -> u32 { 0 }", ""),
    "rename_field": ("src/cart.rs", "pub size", "pub count"),
    "add_field": ("src/cart.rs", "pub size: u32,", "pub size: u32, pub note: String,"),
    "rename_variant": ("src/cart.rs", "Open,", "Fresh,"),
    "rename_variant_field": ("src/cart.rs", "day: u32", "date: u32"),
    "grow_variant": ("src/cart.rs", "Paid(u32)", "Paid(u32, bool)"),
    "grow_tuple_struct": ("src/cart.rs", "Coupon(pub u32)", "Coupon(pub u32, pub bool)"),
    "add_parameter": ("src/cart.rs", "new(_size: u32)", "new(_size: u32, _open: bool)"),
    "drop_parameter": ("src/cart.rs", "&mut self, _price: u32", "&mut self"),
    "grow_trait": ("src/store.rs", "fn flush", "fn close(&self);\n    fn flush"),
    "shrink_trait": ("src/store.rs", "fn flush(&self) {}", ""),
    "reshape_trait_method": ("src/store.rs", "key: u32", "key: u32, sync: bool"),
    "add_provided_method": ("src/store.rs", "fn flush", "fn close(&self) {}\n    fn flush"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_breaks_the_lines_that_the_compiler_rejects(repo, edit):
    check_edit(repo, SHOP, edit, *EDITS[edit])


CRATE = """
--- Cargo.toml
[package]
name = "shop"
[features]
default = ["usual"]
usual = []
extra = []
"""


def test_new_code_that_names_what_does_not_exist(repo):
    before = """
--- src/cart.rs
pub struct Cart { pub size: u32 }
impl Cart { pub fn new() -> Self { todo!() } pub fn total(&self) {} }
pub enum State { Open }
--- src/lib.rs
mod cart;
"""
    after = """
--- src/lib.rs
mod cart;
mod absent; // !! broken
use crate::cart::Basket; // !! broken
use crate::carts::Thing; // !! broken
use other::Anything;
--- src/cart.rs
pub struct Cart { pub size: u32 }
impl Cart { pub fn new() -> Self { todo!() } pub fn total(&self) {} }
pub enum State { Open }
fn pay(given: &Cart) {
    let made = Cart::new();
    made.totl(); // !! broken
    given.sise; // !! broken
    given.total(1); // !! broken
    Cart::open(); // !! broken
    State::Shut; // !! broken
    given.to_string();
}
"""
    messages = check_change(repo, CRATE + before, after)
    assert messages["src/cart.rs", 7] == "`Cart` has no `sise`. The nearest name is `size`."


def test_a_renamed_module_breaks_the_paths_through_it(repo):
    before = """
--- src/lib.rs
mod cart;
mod pay;
--- src/cart.rs
pub fn open() {}
--- src/pay.rs
use crate::cart::open; // !! broken
fn pay() { crate::cart::open(); } // !! broken
"""
    after = "--- src/lib.rs\nmod basket;\nmod pay;\n--- src/basket.rs\npub fn open() {}\n"
    check_change(repo, CRATE + before, after, ["src/cart.rs"])


def test_only_what_the_default_build_compiles_is_judged(repo):
    before = """
--- src/lib.rs
mod cart;
#[cfg(windows)]
mod windows;
#[cfg(feature = "extra")]
fn extra() { cart::open(); }
#[cfg(feature = "usual")]
fn usual() { cart::open(); } // !! broken
#[cfg(test)]
mod tests {
    use super::*;
    fn test() { cart::open(); } // !! broken
}
--- src/cart.rs
pub fn open() {}
--- src/windows.rs
fn other() { crate::cart::open(); } // !! warning
--- tests/ui/rejected.rs
fn main() { shop::cart::open(); } // !! warning
"""
    check_change(repo, CRATE + before, "--- src/cart.rs\npub fn start() {}\n")


USER = """
--- src/lib.rs
mod cart;
fn pay(cart: &cart::Cart) { cart.total(); cart::open(); } // MARK
--- src/cart.rs
pub struct Cart { total: u32 }
impl Cart { pub fn total(&self) {} }
pub fn open() {}
"""
CART = "pub struct Cart { total: u32 }\n"
TOTAL = "impl Cart { pub fn total(&self) {} }\n"
OPEN = "pub fn open() {}\n"


@pytest.mark.parametrize(
    "now",
    [
        CART + TOTAL + "other::define_all!();",
        CART + TOTAL + 'include!("generated.rs");',
        CART + TOTAL + "pub use other::*;",
        CART + OPEN + "getters!(Cart);",
        "#[derive(Getters)]\n" + CART + OPEN,
        "#[other::accessors]\n" + CART + OPEN,
        CART + OPEN + "impl other::Totals for Cart {}",
        CART + OPEN + "impl std::ops::Deref for Cart { type Target = a::B; fn deref(&self) -> &a::B { todo!() } }",
        CART + OPEN + "pub trait Totals { fn total(&self) {} }\nimpl<T: Sized> Totals for T {}",
        CART + TOTAL + "#[other::inject]\npub fn open(injected: u32) {}",
    ],
)
def test_what_a_macro_or_a_trait_may_supply_does_not_fail(repo, now):
    repo.write(CRATE + USER)
    repo.commit()
    findings = repo.write({"src/cart.rs": now}).check().findings
    assert [each.message for each in findings if each.fails] == []


@pytest.mark.parametrize("now", [CART + TOTAL, CART + OPEN])
def test_a_macro_that_was_there_before_does_not_supply_a_lost_name(repo, now):
    macros = "other::define_all!();\n#[derive(Getters)]\n"
    before = USER.replace("MARK", "!! broken").replace(CART, macros + CART)
    check_change(repo, CRATE + before, f"--- src/cart.rs\n{macros}{now}")


def test_a_method_is_lost_through_a_box(repo):
    before = """
--- src/lib.rs
mod cart;
fn pay(cart: Box<cart::Cart>) { cart.total(); } // !! broken
fn leak(cart: Box<cart::Cart>) { cart.as_ref(); }
--- src/cart.rs
"""
    check_change(repo, CRATE + before + CART + TOTAL, f"--- src/cart.rs\n{CART}")


def test_new_code_may_use_macros_and_the_traits_of_a_library(repo):
    after = """
--- src/lib.rs
use other::Tap;
#[macro_export]
macro_rules! shout { () => {} }
mod inner { use crate::shout; }
pub struct Cart { #[cfg(windows)] handle: u32, size: u32 }
pub enum State { Paid(u32, u32) }
fn pay(cart: &Cart, state: State) {
    cart.tap();
    other::dsl!(cart.missing, Cart { odd: 1 });
    assert!(matches!(state, State::Paid(..)));
    let _ = Cart { size: 1 };
}
"""
    check_change(repo, CRATE, after)


def test_an_implementation_of_a_standard_trait_has_what_that_requires(repo):
    after = """
--- src/lib.rs
use std::fmt;
pub struct Cart;
impl fmt::Display for Cart { fn show(&self, out: &mut fmt::Formatter) -> fmt::Result { todo!() } } // !! broken
impl Default for Cart { fn default(size: u32) -> Self { Cart } } // !! broken
impl Clone for Cart { fn clone(&self) -> Self { Cart } }
impl Drop for Cart { other::dropping!(); }
impl other::Display for Cart {}
"""
    check_change(repo, CRATE, after)


def test_a_macro_of_the_file_that_runs_its_arguments_is_looked_into(repo):
    before = """
--- src/lib.rs
mod cart;
macro_rules! case { ($name:ident, $value:expr) => { fn $name() { $value; } } }
macro_rules! off { ($value:expr) => {} }
case!(first, cart::open()); // !! broken
off!(cart::open());
--- src/cart.rs
"""
    check_change(repo, CRATE + before + OPEN, f"--- src/cart.rs\n{CART}")


def test_a_glob_does_not_give_back_what_its_module_only_imports(repo):
    before = """
--- src/parse.rs
use crate::Id; // !! broken
--- src/lib.rs
mod parse;
pub use crate::parse::*;
fn first(id: Id) {} // !! broken
pub struct Id;
"""
    after = before[before.index("--- src/lib.rs") :].replace("pub struct Id;", "pub mod ids { pub struct Id; }")
    check_change(repo, CRATE + before, after)
