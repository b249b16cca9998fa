"""All the names in `java.lang`, and all the members of the standard types that are most often inherited from.

The prelude only sketches a type, so it cannot say that a member does not exist.
"""

_JAVA_LANG = """
    AbstractMethodError Appendable ArithmeticException ArrayIndexOutOfBoundsException ArrayStoreException
    AssertionError AutoCloseable Boolean BootstrapMethodError Byte CharSequence Character Class ClassCastException
    ClassCircularityError ClassFormatError ClassLoader ClassNotFoundException ClassValue CloneNotSupportedException
    Cloneable Comparable Compiler Deprecated Double Enum EnumConstantNotPresentException Error Exception
    ExceptionInInitializerError Float FunctionalInterface IO IllegalAccessError IllegalAccessException
    IllegalArgumentException IllegalCallerException IllegalMonitorStateException IllegalStateException
    IllegalThreadStateException IncompatibleClassChangeError IndexOutOfBoundsException InheritableThreadLocal
    InstantiationError InstantiationException Integer InternalError InterruptedException Iterable
    LayerInstantiationException LinkageError Long MatchException Math Module ModuleLayer NegativeArraySizeException
    NoClassDefFoundError NoSuchFieldError NoSuchFieldException NoSuchMethodError NoSuchMethodException
    NullPointerException Number NumberFormatException Object OutOfMemoryError Override Package Process
    ProcessBuilder ProcessHandle Readable Record ReflectiveOperationException Runnable Runtime RuntimeException
    RuntimePermission SafeVarargs ScopedValue SecurityException SecurityManager Short StackOverflowError
    StackTraceElement StackWalker StrictMath String StringBuffer StringBuilder StringIndexOutOfBoundsException
    SuppressWarnings System Thread ThreadDeath ThreadGroup ThreadLocal Throwable TypeNotPresentException
    UnknownError UnsatisfiedLinkError UnsupportedClassVersionError UnsupportedOperationException VerifyError
    VirtualMachineError Void WrongThreadException
"""
_THROWABLE = """
    addSuppressed fillInStackTrace getCause getLocalizedMessage getMessage getStackTrace getSuppressed initCause
    printStackTrace setStackTrace
"""
_OWN_MEMBERS = {
    "java.lang": _JAVA_LANG,
    "Object": "clone equals finalize getClass hashCode notify notifyAll toString wait",
    "Enum": "EnumDesc compareTo describeConstable getDeclaringClass name ordinal valueOf",
    "Comparable": "compareTo",
    "Iterable": "forEach iterator spliterator",
    "Iterator": "forEachRemaining hasNext next remove",
    "Runnable": "run",
    "Callable": "call",
    "Supplier": "get",
    "Flushable": "flush",
    "Appendable": "append",
    "CharSequence": "charAt chars codePoints compare getChars isEmpty length subSequence",
    "Predicate": "and isEqual negate not or test",
    "Function": "andThen apply compose identity",
    "BiFunction": "andThen apply",
    "Comparator": """
        compare comparing comparingDouble comparingInt comparingLong max min naturalOrder nullsFirst nullsLast
        reverseOrder reversed thenComparing thenComparingDouble thenComparingInt thenComparingLong
    """,
    "Reader": """
        close lock mark markSupported nullReader of read readAllAsString readAllLines ready reset skip transferTo
    """,
    "Writer": "append close flush lock nullWriter write",
    "InputStream": """
        available close mark markSupported nullInputStream read readAllBytes readNBytes reset skip skipNBytes transferTo
    """,
    "OutputStream": "close flush nullOutputStream write",
    **dict.fromkeys(("Consumer", "BiConsumer"), "accept andThen"),
    **dict.fromkeys(("Cloneable", "Serializable"), ""),
    **dict.fromkeys(("AutoCloseable", "Closeable"), "close"),
    **dict.fromkeys(("Throwable", "Error", "Exception", "RuntimeException", "IOException"), _THROWABLE),
    **dict.fromkeys(("IllegalArgumentException", "IllegalStateException"), _THROWABLE),
}
_REQUIRED = {
    "Runnable": {"run": 0},
    "Callable": {"call": 0},
    "Comparable": {"compareTo": 1},
    "Comparator": {"compare": 2},
    "Iterable": {"iterator": 0},
    "Iterator": {"hasNext": 0, "next": 0},
    "AutoCloseable": {"close": 0},
    "Closeable": {"close": 0},
    "Supplier": {"get": 0},
    "Consumer": {"accept": 1},
    "BiConsumer": {"accept": 2},
    "Predicate": {"test": 1},
    "Function": {"apply": 1},
    "BiFunction": {"apply": 2},
}
_PACKAGES = ("java.lang", "java.io", "java.util", "java.util.concurrent", "java.util.function")


def known_members(name: str) -> frozenset[str] | None:
    words = _OWN_MEMBERS.get(_as_listed(name))
    return None if words is None else frozenset(words.split())


def required_by(name: str) -> dict[str, int]:
    """Return the abstract methods of a standard interface, each with the number of its parameters."""
    return _REQUIRED.get(_as_listed(name), {})


def _as_listed(name: str) -> str:
    """A name may be in full, or be the last part alone."""
    package, _, last = name.rpartition(".")
    return last if package in _PACKAGES else name
