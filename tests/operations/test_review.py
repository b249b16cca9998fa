"""`impact` of a change, as a review."""

import re

import pytest
from markdown_it import MarkdownIt

from outcrop import OutcropError, Workspace
from support import text_of

SHOP = """
    --- pyproject.toml
    [project]
    name = "shop"
    --- shop/__init__.py
    from shop.tax import round_tax, rate

    __all__ = ["round_tax", "rate"]
    --- shop/tax.py
    def round_tax(amount):
        return round(amount)

    def rate(country):
        table = {"de": 19, "fr": 20, "ch": 8}
        return table.get(country.lower(), 0) / 100

    def lonely():
        return 1
    --- shop/cart.py
    from shop.tax import round_tax

    def total(cents):
        return round_tax(
            cents,
        )
    --- shop/refund.py
    from shop.tax import round_tax

    def refund(cents):
        return -round_tax(cents)
    --- tests/test_cart.py
    from shop.cart import total

    def test_total():
        assert total(1)
    --- tests/test_refund.py
    from shop.refund import refund

    def test_refund():
        assert refund(1)
"""


@pytest.fixture
def shop(repo):
    repo.write(SHOP)
    repo.commit()
    repo.git("switch", "-qc", "topic")
    return repo


def review(repo):
    return repo.workspace.impact(since="main")


def places(callers):
    return [(caller.path, caller.line, caller.broken) for caller in callers]


def renames(result):
    return [(each.old_id, each.id, each.edited) for each in result.renames]


def public(result):
    return [(each.change, each.kind, each.name, each.id) for each in result.public]


def headings(text):
    return re.findall(r"(?m)^(\S.*) \([\d,]+\):$", text)


def test_a_review_is_in_the_order_in_which_a_reviewer_reads(shop):
    for number in range(3):
        shop.write({"rates.txt": str(number)})
        shop.replace("shop/tax.py", "def lonely", f"# {number}\ndef lonely")
        shop.commit()
    shop.remember("rounding", "Half to even.", "round_tax")
    shop.commit()
    shop.replace("shop/tax.py", "round_tax(amount)", "round_tax(amount, places)")
    shop.replace("shop/tax.py", "return 1", "return 2")
    shop.commit()
    assert headings(text_of(shop.workspace, "impact", since="HEAD~1"))[:7] == [
        "broken",
        "changed signatures",
        "used from outside",
        "changed, and no test is known to reach it",
        "usually changes with these, and did not",
        "stale memories and documents",
        "tests to run",
    ]


def test_a_signature_comes_with_the_callers_that_were_and_were_not_updated(shop):
    shop.replace("shop/tax.py", "round_tax(amount)", "round_tax(amount, places)")
    shop.replace("shop/cart.py", "        cents,\n", "        cents,\n        2,\n")
    shop.replace("shop/refund.py", "-round_tax(cents)", "0 - round_tax(\n        cents,\n    )")
    result = review(shop)
    (signature,) = result.signatures
    assert (signature.old, signature.new) == ("def round_tax(amount)", "def round_tax(amount, places)")
    assert places(signature.updated) == [("shop/cart.py", 4, False)]
    assert places(signature.not_updated) == [("shop/refund.py", 4, True)]
    assert [(each.path, each.line) for each in result.broken] == [("shop/refund.py", 4)]


def test_a_comment_among_the_parameters_is_no_new_signature(shop):
    shop.replace("shop/tax.py", "round_tax(amount)", "round_tax(  # type: ignore\n    amount,\n)")
    assert review(shop).signatures == []


def test_a_renamed_function_is_a_rename_with_the_callers_that_were_missed(shop):
    for path in ("shop/tax.py", "shop/cart.py", "shop/__init__.py"):
        shop.replace(path, "round_tax", "tax")
    result = review(shop)
    assert renames(result) == [("shop/tax.py::round_tax", "shop/tax.py::tax", False)]
    assert not {"deleted", "added"} & {change.change for change in result.changes}
    (signature,) = result.signatures
    assert (places(signature.updated), places(signature.not_updated)) == (
        [("shop/cart.py", 4, False)],
        [("shop/refund.py", 1, True), ("shop/refund.py", 4, True)],
    )
    assert public(result) == [("renamed", "export", "shop", "shop/tax.py::tax")]


