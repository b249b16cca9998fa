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
    **dict.fromkeys(("Cloneable", "Serializable"), ""),
    **dict.fromkeys(("AutoCloseable", "Closeable"), "close"),
    **dict.fromkeys(("Throwable", "Error", "Exception", "RuntimeException", "IOException"), _THROWABLE),
    **dict.fromkeys(("IllegalArgumentException", "IllegalStateException"), _THROWABLE),
}


def known_members(name: str) -> frozenset[str] | None:
    """`name` may be in full, or be the last part alone."""
    package, _, last = name.rpartition(".")
    words = _OWN_MEMBERS.get(last if package in ("java.lang", "java.io", "java.util") else name)
    return None if words is None else frozenset(words.split())
