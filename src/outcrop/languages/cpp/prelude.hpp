// A sketch of the standard library: enough to follow our own types through it, and to tell overloads apart.
// A member that is not listed is external, and its result unknown. Names that start with `_` are the language's own.

struct _void { _void(); };
struct _null {};
struct _number {
    bool __converted__; char __converted__; uint8_t __converted__; short __converted__; int __converted__;
    unsigned __converted__; long __converted__; size_t __converted__; float __converted__; double __converted__;
};
// A promotion is a step to a base, and so is preferred to a conversion.
struct _int : _number {}; struct _unsigned : _number {}; struct _long : _number {}; struct _size : _number {};
struct _bool : _number {}; struct _char : _int {}; struct _byte : _int {}; struct _short : _int {};
struct _double : _number {}; struct _float : _double {};
template <class T> struct _Pointer { T __target__; T __starred__; T operator[](size_t); bool __converted__; };
struct _operators {
    template <class T> T plus(T, int); template <class T> T plus(T, T); string plus(char*, string);
    template <class T> T minus(T, int); template <class T> T minus(T, T); template <class T> long minus(T*, T*);
};

// Text

struct string_view {
    string_view(char*); string_view(string);
    size_t size(); size_t length(); size_t find(...); size_t rfind(...); char* data(); string_view substr(...);
    char operator[](size_t); char front(); char back(); char* begin(); char* end(); bool empty();
};
struct string {
    string(char*); explicit string(...);
    size_t size(); size_t length(); size_t find(...); size_t rfind(...); char* data(); char* c_str(); string substr(...);
    char operator[](size_t); char at(size_t); char front(); char back(); char* begin(); char* end(); bool empty();
    string append(...); string assign(...); size_t npos;
};
string to_string(...);
struct istream {}; struct ostream {}; struct iostream : istream, ostream {};
struct ifstream : istream {}; struct ofstream : ostream {}; struct fstream : iostream {};
struct istringstream : istream { string str(); }; struct ostringstream : ostream { string str(); };
struct stringstream : iostream { string str(); };
ostream cout; ostream cerr; istream cin;
size_t strlen(char*);
struct va_list {}; struct FILE {};

// Wrappers

template <class T> struct _Owner { T __target__; T __starred__; T operator[](size_t); T* get(); };
template <class T> struct unique_ptr : _Owner<T> { T* release(); };
template <class T> struct shared_ptr : _Owner<T> {};
template <class T> struct weak_ptr { shared_ptr<T> lock(); };
template <class T> struct enable_shared_from_this { shared_ptr<T> shared_from_this(); weak_ptr<T> weak_from_this(); };
template <class T> struct optional { optional(T); T __target__; T __starred__; T value(); T value_or(...); T emplace(...); };
template <class T> struct expected { T __target__; T __starred__; T value(); };
template <class T> struct reference_wrapper { T get(); T __converted__; };
template <class T> struct atomic { T load(...); T exchange(...); T fetch_add(...); T __converted__; };
template <class T> struct future { T get(); };
template <class F> struct function { F __call__; };
template <class A, class B> struct pair { A first; B second; A __0__; B __1__; };
template <class A, class B, class C, class D> struct tuple { A __0__; B __1__; C __2__; D __3__; };

template <class T> unique_ptr<T> make_unique(...);
template <class T> shared_ptr<T> make_shared(...);
template <class T> shared_ptr<T> static_pointer_cast(...);
template <class T> shared_ptr<T> dynamic_pointer_cast(...);
template <class T> T any_cast(...);
template <class T> T get(...);
template <class T> T* get_if(...);
template <class T> T declval();
template <class T> T move(T);
template <class T> T forward(T);
template <class T> T exchange(T, ...);
template <class T> T* addressof(T);
template <class T> T min(T, T);
template <class T> T max(T, T);
template <class A, class B> pair<A, B> make_pair(A, B);
template <class A, class B, class C, class D> tuple<A, B, C, D> make_tuple(A, B, C, D);

// Containers. An iterator is as good as a pointer.

template <class T> struct _Container {
    typedef T value_type; typedef T reference; typedef T const_reference; typedef size_t size_type;
    typedef T* iterator; typedef T* const_iterator; typedef T* reverse_iterator; typedef T* const_reverse_iterator;
    T* begin(); T* end(); T* cbegin(); T* cend(); T* rbegin(); T* rend(); T* crbegin(); T* erase(...);
    size_t size(); bool empty();
};
template <class T> struct _Sequence : _Container<T> {
    T operator[](size_t); T at(size_t); T front(); T back(); T top(); T* data(); T emplace_back(...); T* insert(...);
};
template <class T> struct vector : _Sequence<T> {}; template <class T> struct deque : _Sequence<T> {};
template <class T> struct list : _Sequence<T> {}; template <class T> struct forward_list : _Sequence<T> {};
template <class T> struct array : _Sequence<T> {}; template <class T> struct span : _Sequence<T> {};
template <class T> struct stack : _Sequence<T> {}; template <class T> struct queue : _Sequence<T> {};
template <class T> struct priority_queue : _Sequence<T> {}; template <class T> struct initializer_list : _Sequence<T> {};
template <class T> struct _Set : _Container<T> {
    T* find(...); T* lower_bound(...); T* upper_bound(...); size_t count(...);
    pair<T*, bool> insert(...); pair<T*, bool> emplace(...); pair<T*, bool> try_emplace(...); pair<T*, T*> equal_range(...);
};
template <class T> struct set : _Set<T> {}; template <class T> struct unordered_set : _Set<T> {};
template <class T> struct multiset : _Set<T> {};
template <class K, class V> struct _Map : _Set<pair<K, V>> { V operator[](K); V at(K); };
template <class K, class V> struct map : _Map<K, V> {}; template <class K, class V> struct unordered_map : _Map<K, V> {};
template <class K, class V> struct multimap : _Map<K, V> {};

template <class I> I find(I, ...); template <class I> I find_if(I, ...);
template <class I> I lower_bound(I, ...); template <class I> I upper_bound(I, ...);
template <class I> I min_element(I, ...); template <class I> I max_element(I, ...);
template <class I> I next(I, ...); template <class I> I prev(I, ...);
template <class T> T* begin(_Container<T>); template <class T> T* end(_Container<T>);
