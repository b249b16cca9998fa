"""What `rename` needs to know of C#."""

import re

from outcrop.languages.renaming import RenameRules
from outcrop.languages.usage import Symbol


def _says_it_overrides(member: Symbol) -> bool:
    return re.search(r"\boverride\b", member.signature) is not None


RENAMING = RenameRules(
    keywords=(
        "abstract as base bool break byte case catch char checked class const continue decimal default delegate do"
        " double else enum event explicit extern false finally fixed float for foreach goto if implicit in int"
        " interface internal is lock long namespace new null object operator out override params private protected"
        " public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true"
        " try typeof uint ulong unchecked unsafe ushort using virtual void volatile while"
    ),
    called_by_name=(
        r"Main|ToString|Equals|GetHashCode|Get(Async)?Enumerator|MoveNext(Async)?|Dispose(Async)?|Deconstruct|GetAwaiter"
    ),
    hooks=r"Compare(To)?|Add|Current|Count",
    binders=(
        r"(parameter|variable_declarator|declaration_expression|_pattern|catch_declaration)/name:identifier$"
        r"|foreach_statement/left:identifier$|implicit_parameter$"
    ),
    imports=r"/using_directive/",
    labels=r"initializer_expression/assignment_expression/left:identifier$|argument/name:identifier$",
    members_need_receiver=False,
    says_it_overrides=_says_it_overrides,
)
