// A sketch of the standard library: enough to follow our own types through it. A method that is not listed is external,
// and its result unknown. One that is listed is also not mistaken for a method of what its receiver wraps, or of a trait
// of ours. Names that start with `_` stand for the language's own types, or for many of the library's.

use Option::{None, Some};
use Result::{Err, Ok};

trait Clone { fn clone(&self) -> Self; fn to_owned(&self) -> Self; }
trait Copy: Clone {}
trait Default { fn default() -> Self; }
trait AsRef<T> { fn as_ref(&self) -> T; }
trait AsMut<T> { fn as_mut(&self) -> T; }
trait Borrow<T> { fn borrow(&self) -> T; }
trait BorrowMut<T>: Borrow<T> { fn borrow_mut(&self) -> T; }
trait Into<T> { fn into(self) -> T; }
trait Deref { type Target; const __deref__: Self::Target; fn deref(&self) -> Self::Target; fn deref_mut(&self) -> Self::Target; }
trait Future { type Output; const __awaited__: Self::Output; }
fn take<T>(from: T) -> T {}
fn replace<T>(place: T, with: T) -> T {}
fn min<T>(one: T, other: T) -> T {}
fn max<T>(one: T, other: T) -> T {}
fn spawn<T>(work: fn() -> T) -> JoinHandle<T> {}
fn channel<T>() -> (_Sender, Receiver<T>) {}
fn sync_channel<T>(bound: usize) -> (_Sender, Receiver<T>) {}
fn once<T>(value: T) -> _Items<T> {}
fn repeat<T>(value: T) -> _Items<T> {}
struct _Tuple<T>;
impl<T> Clone for _Tuple<T> {}

enum Option<T> { None, Some(T) }
impl<T> Clone for Option<T> {}
impl<T> Option<T> {
    fn unwrap(self) -> T {} fn expect(self, why: str) -> T {} fn unwrap_or(self, other: T) -> T {}
    fn unwrap_or_default(self) -> T {} fn unwrap_or_else(self, make: fn() -> T) -> T {} fn unwrap_unchecked(self) -> T {}
    fn as_ref(self) -> Self {} fn as_mut(self) -> Self {} fn as_deref(self) -> Self {} fn as_deref_mut(self) -> Self {}
    fn take(self) -> Self {} fn replace(self, value: T) -> Self {} fn cloned(self) -> Self {} fn copied(self) -> Self {}
    fn or(self, other: Self) -> Self {} fn or_else(self, make: fn() -> Self) -> Self {} fn filter(self, test: fn(T)) -> Self {}
    fn insert(self, value: T) -> T {} fn get_or_insert(self, value: T) -> T {} fn get_or_insert_with(self, make: fn() -> T) -> T {}
    fn map<U>(self, change: fn(T) -> U) -> Option<U> {} fn and_then<U>(self, next: fn(T) -> Option<U>) -> Option<U> {}
    fn map_or<U>(self, other: U, change: fn(T) -> U) -> U {} fn map_or_else<U>(self, make: fn() -> U, change: fn(T) -> U) -> U {}
    fn ok_or<E>(self, error: E) -> Result<T, E> {} fn ok_or_else<E>(self, make: fn() -> E) -> Result<T, E> {}
    fn context(self, why: str) -> Result<T> {} fn with_context(self, why: fn()) -> Result<T> {}
    fn is_some(self) {} fn is_none(self) {} fn is_some_and(self, test: fn(T)) {} fn is_none_or(self, test: fn(T)) {}
    fn inspect(self, look: fn(T)) -> Self {} fn flatten(self) -> T {} fn zip<U>(self, other: Option<U>) -> Option<(T, U)> {}
    fn iter(self) -> _Items<T> {} fn iter_mut(self) -> _Items<T> {} fn into_iter(self) -> _Items<T> {}
}
impl<T> IntoIterator for Option<T> { type Item = T; }