def test_a_moved_file_is_one_rename_and_only_its_edits_are_changes(shop):
    shop.git("mv", "shop/tax.py", "shop/duty.py")
    shop.replace("shop/duty.py", "return 1", "return 2")
    for path in ("shop/refund.py", "shop/cart.py", "shop/__init__.py"):
        shop.replace(path, "shop.tax", "shop.duty")
    result = review(shop)
    assert renames(result) == [("shop/tax.py", "shop/duty.py", True)]
    assert [(each.change, each.id) for each in result.changes if each.path in ("shop/tax.py", "shop/duty.py")] == [
        ("renamed", "shop/duty.py"),
        ("body", "shop/duty.py::lonely"),
    ]
    assert (result.broken, result.public) == ([], [])


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (
            {"a.go": "package a\ntype Box struct { n int }\nfunc Size(b Box) int { return b.n }\n"},
            {
                "a.go": "package a\ntype Box struct { n int }\n",
                "b.go": "package a\n\nfunc Size(b Box) int {\n\treturn b.n\n}\n",
            },
            [("a.go::Size", "b.go::Size", False)],
        ),
        (
            {"a.ts": "export class Cart {\n  add(n: number) { return n + 1 }\n  drop() {}\n}\n"},
            {"a.ts": "export class Basket {\n  add(n: number) { return n + 1 }\n  drop() {}\n}\n"},
            [("a.ts::Cart", "a.ts::Basket", False)],
        ),
        (
            {"a.py": "def mean(xs):\n    total = sum(x * x for x in xs if x > 0)\n    return total / len(xs)\n"},
            {"a.py": "def average(xs):\n    total = sum(x * x for x in xs if x > 1)\n    return total / len(xs)\n"},
            [("a.py::mean", "a.py::average", True)],
        ),
        (
            {"a.py": "def start(): ...\ndef keep(): return 1\n"},
            {"a.py": "def keep(): return 1\ndef stop(): ...\n"},
            [],
        ),
    ],
    ids=["moved", "class", "edited", "only trivial alike"],
)
def test_what_counts_as_a_rename(repo, before, after, expected):
    repo.write(before)
    repo.commit()
    assert renames(repo.write(after).impact()) == expected


def test_exports_that_are_deleted_withdrawn_or_new_are_listed_and_inner_code_is_not(shop):
    shop.replace("shop/tax.py", "def round_tax(amount):\n    return round(amount)\n", "")
    shop.replace("shop/tax.py", "lonely()", "lonely(x)")
    shop.write({"shop/__init__.py": 'from shop.cart import total\n\n__all__ = ["total"]\n'})
    assert public(review(shop)) == [
        ("removed", "export", "shop", "shop/__init__.py::rate"),
        ("removed", "export", "shop", "shop/tax.py::round_tax"),
        ("added", "export", "shop", "shop/__init__.py::total"),
    ]


ROUTES = """
    --- app.py
    from flask import Flask

    app = Flask(__name__)

    @app.get("/orders")
    def orders():
        return [1]

    @app.get("/old")
    def old():
        return "old"
    --- tests/test_app.py
    from app import app

    def test_orders():
        app.test_client().get("/orders")
"""


def test_routes_are_listed_and_one_that_a_test_requests_is_not_untested(repo):
    repo.write(ROUTES)
    repo.commit()
    repo.replace("app.py", "[1]", "[2]")
    result = repo.replace(
        "app.py", '"/old")\ndef old():\n    return "old"', '"/new")\ndef new():\n    return 1'
    ).impact()
    assert [(each.change, each.name) for each in result.public] == [
        ("removed", "GET /old"),
        ("added", "GET /new"),
        ("body", "GET /orders"),
    ]
    assert [(each.path, each.names) for each in result.untested] == [("app.py", ["new"])]


def test_only_changed_code_that_no_test_reaches_is_untested(shop):
    shop.replace("shop/tax.py", "round(amount)", "int(amount)")
    shop.replace("shop/tax.py", "return 1", "return 2")
    assert [(each.path, each.names) for each in review(shop).untested] == [("shop/tax.py", ["lonely"])]


@pytest.mark.parametrize(
    ("files", "source", "test", "names", "command"),
    [
        (
            {},
            ("m.py", "def f(): return 1\n"),
            "from m import f\ndef test_N(): f()\n",
            "test_N.py",
            "pytest test_A.py test_B.py",
        ),
        (
            {"go.mod": "module m\n"},
            ("m.go", "package m\nfunc F() int { return 1 }\n"),
            'package p\nimport ("testing"; "m")\nfunc TestN(t *testing.T) { m.F() }\n',
            "N/p_test.go",
            "go test ./A ./B",
        ),
        (
            {"web/package.json": '{"devDependencies": {"vitest": "1"}}'},
            ("web/m.ts", "export function f() { return 1 }\n"),
            "import { f } from './m'\ntest('N', () => { f() })\n",
            "web/N.test.ts",
            "cd ./web && npx vitest run A.test.ts B.test.ts",
        ),
        (
            {"pom.xml": "<project/>"},
            ("src/main/java/M.java", "class M { static int f() { return 1; } }\n"),
            "import org.junit.jupiter.api.Test;\nclass NTest { @Test void runs() { M.f(); } }\n",
            "src/test/java/NTest.java",
            "mvn test -Dtest=ATest,BTest",
        ),
        (
            {"Cargo.toml": '[package]\nname = "m"\n'},
            ("src/lib.rs", "pub fn f() -> i32 { return 1; }\n"),
            "#[test]\nfn runs() { m::f(); }\n",
            "tests/N.rs",
            "cargo test --test=A --test=B",
        ),
    ],
    ids=["pytest", "go", "vitest", "maven", "cargo"],
)
def test_each_runner_has_one_command(repo, files, source, test, names, command):
    repo.write(files | dict([source]) | {names.replace("N", name): test.replace("N", name) for name in "AB"})
    repo.commit()
    result = repo.replace(source[0], "return 1", "return 2").impact()
    assert [(each.command, each.files) for each in result.commands] == [(command, 2)]


