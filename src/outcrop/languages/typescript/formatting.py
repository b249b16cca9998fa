"""What a formatter may change in TypeScript and JavaScript."""

import re

from tree_sitter import Node

from outcrop.languages.fingerprints import Normaliser


class TypeScriptNormaliser(Normaliser):
    OPTIONAL = {"": (";",), "object_type": (",",), "interface_body": (",",)}

    def rewrite(self, node: Node, children: list[Node]) -> bool:
        match node.type, [child.type for child in children]:
            # Brackets end an optional chain, so `(a?.b).c` keeps them.
            case "parenthesized_expression" | "parenthesized_type", ["(", _, ")"] if not self._ends_chain(node):
                self.write(children[1])
            case "union_type" | "intersection_type", ["|" | "&", _]:
                self.write(children[1])
            case "formal_parameters", ["(", _, ")"] | ["(", _, ",", ")"] if self._is_lone_name(node, children[1]):
                self.tokens.append(self.text(children[1]))
            case "arguments", ["(", ")"] if node.parent and node.parent.type == "new_expression":
                pass
            case "number", _:
                self.tokens.append(self.text(node).lower())
            case "string", _:
                inner = self.text(node)[1:-1]
                self.tokens += [b"\0string", re.sub(rb"(?s)\\(.)", _without_quoting, inner)]
            case "jsx_text", _:
                # JSX drops the blanks around a line break, and joins what is left with one space.
                if words := b" ".join(filter(None, re.split(rb"[ \t]*\n\s*", self.text(node)))):
                    self.tokens.append(words)
            case _:
                return False
        return True

    def _ends_chain(self, node: Node) -> bool:
        chained = node.parent and node.parent.type in ("member_expression", "call_expression", "subscript_expression")
        return bool(chained) and b"?." in self.text(node)

    def _is_lone_name(self, parameters: Node, parameter: Node) -> bool:
        arrow = parameters.parent is not None and parameters.parent.type == "arrow_function"
        return arrow and re.fullmatch(rb"[\w$]+", self.text(parameter)) is not None


def _without_quoting(escape: re.Match[bytes]) -> bytes:
    return escape[1] if escape[1] in b"\"'" else escape[0]
