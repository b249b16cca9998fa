"""The measurements of `broken_use`: the edits that they make, and how they count."""

import os
import shutil

import pytest

from benchmark.__main__ import main
from benchmark.accuracy.judges.compilers import Error, errors, new_errors
from benchmark.accuracy.mutations import SYNTAX, mutations


@pytest.mark.parametrize(
    ("language", "kind", "before", "after"),
    [
        ("python", "rename", "def f(): f()", "def fRenamed(): f()"),
        ("python", "delete", "@cache\ndef f(): f()", "pass"),
        ("python", "add", "def f(a, b=1): f()", "def f(a, added, b=1): f()"),
        ("python", "drop", "def f(a, *, b): f()", "def f(a): f()"),
        ("typescript", "add", "export const f = (a = 1) => f();", "export const f = (added: number, a = 1) => f();"),
        ("typescript", "move", "export function f() {}\nf();", "\nf();"),
        ("go", "add", "package p\nfunc f(string) { f() }", "package p\nfunc f(string, int) { f() }"),
        ("rust", "delete", "struct S { #[a] size: u8, } // size", "struct S {  } // size"),
        ("java", "drop", "class A { int f(int a) { f(); } }", "class A { int f() { f(); } }"),
    ],
)
def test_a_mutation_edits_the_definition_alone(language, kind, before, after):
    path = f"a{SYNTAX[language].suffix}"

    [mutation] = mutations(language, {path: before.encode()}, seed=0, kinds=[kind])

    assert mutation.edit.files[path].decode() == after


def test_the_body_of_an_edited_definition_is_not_scored():
    source = b"import os\ndef f(\n    a,\n):\n    return a\nf(1)\n"

    [mutation] = mutations("python", {"a.py": source}, seed=0, kinds=["drop"])

    assert [line for line in range(1, 5) if mutation.is_inside("a.py", line)] == [2, 3]


def test_an_error_that_only_moved_is_not_new():
    before = [Error("a.py", 1, "unknown x")]
    after = [Error("a.py", 2, "unknown x"), Error("a.py", 5, "unknown x"), Error("b.py", 1, "unknown x")]

    assert new_errors(before, after) == after[1:]


@pytest.mark.skipif(not shutil.which("javac"), reason="needs javac")
def test_javac_goes_on_after_a_missing_import(tmp_path):
    (tmp_path / "A.java").write_text("import gone.Gone;\nclass A {}\n")
    (tmp_path / "B.java").write_text("class B {\n  int size = new A().size();\n}\n")

    assert [(error.path, error.line) for error in errors("java", tmp_path)] == [("A.java", 1), ("B.java", 2)]


def test_one_overload_is_not_edited_apart_from_the_others():
    source = b"@overload\ndef f(a: int): ...\ndef f(a): ...\n"

    assert not list(mutations("python", {"a.py": source}, seed=0))


@pytest.fixture
def shop(repo, monkeypatch):
    monkeypatch.setenv("OUTCROP_HOME", os.environ["OUTCROP_HOME"])  # A measurement sets it, and this puts it back.
    repo.write({"prices.py": "def total(): ...\n", "cart.py": "from prices import total\n"})
    repo.commit()
    return repo


def test_only_the_commit_that_broke_a_use_is_listed(shop, capsys):
    shop.write({"prices.py": "def amount(): ...\n"})
    shop.commit("Rename total")
    shop.write({"tax.py": "RATE = 1\n"})
    shop.commit("Add a tax")

    assert main(["false-alarms", "--commits", "2", str(shop.root)]) == 0

    commit, finding, *_, row = capsys.readouterr().out.splitlines()
    assert commit.endswith("Rename total: 1 failing")
    assert finding.startswith("  cart.py:1: ")
    assert row == f"| {shop.root.name} | 2 | 1 | 0 |"