def break_many(repo, callers, others):
    helpers = "".join(f"def helper_with_a_long_name_{number}(first): return {number}\n" for number in range(others))
    repo.write({"lib.py": "def f(a): ...\n" + helpers})
    repo.write({f"user{number}.py": "from lib import f\nf(1)\n" for number in range(callers)})
    repo.commit()
    repo.replace("lib.py", "(first)", "(first, second)")
    repo.replace("lib.py", "f(a)", "f(a, b)")


def test_nothing_broken_is_hidden_by_what_matters_less(repo):
    break_many(repo, callers=30, others=150)
    text = text_of(repo.workspace, "impact", since="HEAD")
    assert len(text.encode()) < 8000
    assert all(f"  user{number}.py:2: " in text for number in range(30))
    assert "more: only=signatures offset=" in text
    assert "changed" not in headings(text)


def test_a_comment_stays_within_githubs_limit(repo):
    break_many(repo, callers=0, others=200)
    repo.replace("lib.py", "second", "second" * 60)
    text = text_of(repo.workspace, "impact", format="markdown")
    assert 50_000 < len(text.encode()) < 65_536
    assert "more: `only=signatures offset=" in text


def test_text_of_the_repository_is_never_markup(repo):
    path = "@octocat/<img src=x> `a` *b* #1 [c](d)\n# e.py"
    test = "test_```\n<b>.py"
    repo.write({"m.py": "def g(): return 1\n", path: "def f(a): ...\n", test: "from m import g\ndef test_g(): g()\n"})
    repo.commit()
    repo.replace("m.py", "1", "2")
    repo.write({path: "def f(a, b='`` </details> @octocat <b>'): ...\n"})
    tokens = MarkdownIt().parse(text_of(repo.workspace, "impact", format="markdown"))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "code_inline"}
    assert not re.search("octocat|<|#", "".join(child.content for child in inline if child.type == "text"))
    assert "def f(a, b='`` </details> @octocat <b>')" in [child.content for child in inline]
    for token in tokens:
        if token.type == "html_block":
            assert re.fullmatch(r"<details><summary>[\w ,]+\(\d+\)</summary>\n|</details>\n?", token.content)
    assert [token.content for token in tokens if token.type == "fence"] == [f"pytest '{test}::test_g'\n"]


def test_a_secret_in_an_old_signature_is_masked(repo):
    secret = "ghp_" + "aB3dE5fG7hI9" * 3
    repo.write({"a.py": f'def f(token="{secret}"): ...\n'})
    repo.commit()
    text = text_of(repo.write({"a.py": "def f(token): ...\n"}), "impact")
    assert "was def f(token=" in text
    assert secret not in text


def test_a_kept_answer_follows_a_further_edit(repo):
    repo.write({f"m{number}.py": "def f(): ...\n" for number in range(5)} | {"user.py": "import m0\ndef u(): m0.f()\n"})
    repo.commit()
    repo.write({f"m{number}.py": "x = 1\n" for number in range(5)})
    for _ in range(2):
        assert [each.id for each in repo.workspace.impact().dependents] == ["user.py::u"]
    repo.write({"user.py": "import m0\n\ndef u(): m0.f()\n"})
    assert [each.line for each in repo.workspace.impact().dependents] == [3]


def test_a_list_of_the_review_needs_a_change(shop):
    with pytest.raises(OutcropError, match="about a change"):
        shop.workspace.impact("rate", only="broken")


def test_a_kept_finding_gives_way_to_a_generated_module(repo):
    repo.write({f"app/m{number}.py": "x = 1\n" for number in range(5)} | {"app/__init__.py": ""})
    repo.write({".gitignore": "*.so\n", "app/fast.py": "def f(): ...\n", "app/user.py": "from app.fast import f\n"})
    repo.commit()
    repo.write({f"app/m{number}.py": "x = 2\n" for number in range(5)})
    (repo.root / "app/fast.py").unlink()

    def failing():
        with Workspace.open(repo.root) as workspace:
            return [each.path for each in workspace.impact().broken if each.fails]

    assert failing() == failing() == ["app/user.py"]
    repo.write({"app/fast.so": b"\0"})
    assert failing() == []


def test_a_validator_runs_for_the_tests_of_its_class_and_a_new_plain_method_does_not(repo):
    model = "from pydantic import BaseModel, field_validator\nclass User(BaseModel):\n    name: str\n"
    repo.write({"user.py": model, "test_user.py": "from user import User\ndef test_user(): User(name='a')\n"})
    repo.commit()
    more = "    @field_validator('name')\n    def trim(cls, name): return name\n    def greet(self): ...\n"
    assert [each.names for each in repo.write({"user.py": model + more}).impact().untested] == [["User.greet"]]
