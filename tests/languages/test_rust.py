CARGO = '[package]\nname = "shop"\n'


def test_the_module_tree_use_trees_and_globs(repo):
    repo.write({"Cargo.toml": CARGO})
    repo.check("""
        --- src/lib.rs
        pub mod cart;
        mod parse;
        #[path = "odd/name.rs"] mod tax;
        pub use parse::parse;
        mod inline { pub mod deep; pub fn near() {} }
        fn root() {}
        --- src/parse.rs
        pub fn parse() {}
        --- src/odd/name.rs
        pub fn round() { super::root() }           // -> src/lib.rs::root
        --- src/inline/deep.rs
        pub fn dig() {}
        --- src/cart/mod.rs
        mod line;
        pub use self::line::*;
        pub enum Kind { Small(u8), Large }
        --- src/cart/line.rs
        use super::Kind::*;
        use crate::{inline::{self, deep::dig as burrow}, tax};
        pub fn total(tax: u8) {
            tax::round();                          // -> src/odd/name.rs::round
            crate::parse();                        // -> src/parse.rs::parse
            burrow();                              // -> src/inline/deep.rs::dig
            inline::near();                        // -> src/lib.rs::inline.near
            super::super::root();                  // -> src/lib.rs::root
            Small(1);                              // -> src/cart/mod.rs::Kind.Small
            later();                               // -> total.later
            fn later() {}
            let total = || ();
            total();                               // -> none
        }
        mod tests {
            use super::*;
            fn check() { total(1) }                // -> total
        }
        --- tests/it.rs
        fn it() { shop::cart::total(1) }           // -> src/cart/line.rs::total
    """)
    assert {target for source, target in repo.edges("imports") if source == "src/cart/line.rs"} == {
        "src/cart/mod.rs",
        "src/lib.rs",
        "src/inline/deep.rs",
        "src/odd/name.rs",
    }


def test_crates_of_a_workspace_are_found_by_what_each_manifest_calls_them(repo):
    repo.check("""
        --- Cargo.toml
        [workspace]
        [workspace.dependencies]
        atlas-geo = { path = "geometry" }
        --- geometry/Cargo.toml
        [package]
        name = "atlas-geo"
        [lib]
        path = "root.rs"
        --- geometry/root.rs
        pub fn snap() {}
        pub mod cmp { pub fn max() {} }
        --- log/Cargo.toml
        [package]
        name = "log"
        --- log/src/lib.rs
        pub fn info() {}
        --- plotter/Cargo.toml
        [package]
        name = "plotter"
        [dependencies]
        atlas-geo.workspace = true
        log = "0.4"
        diary = { package = "log", path = "../log" }
        --- plotter/src/main.rs
        use std::cmp;
        fn main() {
            atlas_geo::snap();                     // -> geometry/root.rs::snap
            cmp::max(1, 2);                        // -> none
            log::info();                           // -> none
            diary::info();                         // -> log/src/lib.rs::info
        }
    """)


def test_impl_blocks_traits_and_self(repo):
    repo.write({"Cargo.toml": CARGO})
    repo.check("""
        --- src/lib.rs
        mod more;
        mod unaware;
        pub struct Hive { size: Frame }
        pub struct Frame;
        impl Frame { fn lift(&self) {} }
        pub trait Keep { type Part; fn part(&self) -> Self::Part; fn name(&self) {} fn again(self) -> Self { self } }
        pub trait Loud { fn shout(&self) {} fn trim_all(&self); }
        impl Loud for str { fn trim_all(&self) {} }
        fn generic<K: Keep<Part = Frame>>(keeper: K, boxed: Box<dyn Keep>, hive: &Hive, text: String) {
            keeper.part().lift();                  // -> Keep.part, Frame.lift
            boxed.name();                          // -> Keep.name
            hive.name();                           // -> src/more.rs::Hive.name
            hive.part().lift();                    // -> src/more.rs::Hive.part, Frame.lift
            Hive::new().again().size();            // -> src/more.rs::Hive.new, Keep.again, src/more.rs::Hive.size
            hive.size.lift();                      // -> Frame.lift
            <Hive as Keep>::name(hive);            // -> src/more.rs::Hive.name#2
            text.trim_all();                       // -> str.trim_all
            "a".shout();                           // -> Loud.shout
        }
        --- src/more.rs
        use crate::{Frame, Hive as Colony, Keep};
        impl Colony {
            pub fn new() -> Self { Self::make() }  // -> Hive.make
            fn make() -> Self { todo!() }
            pub fn size(&self) {}
            pub fn name(&self) {}
        }
        impl Keep for Colony {
            type Part = Frame;
            fn part(&self) -> Self::Part { Frame }
            fn name(&self) { self.name() }         // -> Hive.name
        }
        --- src/unaware.rs
        fn other(text: &str) { text.shout() }      // -> none
    """)
    assert ("src/more.rs::Hive.name#2", "src/lib.rs::Keep.name") in repo.edges("overrides")


