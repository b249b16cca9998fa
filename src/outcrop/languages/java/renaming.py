"""What `rename` needs to know of Java."""

from outcrop.languages.renaming import RenameRules
from outcrop.languages.usage import Symbol


def _says_it_overrides(method: Symbol) -> bool:
    return "@Override" in method.header()


RENAMING = RenameRules(
    keywords=(
        "_ abstract assert boolean break byte case catch char class const continue default do double else enum extends"
        " false final finally float for goto if implements import instanceof int interface long native new null"
        " package private protected public return short static strictfp super switch synchronized this throw throws"
        " transient true try void volatile while"
    ),
    name=r"(?!\d)[\w$]+",
    called_by_name=(
        r"main|toString|equals|hashCode|clone|finalize|getClass|wait|notify(All)?|serialVersionUID"
        r"|(read|write)Object|readResolve|writeReplace"
    ),
    hooks=r"run|call|close|compare(To)?|iterator|hasNext|next|apply|accept|test|get",
    accessors=r"(get|set|is)[A-Z]\w*",
    file_is_named_for_class=True,
    binders=(
        r"(parameter|variable_declarator|enhanced_for_statement|resource|instanceof_expression)/name:identifier$"
        r"|(inferred_parameters|_pattern|pattern_component)/identifier$|/parameters:identifier$"
        r"|type_parameter/type_identifier$"
    ),
    imports=r"/import_declaration/",
    labels=r"element_value_pair/key:identifier$",
    members_need_receiver=False,
    keeps_fields_apart=True,
    says_it_overrides=_says_it_overrides,
)
