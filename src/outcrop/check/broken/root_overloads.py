"""Calls that have lost an overload of a method which every object has, as `price.toString(locale)` can.

The name is still there, and so is a method that is not ours. So `names` and `calls` both pass such a call.
"""

from collections.abc import Iterator

from outcrop.check.broken.absence import is_closed
from outcrop.check.broken.change import Change
from outcrop.check.broken.gaps import meaning_of, naming_term
from outcrop.check.broken.signatures import misfit, signatures_of
from outcrop.check.broken.version import Code, Fault
from outcrop.graph.resolver.values import symbol_of
from outcrop.languages.facts import EdgeKind, Op, Site


def faults(change: Change, code: Code) -> Iterator[Fault]:
    for name, most in code.rules.libraries.root_arguments if code.rules.libraries else ():
        for site in code.sites_by_token.get(name, ()):
            if site.kind != EdgeKind.CALLS or not _fits_nothing(code, site, most):
                continue
            earlier = change.earlier_sites(code, site)
            if not earlier or any(_fits_nothing(old, each, most) for old, each in earlier):
                continue
            was = meaning_of(earlier[0][0], earlier[0][1].term)
            if lost := symbol_of(was) if was else None:
                message = f"No `{change.past.name_of(lost)}` takes these arguments any more, in {lost.source.path}."
                yield Fault(code.path, site.line, message)


def _fits_nothing(code: Code, site: Site, most: int) -> bool:
    """`most` is the number of arguments that the root class's own method can take."""
    term = naming_term(code, site.term)
    step = code.terms[term]
    owners = [symbol_of(each) for each in code.opened(step.subject)] if step.op == Op.MEMBER else []
    if not owners or not all(owner and owner.node and is_closed(code.version, owner) for owner in owners):
        return False
    calls = code.details.calls.get((site.line, site.token), ())
    if len(calls) != 1 or calls[0].positions <= most or code.details.is_guarded(site.line, "arguments"):
        return False
    ours = [symbol for each in code.evaluate(term) if (symbol := symbol_of(each)) and symbol.node]
    overloads = [signatures_of(code.version, each) for each in ours]
    return all(overloads) and all(misfit(each, calls[0]) for signatures in overloads for each in signatures)
