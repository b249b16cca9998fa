"""What a formatter may change in Python."""

import re

from tree_sitter import Node

from outcrop.languages.fingerprints import Normaliser

_TUPLES = ("tuple", "expression_list", "pattern_list", "tuple_pattern")
_BRACKETS = ("(", ")")


class PythonNormaliser(Normaliser):
    OPTIONAL = {"": (";",), **dict.fromkeys((*_TUPLES, "with_clause", "import_from_statement"), _BRACKETS)}
    SAME_AS = dict.fromkeys(_TUPLES, "tuple")
    TRAILING_COMMA_COUNTS = (
        *("subscript", "type_parameter", "expression_statement"),
        *("for_in_clause", "match_statement", "case_clause"),
    )

    def rewrite(self, node: Node, children: list[Node]) -> bool:
        match node.type, [child.type for child in children]:
            case "parenthesized_expression" | "tuple_pattern", ["(", _, ")"]:
                self.write(children[1])
            case "argument_list", ["(", ")"] if node.parent and node.parent.type == "class_definition":
                pass
            case "integer" | "float", _:
                self.tokens.append(self.text(node).lower())
            case "string", _:
                self._strings([node])
            case "concatenated_string", _:
                self._strings(children)
            case "format_specifier", _:
                self.tokens.append(self.text(node))
            case "interpolation", kinds if "=" in kinds:  # It prints its own text.
                self.tokens.append(self.text(node))
            case _:
                return False
        return True

    def _strings(self, strings: list[Node]) -> None:
        """Write adjacent literals as one, whatever their quotes."""
        prefixes = [self.text(string).lower().split(b'"')[0].split(b"'")[0] for string in strings]
        self.tokens += [b"\0string" + bytes(sorted(set(b"".join(prefixes)) - set(b"ru"))), b""]
        for prefix, string in zip(prefixes, strings, strict=True):
            for part in string.children[1:-1]:
                if part.type == "interpolation":
                    self.write(part)
                    self.tokens.append(b"")
                else:
                    self.tokens[-1] += _content(self.text(part), prefix)
            # The grammar counts backslashes at the end of a raw string as part of its closing quote.
            self.tokens[-1] += _content(self.text(string.children[-1]).rstrip(b"\"'"), prefix)


def _content(text: bytes, prefix: bytes) -> bytes:
    if b"f" in prefix or b"t" in prefix:
        text = text.replace(b"{{", b"{").replace(b"}}", b"}")
    if b"r" in prefix:
        return text.replace(b"\\", b"\\\\\0")
    return re.sub(rb"(?s)\\([0-7]{1,3}|x\w{2}|u\w{4}|U\w{8}|.)", _escape, text)


def _escape(escape: re.Match[bytes]) -> bytes:
    if escape[1] in b"\"'":
        return escape[1]
    # Each escape is closed, so that joining literals cannot make a longer one.
    return escape[0][:2] + escape[0][2:].lower() + b"\0"