def test_types_pass_through_wrappers_containers_patterns_and_closures(repo):
    repo.check("""
        --- lib.rs
        use std::{cell::RefCell, collections::HashMap, ops::Deref, rc::Rc, sync::{Arc, Mutex}};
        #[derive(Clone, Default)] struct Bee;
        impl Bee { fn fly(&self) {} fn hatch() -> Result<Bee, ()> { todo!() } async fn wake() -> Bee { Bee } }
        struct Cell(Bee);
        impl Deref for Cell { type Target = Bee; fn deref(&self) -> &Bee { &self.0 } }
        enum Slot { One(Bee), Named { bee: Bee } }
        type Many<T> = Vec<T>;
        async fn all(a: Rc<RefCell<Bee>>, b: Arc<Mutex<Cell>>, many: Many<Bee>, map: HashMap<u8, Bee>, slot: Slot) {
            a.borrow_mut().clone().fly();          // -> Bee.fly
            b.lock().unwrap().fly();               // -> Bee.fly
            Bee::hatch()?.fly();                   // -> Bee.hatch, Bee.fly
            Bee::wake().await.fly();               // -> Bee.wake, Bee.fly
            Bee::default().fly();                  // -> Bee.fly
            many[1..][0].fly();                    // -> Bee.fly
            for (_, bee) in &map { bee.fly() }     // -> Bee.fly
            many.iter().enumerate().for_each(|(_, bee)| bee.fly()); // -> Bee.fly
            map.values().map(|_| Bee::hatch()).collect::<Result<Vec<_>, _>>()?[0].fly(); // -> Bee.hatch, Bee.fly
            if let Some(bee) = many.first() { bee.fly() } // -> Bee.fly
            match slot { Slot::One(bee) | Slot::Named { bee } => bee.fly() } // -> Bee.fly
            let mut later = Vec::new();
            later.push(Cell(Bee));                 // -> Cell
            later.pop().unwrap().0.fly();          // -> Bee.fly
            unknown().fly();                       // -> none
        }
    """)


def test_a_conversion_leads_to_the_impl_for_its_types(repo):
    repo.check("""
        --- lib.rs
        struct A; struct B; struct Both;
        impl From<A> for Both { fn from(a: A) -> Self { Both } }
        impl From<B> for Both { fn from(b: B) -> Self { Both } }
        impl From<A> for u32 { fn from(a: A) -> u32 { 1 } }
        impl std::fmt::Display for A { fn fmt(&self, f: &mut Formatter) -> Result { todo!() } }
        impl std::str::FromStr for B { fn from_str(text: &str) -> Result<B, ()> { todo!() } }
        fn take(both: Both) {}
        fn convert(a: A, b: B, small: u8) {
            Both::from(b);                         // -> Both.from#2
            take(a.into());                        // -> take, Both.from
            Both::from(unknown());                 // -> none
            u32::from(a);                          // -> u32.from
            u32::from(small);                      // -> none
            a.to_string();                         // -> A.fmt
            let b: B = "".parse().unwrap();        // -> B.from_str
        }
    """)


