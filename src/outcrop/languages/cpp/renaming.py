"""What `rename` needs to know of C and C++."""

import re

from outcrop.languages.renaming import RenameRules
from outcrop.languages.usage import Symbol


def _says_it_overrides(method: Symbol) -> bool:
    return re.search(r"\)[^()]*\b(override|final)\b", method.signature) is not None


RENAMING = RenameRules(
    keywords=(
        "alignas alignof and asm auto bool break case catch char class concept const consteval constexpr continue"
        " decltype default delete do double else enum explicit export extern false float for friend goto if inline int"
        " long mutable namespace new noexcept not nullptr operator or private protected public register requires"
        " restrict return short signed sizeof static struct switch template this throw true try typedef typeid"
        " typename union unsigned using virtual void volatile while xor"
    ),
    called_by_name=r"main|c?r?begin|c?r?end|swap|what",
    binders=r"(?<!function_declarator)/declarator:identifier$|(reference|binding)_declarator/identifier$",
    imports=r"/using_declaration/",
    labels=r"field_identifier$",
    members_need_receiver=False,
    says_it_overrides=_says_it_overrides,
)
