"""What `rename` needs to know of Rust."""

import re

from outcrop.languages.renaming import RenameRules
from outcrop.languages.usage import Symbol


def _is_in_the_impl_of_a_trait(member: Symbol) -> bool:
    if member.kind == "field" and "const " not in member.signature:
        return False
    blocks = re.findall(r"(?m)^\s*(?:pub\S* )?(?:unsafe )?(impl|trait)\b([^{;]*)", member.text_before())
    return bool(blocks) and blocks[-1][0] == "impl" and re.search(r"\bfor\s", blocks[-1][1]) is not None


RENAMING = RenameRules(
    keywords=(
        "_ Self abstract as async await become box break const continue crate do dyn else enum extern false final fn"
        " for if impl in let loop macro match mod move mut override priv pub ref return self static struct super"
        " trait true try type typeof unsafe unsized use virtual where while yield"
    ),
    called_by_name="main|write_fmt",  # `write!` calls the second.
    binders=(
        r"/(pattern|alias):identifier$|(closure_parameters|_pattern)/identifier$"
        r"|type_parameters?/(name:)?type_identifier$"
    ),
    shadowing=("let_declaration",),
    imports=r"/use_declaration/",
    labels=r"[/:]field_identifier$",
    shorthands=r"shorthand_field_initializer/identifier$",
    shorthand_patterns=r"shorthand_field_identifier$",
    unparsed=r"token_(tree|repetition)\w*/identifier$",
    keeps_fields_apart=True,
    says_it_overrides=_is_in_the_impl_of_a_trait,
)
