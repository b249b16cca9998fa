"""A mixin's method is reached by the calls of what it hides in another base."""

TOKENS = """
    --- mixins.py
    class Aliased:
        def alias(self): ...
    class Late:
        def alias(self): ...
    --- tokens.py
    class Token:
        def alias(self): ...
        def has_alias(self):
            return self.alias()
    class Group(Token): ...
    --- names.py
    from mixins import Aliased, Late
    from tokens import Group
    class Name(Aliased, Group, Late): ...
    """


def callers_by_dispatch(repo, target):
    return [site.id for site in repo.workspace.show(target).dispatch_callers]


def test_a_mixin_is_called_in_place_of_a_later_base(repo):
    repo.write(TOKENS)
    assert callers_by_dispatch(repo, "Aliased.alias") == ["tokens.py::Token.has_alias"]
    assert "tokens.py::Token.has_alias" in [each.id for each in repo.workspace.impact("Aliased.alias").dependents]
    assert callers_by_dispatch(repo, "Late.alias") == []


def test_a_new_order_of_bases_changes_which_mixin_is_called(repo):
    repo.write(TOKENS)
    assert callers_by_dispatch(repo, "Late.alias") == []
    repo.replace("names.py", "(Aliased, Group, Late)", "(Late, Group, Aliased)")
    assert callers_by_dispatch(repo, "Late.alias") == ["tokens.py::Token.has_alias"]
    assert callers_by_dispatch(repo, "Aliased.alias") == []


def test_the_top_of_a_diamond_hides_nothing_below_it(repo):
    repo.write("""
        --- m.py
        class Top:
            def run(self): ...
        class Left(Top): ...
        class Right(Top):
            def run(self): ...
        class Bottom(Left, Right): ...
        def use(right: Right):
            right.run()
        """)
    assert callers_by_dispatch(repo, "Top.run") == []
