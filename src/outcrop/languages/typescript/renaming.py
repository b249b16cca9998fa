"""What `rename` needs to know of TypeScript and JavaScript."""

import re

from outcrop.languages.renaming import RenameRules
from outcrop.languages.usage import Symbol


def _says_it_overrides(member: Symbol) -> bool:
    return re.match(r"(\w+ +)*override +\S", member.signature) is not None


RENAMING = RenameRules(
    keywords=(
        "await break case catch class const continue debugger default delete do else enum export extends false finally"
        " for function if implements import in instanceof interface let new null package private protected public"
        " return static super switch this throw true try typeof undefined var void while with yield"
        " arguments eval"
    ),
    name=r"#?(?!\d)[\w$]+",
    called_by_name=r"constructor|toString|toJSON|valueOf|then|ng(On|After|Do)[A-Z]\w+",
    hooks=r"render|component(Did|Will)\w+|shouldComponentUpdate|\w+Callback|_(read|write|transform|flush|final|destroy)",
    binders=(
        r"(variable_declarator|type_parameter)/name:\w+$|/(pattern|parameter|alias):identifier$"
        r"|(formal_parameters|array_pattern|rest_pattern|import_clause)/identifier$|pair_pattern/value:identifier$"
        r"|(assignment_pattern|for_in_statement)/left:identifier$"
    ),
    imports=r"/import_statement/|/export_specifier/",
    exports=r"export_specifier/name:identifier$",
    labels=r"property_identifier$",
    shorthands=r"shorthand_property_identifier$",
    shorthand_patterns=r"shorthand_property_identifier_pattern$",
    is_duck_typed=True,
    modules_are_objects=True,
    says_it_overrides=_says_it_overrides,
)
