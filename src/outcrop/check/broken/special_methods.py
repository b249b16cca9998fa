"""Code that calls a method without naming it, as `with lock:` and `handler(1)` do, once that is gone or reshaped."""

from collections.abc import Iterator

from outcrop.check.broken import unseen, wording
from outcrop.check.broken.absence import Absence, absence
from outcrop.check.broken.change import Change
from outcrop.check.broken.signatures import misfit, signatures_of
from outcrop.check.broken.version import Code, Fault, Version
from outcrop.graph.resolver.members import inherited
from outcrop.graph.resolver.project import Symbol
from outcrop.graph.resolver.values import Declared, Instance
from outcrop.languages.details import ImpliedCall


def files_to_judge(change: Change) -> set[int]:
    return change.files_that_meet(change.with_changed_special_methods)


def faults(change: Change, code: Code) -> Iterator[Fault]:
    if not change.with_changed_special_methods or not code.rules.is_dynamic:
        return
    for call in code.details.implied_calls:
        if code.details.is_guarded(call.line, "arguments") or code.details.is_guarded(call.line, "names"):
            continue
        problems = [
            _problem(change, code, call, value) if type(value) is Instance else "" for value in code.opened(call.value)
        ]
        if problems and all(problems):
            yield Fault(code.path, call.line, problems[0])


def _problem(change: Change, code: Code, call: ImpliedCall, value: Instance) -> str:
    old_class = change.past.counterpart(value.symbol)
    was = _method(change.past, old_class, call) if old_class else None
    if was is None or _misfit(change.past, was, call):
        return ""
    if method := _method(change.now, value.symbol, call):
        problem = _misfit(change.now, method, call)
        return problem and f"The implied call {problem}. {wording.old_and_new(change, was, method)}"
    for name in call.names:
        if absence(code, value, name, is_lost=True) < Absence.IF_LOST or unseen.is_assigned(change, code, name, was):
            return ""
    if change.now.counterpart(was):
        return f"`{change.now.name_of(value.symbol)}` no longer inherits `{change.past.name_of(was)}`."
    return wording.gone(change, was)


def _method(version: Version, owner: Symbol, call: ImpliedCall) -> Symbol | None:
    """Return the method of ours that the call runs."""
    for name in call.names:
        for value in inherited(version.context, owner, name):
            if type(value) is Declared and value.symbol.node:
                return value.symbol
    return None


def _misfit(version: Version, method: Symbol, call: ImpliedCall) -> str:
    if method.definition.name != call.names[0]:  # What is only fallen back on is passed other arguments.
        return ""
    problems = [misfit(signature, call.passed) for signature in signatures_of(version, method)]
    return problems[0] if problems and all(problems) else ""
