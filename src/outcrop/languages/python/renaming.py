"""What `rename` needs to know of Python."""

import keyword
import re

from outcrop.languages.python.variable_homes import variable_homes
from outcrop.languages.renaming import RenameRules
from outcrop.languages.usage import Symbol


def _says_it_overrides(method: Symbol) -> bool:
    return re.search(r"@(\w+\.)?override\b", method.header()) is not None


RENAMING = RenameRules(
    keywords=" ".join(keyword.kwlist),
    called_by_name=r"__\w+__|pytest_\w+|(setup|teardown)_(module|function|class|method)",
    hooks=r"run|default|emit|format|filter|(setUp|tearDown)(Class)?|(generic_)?visit(_\w+)?|(do|handle)(_\w+)?|_\w+_",
    private_to_class=r"__\w+(?<!__)",
    binders=(
        r"(parameters|typed_parameter|splat_pattern|pattern_list|tuple_pattern|list_pattern|as_pattern_target)"
        r"/identifier$|(parameter|named_expression)/name:identifier$|(assignment|for_statement|clause)/left:identifier$"
        r"|/alias:identifier$"
    ),
    imports=r"/import_(from_)?statement/",
    labels=r"keyword_argument/name:identifier$|keyword_pattern/identifier$",
    export_list="__all__",
    variable_homes=variable_homes,
    is_duck_typed=True,
    says_it_overrides=_says_it_overrides,
)
