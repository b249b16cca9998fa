"""Whether the usual build compiles a file. In one that it leaves out, a name may mean what another build defines."""

from outcrop.check.broken.version import Code
from outcrop.languages.facts import CHILD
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
