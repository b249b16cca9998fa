"""What a committed rename does to files and to memories."""

import os
import sys

import pytest

from outcrop.errors import Refusal
from outcrop.worktree.file_transaction import FileTransaction
from support import text_of

SHOP = {
    "tax.py": "def total():\n    return 1\n",
    "pay.py": "from tax import total\n\n\ndef pay():\n    return total()\n",
}
JAVA = {
    "shop/Cart.java": "package shop;\npublic class Cart {\n    Cart() {}\n}\n",
    "shop/Pay.java": "package shop;\nclass Pay { Cart cart = new Cart(); }\n",
}


def on_disk(repo, suffix):
    return {path.relative_to(repo.root).as_posix(): path.read_text() for path in repo.root.rglob(f"*{suffix}")}


def test_a_dry_run_shows_the_diff_with_secrets_masked_and_writes_nothing(repo):
    files = SHOP | {"key.py": 'from tax import total\npassword = "h7Kq92LmZx41Vb"\ntotal()\n'}
    text = text_of(repo.write(files), "rename", target="total", new="amount")
    assert "-    return total()\n+    return amount()" in text
    assert "password" in text
    assert "h7Kq92LmZx41Vb" not in text
    assert on_disk(repo, ".py") == files


@pytest.mark.parametrize(
    ("start", "encoding"), [("\ufeff", "utf-8"), ("# coding: latin-1\r\n", "latin-1"), ("\ufeff", "utf-16-le")]
)
def test_line_endings_marks_encodings_and_modes_are_kept(repo, start, encoding):
    text = start + "# café\r\ndef total():\r\n    return 'é', total\n"
    workspace = repo.write({"tax.py": text.encode(encoding)})
    (repo.root / "tax.py").chmod(0o755)
    workspace.rename("total", "amount", commit=True)
    assert (repo.root / "tax.py").read_bytes() == text.replace("total", "amount").encode(encoding)
    assert sys.platform == "win32" or os.access(repo.root / "tax.py", os.X_OK)


def test_a_plan_that_has_changed_since_it_was_seen_is_not_written(repo):
    version = repo.write(SHOP).rename("total", "amount").version
    result = repo.replace("pay.py", "total()", "total() + 1").rename(
        "total", "amount", commit=True, expect_version=version
    )
    assert (result.status, result.exit_status) == ("aborted_conflicts", 1)
    assert on_disk(repo, ".py")["tax.py"] == SHOP["tax.py"]


def test_a_file_that_changes_during_the_write_undoes_the_others(repo, monkeypatch):
    replace = FileTransaction._replace

    def meddle(transaction, path):
        replace(transaction, path)
        (repo.root / "tax.py").write_text("# Edited\n")

    monkeypatch.setattr(FileTransaction, "_replace", meddle)
    with pytest.raises(Refusal, match=r"tax\.py changed meanwhile"):
        repo.write(SHOP).rename("total", "a", commit=True)
    assert on_disk(repo, ".py") == SHOP | {"tax.py": "# Edited\n"}


def test_a_java_file_follows_its_class_and_so_does_a_memory_of_it(repo):
    repo.write(JAVA)
    repo.remember("carts", "Carts start empty.", "shop/Cart.java::Cart")
    repo.workspace.rename("shop/Cart.java::Cart", "Basket", commit=True)
    expected = {path.replace("Cart", "Basket"): text.replace("Cart", "Basket") for path, text in JAVA.items()}
    assert on_disk(repo, ".java") == expected
    assert repo.workspace.recall().memories[0].freshness == "current"


def test_a_failure_after_a_file_has_moved_puts_it_back(repo, monkeypatch):
    failures = [OSError(5, "Input/output error")]

    def fail_once(transaction, entries):
        if failures:
            raise failures.pop()

    monkeypatch.setattr(FileTransaction, "_sync", fail_once)
    with pytest.raises(Refusal, match="Every file is as it was"):
        repo.write(JAVA).rename("shop/Cart.java::Cart", "Basket", commit=True)
    assert on_disk(repo, ".java") == JAVA


def test_current_memories_stay_current_and_a_stale_one_stays_stale(repo):
    repo.write(SHOP | {"old.py": "from tax import total\n\n\ndef old():\n    return total() + 1\n"})
    for label, evidence in (
        ("itself", "tax.py::total"),
        ("caller", "pay.py::pay"),
        ("file", "pay.py"),
        ("old", "old.py::old"),
    ):
        repo.remember(label, "It holds.", evidence)
    result = repo.replace("old.py", "+ 1", "+ 2").rename("total", "amount", commit=True)
    freshness = {memory.label: memory.freshness for memory in repo.workspace.recall().memories}
    assert freshness == {"itself": "current", "caller": "current", "file": "current", "old": "stale"}
    assert sorted(result.memories) == ["caller", "file", "itself"]
