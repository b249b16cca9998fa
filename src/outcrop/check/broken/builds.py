"""Whether the usual build compiles a file, and with which others. Else a name may mean what another build defines."""

from outcrop.check.broken.change import Change
from outcrop.check.broken.gaps import gap_in, naming_term
from outcrop.check.broken.version import Code
from outcrop.graph.resolver.values import symbol_of
from outcrop.languages.facts import CHILD, Site
from outcrop.languages.language import Module


def is_built(code: Code) -> bool:
    project = code.version.project
    if code.rules.whole_packages and code.source.is_conditional:
        return False
    if not code.language.is_built(project, code.path):
        return False
    path = code.language.declaring_file(project, code.path)
    parent = code.version.code(path) if path else None
    if parent is None:
        return True
    declarations = [
        site for site in parent.sites_by_token.get(CHILD, ()) if Module(code.path) in parent.evaluate(site.term)
    ]
    return is_built(parent) and any(not parent.details.is_guarded(site.line, "names") for site in declarations)


def lines_across_programs(change: Change, code: Code, lines: set[int]) -> set[int]:
    """Return those lines that are or were taken to use a class which is not compiled with them, but is a namesake."""
    return {
        site.line
        for site in (code.facts.sites if code.rules.libraries else ())
        if site.line in lines
        and any(_reaches_another_program(*each) for each in [(code, site), *change.earlier_sites(code, site)])
    }


def _reaches_another_program(code: Code, site: Site) -> bool:
    gap = gap_in(code, site.term)
    for value in gap.holders if gap else code.evaluate(naming_term(code, site.term)):
        symbol = symbol_of(value)
        if symbol is None or not symbol.node:
            continue
        has_package = any(name.endswith(".") for name in symbol.source.interface.shared)
        if not code.language.may_use(code.version.project, code.path, symbol.source.path, has_package=has_package):
            return True
    return False
