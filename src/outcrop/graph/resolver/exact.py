"""Evaluating terms so that what is not known stays in sight.

To find edges, the resolver makes the most of what it knows: `Cart & Unknown` is a `Cart`, and so is
`const cart: any = new Cart()`. That will not do to say that a value *lacks* a member. Here the first is `Cart` and
`OPAQUE`, and the second only `OPAQUE`.
"""

from outcrop.graph.resolver import calls, members
from outcrop.graph.resolver.evaluator import Evaluator
from outcrop.graph.resolver.project import Project, Source
from outcrop.graph.resolver.values import ATTRIBUTE, TypeVariable, Values, merged
from outcrop.languages.facts import NO_MEMBERS, Op, Term
from outcrop.languages.language import External

OPAQUE = External("<unknown>", ATTRIBUTE)
"""A value that may have any member."""
NARROWER = External("<narrower>", ATTRIBUTE)
"""Beside some types, it says that the value may be known to be of a subtype."""


class ExactResolver:
    """A `Context` for a project that no other resolver uses."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.memo = project.memo

    def value_of(self, source: Source, term: int) -> Values:
        return self.memo.ask((source, term), self._evaluated, source, term) if term else ()

    def _evaluated(self, source: Source, term: int) -> Values:
        return ExactEvaluator(self, source).evaluate(term)

    member = members.member
    signatures = calls.signatures_of


class ExactEvaluator(Evaluator):
    def evaluate(self, position: int) -> Values:
        if not self._known.get(position):
            self._known[position] = self._exactly(position) or (OPAQUE,)
        return self._known[position]

    def opened(self, position: int) -> Values:
        return super().opened(position) or (OPAQUE,)

    def _exactly(self, position: int) -> Values:
        term = self._source.terms[position]
        match term.op:
            case Op.FIRST:  # The later choices are only guesses at what the first would have been.
                return self.evaluate(term.arguments[0])
            case Op.NAME if term.name == NO_MEMBERS:
                return (External(NO_MEMBERS, ATTRIBUTE),)
            case Op.UNION if self._source.terms[term.arguments[0]].op == Op.MODULE:
                return self._with_declarations(term)
            case Op.TYPE_VARIABLE:  # Its bound stands in where a type argument is not known.
                return (TypeVariable(term.name, (*self.opened(term.subject), NARROWER)),)
            case Op.PARAMETER if self._is_overloaded(term.subject):  # A function for all overloads may take anything.
                return merged([super().evaluate(position), (NARROWER,)])
            case Op.NARROWED if self._is_test_unknown(term):
                return merged([self.opened(term.subject), (NARROWER,)])
            case Op.EXCLUDED if self._is_test_unknown(term):
                return self.evaluate(term.subject)
        return super().evaluate(position)

    def _with_declarations(self, union: Term) -> Values:
        """Beside a module there may be a file that declares its types. That there is none hides nothing."""
        module, *others = map(self.evaluate, union.arguments)
        return merged([module, *[values for values in others if values != (OPAQUE,)]])

    def _is_overloaded(self, position: int) -> bool:
        language = self._source.language
        return sum(1 for each in self.opened(position) for _ in self._context.signatures(each, language)) > 1

    def _is_test_unknown(self, narrowing: Term) -> bool:
        tested = narrowing.arguments[0]
        return self._source.terms[tested].op != Op.TAG and OPAQUE in self.opened(tested)
