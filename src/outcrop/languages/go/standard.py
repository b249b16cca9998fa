"""The names that Go gives every program, and the packages of its library that the prelude sketches."""

PREDECLARED_TYPES = frozenset(
    (
        *("any", "bool", "byte", "comparable", "complex64", "complex128", "error", "float32", "float64", "rune"),
        *("string", "uintptr", *(f"{sign}int{bits}" for sign in ("", "u") for bits in ("", 8, 16, 32, 64))),
    )
)
FUNCTIONS = (
    *("append", "cap", "clear", "close", "complex", "copy", "delete", "imag", "len", "make", "max", "min", "new"),
    *("panic", "print", "println", "real", "recover"),
)
SKETCHED = frozenset(
    (
        *("cmp", "errors", "fmt", "io", "iter", "maps", "reflect"),
        *("slices", "sort", "sync", "sync/atomic", "unique", "weak"),
    )
)
_LOCK = ("Lock", "TryLock", "Unlock")
MEMBERS = {
    **dict.fromkeys((*PREDECLARED_TYPES, "_slice", "_map", "_channel"), ()),
    "error": ("Error",),
    "fmt_Stringer": ("String",),
    "sort_Interface": ("Len", "Less", "Swap"),
    "io_Reader": ("Read",),
    "io_Writer": ("Write",),
    "io_Closer": ("Close",),
    **dict.fromkeys(("io_ReadCloser", "io_WriteCloser", "io_ReadWriter", "io_ReadWriteCloser"), ()),
    "context.Context": ("Deadline", "Done", "Err", "Value"),
    "net/http.Handler": ("ServeHTTP",),
    "net/http.ResponseWriter": ("Header", "Write", "WriteHeader"),
    "net/http.Flusher": ("Flush",),
    "net/http.Hijacker": ("Hijack",),
    "sync.Mutex": _LOCK,
    "sync.RWMutex": (*_LOCK, "RLock", "RLocker", "RUnlock", "TryRLock"),
}
"""The members of the types that are often embedded. Those with no dot are the language's or the prelude's."""
