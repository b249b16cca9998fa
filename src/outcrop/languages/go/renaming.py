"""What `rename` needs to know of Go."""

import re

from outcrop.languages.renaming import RenameRules
from outcrop.languages.usage import Symbol


def _is_open_to_outside(member: Symbol) -> bool:
    """An encoder goes by an exported field's name. A method that takes a library's type may be for its interface."""
    if member.visibility != "public":
        return False
    if member.kind == "field":
        is_encoded = re.search(r'"(encoding/\w+|reflect|\w+/template)"|`\w+:"', member.file_text())
        return bool(is_encoded) and "`" not in member.signature
    return re.search(r"\w\.[A-Z]", member.signature) is not None


RENAMING = RenameRules(
    keywords=(
        "_ break case chan const continue default defer else fallthrough for func go goto if import interface map"
        " package range return select struct switch type var"
    ),
    called_by_name=(
        r"main|init|TestMain|(Go)?String|Error|Unwrap|Is|As|Format|ServeHTTP|RoundTrip|(Unm|M)arshal[A-Z]\w*"
        r"|Read|Write|Close|Seek|(Read|Write)(At|Byte|Rune|String|From|To|Header)|Flush|Hijack|Len|Less|Swap|Scan"
    ),
    exported=r"(?![a-z_])\w+",
    imports_clash_with_package=True,
    binders=(
        r"(parameter_declaration|var_spec|const_spec)/name:identifier$"
        r"|(short_var_declaration|range_clause|receive_statement)/left:expression_list/identifier$"
        r"|alias:expression_list/identifier$"
    ),
    shadowing=("short_var_declaration", "var_declaration"),
    labels=r"field_identifier$|keyed_element/key:literal_element/identifier$",
    is_open_to_outside=_is_open_to_outside,
)
