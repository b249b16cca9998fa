"""Whether an occurrence of the old name is the symbol's, something else's, or neither for sure."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Literal

from outcrop.analysis.uses import may_be_ours
from outcrop.graph.keys import key_of
from outcrop.rename.family import Family
from outcrop.rename.meanings import Meaning
from outcrop.rename.occurrences import Occurrence

Verdict = Literal["ours", "other", "possible", "string", "document"]


def verdicts_on(
    family: Family, file: int, occurrences: Sequence[Occurrence], meanings: Mapping[int, Meaning]
) -> dict[int, Verdict]:
    """Return them by offset. A variable that is defined or imported as the symbol is renamed wherever it stands."""
    verdicts = {each.start: _verdict_on(family, file, each, meanings[each.start]) for each in occurrences}
    sources = {each.start for each in occurrences if each.defines or each.role == "import"}
    for imported, alias in pairwise(occurrences):
        # Python's `import total as total` is no alias. It marks a re-export.
        is_its_alias = (imported.role, alias.role, imported.end + len(" as ")) == ("import", "binder", alias.start)
        if alias.home and is_its_alias:
            verdicts[alias.start] = verdicts[imported.start]
            sources.add(alias.start)
    homes = {each.home for each in occurrences if each.start in sources and verdicts[each.start] == "ours"}
    for each in occurrences:
        if each.home and each.home in homes and verdicts[each.start] != "ours":
            # What else is imported into that variable, as a fallback is, has its name from elsewhere.
            verdicts[each.start] = "possible" if each.start in sources else "ours"
    return verdicts


def _verdict_on(family: Family, file: int, occurrence: Occurrence, meaning: Meaning) -> Verdict:
    rules = family.rules
    is_of_member = any(map(family.is_member, family.members.values()))
    defined = {key_of(file, slot) for slot in occurrence.defines}
    if defined & family.members.keys():
        return "ours"

    meant = (meaning.targets | defined) & family.namesakes.keys()
    others = [family.namesakes[key] for key in meant - family.members.keys()]
    if occurrence.role in ("shorthand", "pattern"):  # It is two names, and one may well be something else's.
        others = [node for node in others if family.is_member(node) == is_of_member]
    if meant & family.members.keys():
        is_variable = occurrence.is_local or any(node.kind == "variable" and node.file == file for node in others)
        if occurrence.role == "binder" or (is_variable and occurrence.role == "name"):
            return "other"  # It is a variable that holds the symbol. If not, the proof finds that it must change.
        if occurrence.role == "pattern":  # The variable that it defines keeps its name.
            others = [node for node in others if node.key not in defined]
        return "possible" if others or occurrence.role == "ambiguous" else "ours"

    if occurrence.role == "comment":
        return "document"
    if others:
        may_stand_in = bool(defined) and any(map(family.may_be_tied_to, others))
        return "possible" if meaning.is_doubtful or may_stand_in else "other"
    if occurrence.role in ("string", "export"):
        return "string"
    is_a_librarys = meaning.outside and not meaning.is_doubtful and occurrence.role not in ("shorthand", "pattern")
    may_be_passed_on = rules.is_duck_typed and any(may_be_ours(family.target, name) for name in meaning.outside)
    if is_a_librarys and not may_be_passed_on:
        return "other"
    return "other" if _cannot_be_ours(family, occurrence, meaning, is_of_member) else "possible"


def _cannot_be_ours(family: Family, occurrence: Occurrence, meaning: Meaning, is_of_member: bool) -> bool:
    """Return whether the syntax alone rules out a place of which the resolver knows nothing."""
    rules = family.rules
    match occurrence.role:
        case "binder":
            return not occurrence.is_free
        case "label" | "pattern":
            return not is_of_member and not rules.modules_are_objects
        case "shorthand":
            return not is_of_member and occurrence.is_local
        case "name":
            may_be_a_variant = occurrence.name[0].isupper()  # A wildcard can bring those of an enum into scope.
            if is_of_member and rules.members_need_receiver and not (occurrence.is_free or may_be_a_variant):
                return True
            # Where a member needs no receiver, a variable does not hide a method.
            return occurrence.is_local and (rules.members_need_receiver or not meaning.is_called)
    return False