enum Result<T, E> { Ok(T), Err(E) }
impl<T, E> Clone for Result<T, E> {}
impl<T, E> Result<T, E> {
    fn unwrap(self) -> T {} fn expect(self, why: str) -> T {} fn unwrap_or(self, other: T) -> T {}
    fn unwrap_or_default(self) -> T {} fn unwrap_or_else(self, make: fn(E) -> T) -> T {}
    fn unwrap_err(self) -> E {} fn expect_err(self, why: str) -> E {} fn ok(self) -> Option<T> {} fn err(self) -> Option<E> {}
    fn as_ref(self) -> Self {} fn as_mut(self) -> Self {} fn is_ok(self) {} fn is_err(self) {} fn is_ok_and(self, test: fn(T)) {}
    fn map<U>(self, change: fn(T) -> U) -> Result<U, E> {} fn map_err<F>(self, change: fn(E) -> F) -> Result<T, F> {}
    fn and_then<U>(self, next: fn(T) -> Result<U, E>) -> Result<U, E> {} fn or_else(self, other: fn(E) -> Self) -> Self {}
    fn map_or<U>(self, other: U, change: fn(T) -> U) -> U {} fn inspect_err(self, look: fn(E)) -> Self {}
    fn context(self, why: str) -> Result<T> {} fn with_context(self, why: fn()) -> Result<T> {}
}
impl<T, E> IntoIterator for Result<T, E> { type Item = T; fn into_iter(self) -> _Items<T> {} }

// Wrappers

struct Box<T>;
impl<T> Deref for Box<T> { type Target = T; }
impl<T> Box<T> {
    fn new(value: T) -> Box<T> {} fn pin(value: T) -> Pin<T> {} fn leak(boxed: Box<T>) -> T {}
    fn clone(self) -> Self {} fn as_ref(self) -> T {} fn as_mut(self) -> T {} fn fmt(self, into: T) {} fn description(self) {} fn source(self) {}
}
struct Rc<T>;
impl<T> Deref for Rc<T> { type Target = T; }
impl<T> Rc<T> { fn new(value: T) -> Rc<T> {} fn clone(this: Rc<T>) -> Rc<T> {} fn as_ref(self) -> T {} fn make_mut(this: Rc<T>) -> T {} fn downgrade(this: Rc<T>) -> Weak<T> {} }
struct Arc<T>;
impl<T> Deref for Arc<T> { type Target = T; }
impl<T> Arc<T> { fn new(value: T) -> Arc<T> {} fn clone(this: Arc<T>) -> Arc<T> {} fn as_ref(self) -> T {} fn make_mut(this: Arc<T>) -> T {} fn downgrade(this: Arc<T>) -> Weak<T> {} }
struct Weak<T>;
impl<T> Weak<T> { fn upgrade(self) -> Option<Arc<T>> {} fn clone(self) -> Self {} }
struct Pin<T>;
impl<T> Deref for Pin<T> { type Target = T; }
impl<T> Pin<T> { fn new(value: T) -> Pin<T> {} fn as_ref(self) -> Self {} fn as_mut(self) -> Self {} fn get_mut(self) -> T {} fn get_ref(self) -> T {} }
enum Cow<T> { Borrowed(T), Owned(T) }
impl<T> Deref for Cow<T> { type Target = T; }
impl<T> Cow<T> { fn clone(self) -> Self {} fn as_ref(self) -> T {} fn to_mut(self) -> T {} fn into_owned(self) -> T {} }
struct Ref<T>;
impl<T> Deref for Ref<T> { type Target = T; }
struct _Locked<T>;
impl<T> Deref for _Locked<T> { type Target = T; }
impl<T> _Locked<T> { fn unwrap(self) -> Ref<T> {} fn expect(self, why: str) -> Ref<T> {} fn map_err(self, change: fn()) -> Self {} }
struct Mutex<T>;
impl<T> Mutex<T> { fn new(value: T) -> Mutex<T> {} fn lock(self) -> _Locked<T> {} fn get_mut(self) -> _Locked<T> {} fn into_inner(self) -> _Locked<T> {} }
struct RwLock<T>;
impl<T> RwLock<T> { fn new(value: T) -> RwLock<T> {} fn read(self) -> _Locked<T> {} fn write(self) -> _Locked<T> {} }
struct Cell<T>;
impl<T> Cell<T> { fn new(value: T) -> Cell<T> {} fn get(self) -> T {} fn set(self, value: T) {} fn take(self) -> T {} fn replace(self, value: T) -> T {} }
struct RefCell<T>;
impl<T> RefCell<T> {
    fn new(value: T) -> RefCell<T> {} fn borrow(self) -> Ref<T> {} fn borrow_mut(self) -> Ref<T> {} fn get_mut(self) -> T {}
    fn into_inner(self) -> T {} fn take(self) -> T {} fn replace(self, value: T) -> T {}
}
struct OnceCell<T>;
impl<T> OnceCell<T> { fn get(self) -> Option<T> {} fn get_or_init(self, make: fn() -> T) -> T {} }
struct NonNull<T>;
impl<T> NonNull<T> { fn as_ref(self) -> T {} fn as_mut(self) -> T {} fn as_ptr(self) -> T {} }
struct JoinHandle<T>;
impl<T> JoinHandle<T> { fn join(self) -> Result<T> {} }
struct _Sender;
struct Receiver<T>;
impl<T> Receiver<T> { fn recv(self) -> Result<T> {} fn try_recv(self) -> Result<T> {} fn iter(self) -> _Items<T> {} fn into_iter(self) -> _Items<T> {} }