def test_code_inside_macros(repo):
    repo.check("""
        --- lib.rs
        macro_rules! tri { ($e:expr) => { match $e { Ok(value) => value, Err(e) => return hidden(e) } } }
        gated! { pub struct Bee; }
        template! { pub trait Flier { @section fn land(&self); } }
        impl Bee { fn fly(&self) -> Result<Bee, ()> { todo!() } }
        enum Kind { Small(u8) }
        fn hidden() {}
        fn use_them(bee: Bee, flier: impl Flier) {
            flier.land();                          // -> Flier.land
            assert_eq!(bee.fly(), 1, "{}", format!("{}", hidden())); // -> Bee.fly, hidden
            vec![bee; 2][0].fly();                 // -> Bee.fly
            let next = tri!(bee.fly());
            next.fly();                            // -> Bee.fly
            matches!(1, Kind::Small(_));           // -> none
            quote! { hidden() };                   // -> none
        }
    """)
    assert [site.line for site in repo.workspace.show("hidden").possible_callers] == [1]
    assert ("lib.rs::use_them", "lib.rs::tri") in repo.edges("references")


def test_of_two_items_under_cfg_that_of_the_default_build_is_meant(repo):
    repo.write({"Cargo.toml": CARGO + '[features]\ndefault = ["full"]\nfull = ["colour"]\n'})
    repo.check("""
        --- src/lib.rs
        #[cfg(not(feature = "colour"))] fn paint() {}
        #[cfg(feature = "colour")] fn paint() {}
        #[cfg(any(windows, target_os = "macos"))] fn open() {}
        #[cfg(unix)] fn open() {}
        #[cfg(wide)] fn size() {}
        #[cfg(narrow)] fn size() {}
        #[cfg(windows)] fn only() {}
        cfg_if! { if #[cfg(windows)] { fn home() {} } else { fn home() {} } }
        fn run() {
            home();                                // -> home#2
            paint();                               // -> paint#2
            open();                                // -> open#2
            size();                                // -> none
            only();                                // -> only
        }
    """)
    repo.replace("Cargo.toml", 'default = ["full"]', "")
    assert ("src/lib.rs::run", "src/lib.rs::paint") in repo.edges("calls")


def test_a_definition_starts_at_its_attributes_and_has_the_doc_above_them(repo):
    repo.write("""
        --- main.rs
        /// A bee.
        /// It flies.
        #[derive(Clone)]
        pub(crate) struct Bee<T> { wings: T }
        impl<T> Bee<T> {
            pub fn fly(&self,
                       far: bool) -> u8 { 1 }
        }
    """)
    assert [(n.id, n.kind, n.line, n.start_line, n.signature, n.doc, n.visibility) for n in repo.nodes().values()][
        1:
    ] == [
        ("main.rs::Bee", "class", 4, 3, "pub(crate) struct Bee<T>", "A bee.\nIt flies.", "package"),
        ("main.rs::Bee.wings", "field", 4, 4, "wings: T", "", "private"),
        ("main.rs::Bee.fly", "method", 6, 6, "pub fn fly(&self, far: bool) -> u8", "", "public"),
    ]
    assert ("main.rs::Bee", "main.rs::Bee.fly") in repo.edges("contains")


def test_tests_are_found_in_any_file_with_the_command_for_each(repo):
    workspace = repo.write(
        {
            "shop/Cargo.toml": CARGO,
            "shop/src/lib.rs": "pub mod cart;",
            "shop/src/cart.rs": "pub fn add() {}\n#[cfg(test)] mod tests { #[test] fn adds() { super::add() } }",
            "shop/tests/whole.rs": "#[tokio::test] async fn works() { shop::cart::add() }",
        }
    )
    assert {test.command for test in workspace.impact(["add"]).tests} == {
        "cargo test --manifest-path ./shop/Cargo.toml --lib -- cart::tests::adds",
        "cargo test --manifest-path ./shop/Cargo.toml --test=whole -- works",
    }


