"""How much a match in a file is worth, before anything is known of the query."""

import re

from outcrop.languages import NAMED

MEMORY_WEIGHT = 80
KIND_SHARES = {"route": 70}
"""Percentages. A route is short and full of its handler's words, and the handler is what people look for."""
_SIDELINE = re.compile(
    r"(?i)(^|/)(examples?|samples?|demos?|bench(marks?)?|fixtures?|vendor(ed)?|third[_-]party|locales?)/"
)


def weight_of(path: str, language: str, is_test: bool) -> int:
    """Return a percentage. People mostly look for the product's code, not for what exercises or describes it."""
    weight = 100 if NAMED[language].is_code else 60
    return weight * 6 // 10 if is_test or _SIDELINE.search(path) else weight