// Iterators

trait IntoIterator { type Item; fn into_iter(self) -> _Items<Self::Item>; }
trait DoubleEndedIterator { type Item; }
trait Iterator: IntoIterator<Item = Self::Item> {
    type Item;
    fn into_iter(self) -> Self; fn by_ref(self) -> Self; fn count(self); fn size_hint(self);
    fn next(self) -> Option<Self::Item>; fn next_back(self) -> Option<Self::Item>; fn peek(self) -> Option<Self::Item>;
    fn last(self) -> Option<Self::Item>; fn nth(self, place: usize) -> Option<Self::Item>;
    fn min(self) -> Option<Self::Item>; fn max(self) -> Option<Self::Item>; fn find(self, test: fn(Self::Item)) -> Option<Self::Item>;
    fn min_by_key(self, key: fn(Self::Item)) -> Option<Self::Item>; fn max_by_key(self, key: fn(Self::Item)) -> Option<Self::Item>;
    fn min_by(self, order: fn(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn max_by(self, order: fn(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn rev(self) -> _Items<Self::Item>; fn cloned(self) -> _Items<Self::Item>; fn copied(self) -> _Items<Self::Item>;
    fn peekable(self) -> _Items<Self::Item>; fn fuse(self) -> _Items<Self::Item>; fn cycle(self) -> _Items<Self::Item>;
    fn skip(self, count: usize) -> _Items<Self::Item>; fn take(self, count: usize) -> _Items<Self::Item>;
    fn step_by(self, count: usize) -> _Items<Self::Item>; fn chain(self, more: Self) -> _Items<Self::Item>;
    fn filter(self, test: fn(Self::Item)) -> _Items<Self::Item>; fn inspect(self, look: fn(Self::Item)) -> _Items<Self::Item>;
    fn skip_while(self, test: fn(Self::Item)) -> _Items<Self::Item>; fn take_while(self, test: fn(Self::Item)) -> _Items<Self::Item>;
    fn map<U>(self, change: fn(Self::Item) -> U) -> _Items<U>; fn filter_map<U>(self, change: fn(Self::Item) -> Option<U>) -> _Items<U>;
    fn map_while<U>(self, change: fn(Self::Item) -> Option<U>) -> _Items<U>; fn find_map<U>(self, change: fn(Self::Item) -> Option<U>) -> Option<U>;
    fn flat_map<U>(self, change: fn(Self::Item) -> IntoIterator<Item = U>) -> _Items<U>;
    fn enumerate(self) -> _Items<(usize, Self::Item)>; fn zip<U>(self, other: IntoIterator<Item = U>) -> _Items<(Self::Item, U)>;
    fn any(self, test: fn(Self::Item)); fn all(self, test: fn(Self::Item)); fn position(self, test: fn(Self::Item)); fn rposition(self, test: fn(Self::Item));
    fn for_each(self, action: fn(Self::Item)); fn try_for_each(self, action: fn(Self::Item));
    fn fold<A>(self, start: A, add: fn(A, Self::Item) -> A) -> A; fn reduce(self, add: fn(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn partition(self, test: fn(Self::Item)) -> (Vec<Self::Item>, Vec<Self::Item>); fn collect(self) -> Vec<Self::Item>;
}
struct _Items<T>;
impl<T> Iterator for _Items<T> { type Item = T; }
impl<T> _Items<T> { fn clone(self) -> Self {} fn len(self) {} fn as_slice(self) -> [T] {} }
type _Pairs<K, V> = _Items<(K, V)>;
struct Peekable<I>;
impl<I> Deref for Peekable<I> { type Target = I; }

// Collections

struct _Slice<T>;
impl<T> IntoIterator for _Slice<T> { type Item = T; }
impl<T> _Slice<T> {
    fn index(self, at: usize) -> T {} fn get(self, at: usize) -> Option<T> {} fn get_mut(self, at: usize) -> Option<T> {}
    fn get_unchecked(self, at: usize) -> T {} fn get_unchecked_mut(self, at: usize) -> T {}
    fn first(self) -> Option<T> {} fn last(self) -> Option<T> {} fn first_mut(self) -> Option<T> {} fn last_mut(self) -> Option<T> {}
    fn iter(self) -> _Items<T> {} fn iter_mut(self) -> _Items<T> {} fn windows(self, size: usize) -> _Items<[T]> {} fn chunks(self, size: usize) -> _Items<[T]> {}
    fn split_first(self) -> Option<(T, [T])> {} fn split_last(self) -> Option<(T, [T])> {} fn split_at(self, at: usize) -> ([T], [T]) {}
    fn to_vec(self) -> Vec<T> {} fn to_owned(self) -> Vec<T> {} fn clone(self) -> Self {} fn as_ref(self) -> Self {}
    fn sort_by(self, order: fn(T, T)) {} fn sort_by_key(self, key: fn(T)) {} fn sort_unstable_by(self, order: fn(T, T)) {}
    fn sort_unstable_by_key(self, key: fn(T)) {} fn binary_search_by(self, order: fn(T)) {} fn binary_search_by_key(self, wanted: T, key: fn(T)) {}
    fn partition_point(self, test: fn(T)) {} fn len(self) -> usize {} fn is_empty(self) {} fn contains(self, value: T) {} fn sort(self) {}
    fn reverse(self) {} fn swap(self, one: usize, other: usize) {} fn starts_with(self, start: [T]) {} fn ends_with(self, end: [T]) {} fn join(self, between: T) {}
}
struct Vec<T>;
impl<T> Deref for Vec<T> { type Target = [T]; }
impl<T> IntoIterator for Vec<T> { type Item = T; }
impl<T> Vec<T> {
    fn new() -> Self {} fn with_capacity(size: usize) -> Self {} fn clone(self) -> Self {} fn split_off(self, at: usize) -> Self {}
    fn as_slice(self) -> [T] {} fn as_mut_slice(self) -> [T] {} fn into_boxed_slice(self) -> Box<[T]> {} fn drain(self, range: usize) -> _Items<T> {}
    fn push(self, value: T) {} fn insert(self, at: usize, value: T) {} fn pop(self) -> Option<T> {} fn remove(self, at: usize) -> T {}
    fn swap_remove(self, at: usize) -> T {} fn retain(self, test: fn(T)) {} fn retain_mut(self, test: fn(T)) {} fn dedup_by_key(self, key: fn(T)) {}
    fn len(self) -> usize {} fn is_empty(self) {} fn clear(self) {} fn capacity(self) {} fn reserve(self, more: usize) {} fn truncate(self, size: usize) {}
    fn extend(self, more: Self) {} fn extend_from_slice(self, more: [T]) {} fn append(self, more: Self) {} fn resize(self, size: usize, value: T) {}
}
struct VecDeque<T>;
impl<T> Deref for VecDeque<T> { type Target = Vec<T>; }
impl<T> IntoIterator for VecDeque<T> { type Item = T; }
impl<T> VecDeque<T> {
    fn pop_front(self) -> Option<T> {} fn pop_back(self) -> Option<T> {} fn front(self) -> Option<T> {} fn back(self) -> Option<T> {}
    fn front_mut(self) -> Option<T> {} fn back_mut(self) -> Option<T> {} fn peek(self) -> Option<T> {} fn push_back(self, value: T) {} fn push_front(self, value: T) {}
}
struct HashSet<T>;
impl<T> IntoIterator for HashSet<T> { type Item = T; }
impl<T> HashSet<T> {
    fn iter(self) -> _Items<T> {} fn drain(self) -> _Items<T> {} fn get(self, value: T) -> Option<T> {} fn retain(self, test: fn(T)) {} fn clone(self) -> Self {}
    fn insert(self, value: T) {} fn remove(self, value: T) {} fn contains(self, value: T) {} fn len(self) {} fn is_empty(self) {} fn clear(self) {}
}
struct HashMap<K, V>;
impl<K, V> IntoIterator for HashMap<K, V> { type Item = (K, V); }
impl<K, V> HashMap<K, V> {
    fn index(self, key: K) -> V {} fn get(self, key: K) -> Option<V> {} fn get_mut(self, key: K) -> Option<V> {} fn get_key_value(self, key: K) -> Option<(K, V)> {}
    fn insert(self, key: K, value: V) -> Option<V> {} fn remove(self, key: K) -> Option<V> {} fn shift_remove(self, key: K) -> Option<V> {}
    fn iter(self) -> _Pairs<K, V> {} fn iter_mut(self) -> _Pairs<K, V> {} fn drain(self) -> _Pairs<K, V> {} fn keys(self) -> _Items<K> {}
    fn values(self) -> _Items<V> {} fn values_mut(self) -> _Items<V> {} fn into_values(self) -> _Items<V> {} fn into_keys(self) -> _Items<K> {}
    fn entry(self, key: K) -> Entry<K, V> {} fn retain(self, test: fn(K, V)) {} fn clone(self) -> Self {}
    fn contains_key(self, key: K) {} fn len(self) {} fn is_empty(self) {} fn clear(self) {} fn extend(self, more: Self) {}
}
enum Entry<K, V> { Occupied(OccupiedEntry<K, V>), Vacant(OccupiedEntry<K, V>) }
impl<K, V> Entry<K, V> {
    fn or_insert(self, value: V) -> V {} fn or_insert_with(self, make: fn() -> V) -> V {} fn or_default(self) -> V {} fn and_modify(self, change: fn(V)) -> Self {}
}
struct OccupiedEntry<K, V>;
impl<K, V> OccupiedEntry<K, V> {
    fn key(self) -> K {} fn get(self) -> V {} fn get_mut(self) -> V {} fn into_mut(self) -> V {} fn insert(self, value: V) -> V {} fn remove(self) -> V {}
    fn shift_remove(self) -> V {}
}

// Text

struct _str;
impl _str {
    fn to_owned(self) -> String {} fn to_lowercase(self) -> String {} fn to_uppercase(self) -> String {} fn replace(self, old: str, new: str) -> String {}
    fn trim(self) -> str {} fn trim_start(self) -> str {} fn trim_end(self) -> str {} fn as_bytes(self) -> [u8] {} fn as_ref(self) -> str {}
    fn chars(self) -> _Items<char> {} fn bytes(self) -> _Items<u8> {} fn char_indices(self) -> _Items<(usize, char)> {}
    fn lines(self) -> _Items<str> {} fn split(self, at: str) -> _Items<str> {} fn split_whitespace(self) -> _Items<str> {}
    fn strip_prefix(self, start: str) -> Option<str> {} fn strip_suffix(self, end: str) -> Option<str> {}
    fn len(self) -> usize {} fn is_empty(self) {} fn contains(self, part: str) {} fn find(self, part: str) {} fn rfind(self, part: str) {}
    fn starts_with(self, start: str) {} fn ends_with(self, end: str) {} fn get(self, range: usize) -> Option<str> {} fn eq(self, other: str) {}
}
struct String;
impl Deref for String { type Target = str; }
impl String {
    fn new() -> String {} fn with_capacity(size: usize) -> String {} fn clone(self) -> String {} fn as_str(self) -> str {} fn as_bytes(self) -> [u8] {}
    fn push(self, one: char) {} fn push_str(self, more: str) {} fn pop(self) -> Option<char> {} fn len(self) -> usize {} fn is_empty(self) {} fn clear(self) {}
    fn into_bytes(self) -> Vec<u8> {} fn eq(self, other: str) {}
}