def test_impls_for_a_type_and_for_references_to_it_are_told_apart(repo):
    repo.check("""
        --- main.rs
        struct Bag;
        struct Tag;
        impl IntoIterator for Bag { fn into_iter(self) {} }
        impl<'a> IntoIterator for &'a Bag { fn into_iter(self) {} }
        impl<'a> IntoIterator for &'a mut Bag { fn into_iter(self) {} }
        impl From<Bag> for Tag { fn from(_: Bag) -> Tag { Tag } }
        impl From<&Bag> for Tag { fn from(_: &Bag) -> Tag { Tag } }
        impl Bag {
            fn all(&self) { self.into_iter(); }    // -> Bag.into_iter#2
        }
        fn run(owned: Bag, lent: &Bag, bags: &[Bag]) {
            owned.into_iter();                     // -> Bag.into_iter
            lent.into_iter();                      // -> Bag.into_iter#2
            (&mut owned).into_iter();              // -> Bag.into_iter#3
            Tag::from(&owned);                     // -> Tag.from#2
            let tag: Tag = owned.into();           // -> Tag.from
            for owned in bags {
                owned.into_iter();                 // -> none
            }
        }
    """)


def test_an_impl_comes_before_a_deref_and_an_operator_gives_its_output(repo):
    repo.check("""
        --- main.rs
        use std::ops::{Deref, Mul, Neg};
        struct Bytes;
        impl Deref for Bytes { type Target = [u8]; }
        trait Input { fn len(&self); fn end(&self); }
        impl Input for Bytes {
            fn end(&self) { self.len() }           // -> Bytes.len
            fn len(&self) {}
        }
        struct Rate;
        struct Tax;
        impl Rate { fn abs(&self) {} }
        impl Tax { fn abs(&self) {} }
        impl Mul<Bytes> for Rate { type Output = Tax; fn mul(self, _: Bytes) -> Self::Output { Tax } }
        impl Mul<Rate> for f64 { type Output = Rate; fn mul(self, rate: Rate) -> Rate { rate } }
        impl Neg for Rate { type Output = Tax; fn neg(self) -> Tax { Tax } }
        const SCALE: f64 = 2.0;
        fn run(rate: Rate, bytes: Bytes) {
            (rate * bytes).abs();                  // -> Tax.abs
            (-rate).abs();                         // -> Tax.abs
            (SCALE * 2.0).abs();                   // -> none
        }
    """)


def test_a_boxed_closure_is_called_and_a_nameless_export_brings_its_trait(repo):
    repo.write({"Cargo.toml": CARGO})
    repo.check("""
        --- src/lib.rs
        mod cart;
        pub mod prelude { pub use crate::cash::Priced as _; }
        pub mod cash {
            pub struct Cash;
            impl Cash { pub fn pay(&self) {} }
            pub trait Priced { fn price(&self); }
            impl<T> Priced for Vec<T> { fn price(&self) {} }
        }
        --- src/cart.rs
        use crate::{cash::Cash, prelude::*};
        struct Till { open: Box<dyn Fn() -> Cash> }
        fn run(till: Till, make: Box<dyn Fn() -> Cash>, all: Vec<Cash>) {
            (till.open)().pay();                   // -> src/lib.rs::cash.Cash.pay
            make().pay();                          // -> src/lib.rs::cash.Cash.pay
            all.price();                           // -> src/lib.rs::cash.Vec.price
        }
    """)


def test_a_method_that_hands_itself_on_by_a_path_does_not_call_itself(repo):
    repo.write({"Cargo.toml": CARGO})
    repo.check("""
        --- src/lib.rs
        use std::fmt;
        pub trait Ours { fn write_str(&mut self, s: &str); }
        pub trait Pen { fn write_str(&mut self, s: &str); }
        impl Ours for dyn fmt::Write {
            fn write_str(&mut self, s: &str) { fmt::Write::write_str(self, s); }    // -> none
        }
        impl Ours for other::Client {
            fn write_str(&mut self, s: &str) { other::Client::write_str(self, s); } // -> none
        }
        impl Ours for String {
            fn write_str(&mut self, s: &str) { String::write_str(self, s); }        // -> none
        }
        impl Ours for dyn Pen {
            fn write_str(&mut self, s: &str) { Pen::write_str(self, s); }           // -> Pen.write_str
        }
        fn write(out: &mut dyn fmt::Write) { fmt::Write::write_str(out, ""); }      // -> none
    """)
