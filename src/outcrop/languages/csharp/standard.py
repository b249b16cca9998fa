"""The names under which `prelude.cs` declares the types that are built into C#."""

ROOT_CLASS, NULL, VOID, ARRAY = "Object", "_null", "_void", "_Array"
NULLABLE = "Nullable"
NUMBERS = {
    "sbyte": "SByte",
    "byte": "Byte",
    "short": "Int16",
    "ushort": "UInt16",
    "int": "Int32",
    "uint": "UInt32",
    "long": "Int64",
    "ulong": "UInt64",
    "float": "Single",
    "double": "Double",
    "decimal": "Decimal",
    "nint": "IntPtr",
    "nuint": "UIntPtr",
    "char": "Char",
    "bool": "Boolean",
}
"""By their keywords."""
MEMBERS = {
    ROOT_CLASS: "",
    NULLABLE: "GetValueOrDefault HasValue Value",
    "Enum": """Format GetName GetNames GetUnderlyingType GetValues GetValuesAsUnderlyingType HasFlag IsDefined Parse
        ToObject TryFormat TryParse""",
    "_Ordered": "",
    "IComparable": "CompareTo",
    "IConvertible": "GetTypeCode",
    "IDisposable": "Dispose",
    "IEquatable": "",
    "IFormattable": "",
}
"""All the members that some of the prelude's types give to those of ours, beyond what every object has."""
