import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outcrop import OutcropError, Workspace
from outcrop.xray import ledger, storage
from support import text_of

CART = """
    --- shop/cart.py
    class Cart:
        def total(self): pass
    def empty(): pass
    --- web/[id]/page.py
    def page(): pass
    """


def picked(workspace, *targets, **selector):
    return [node.id for node in workspace.xray_retag(targets, **selector).nodes]


def test_a_node_must_fit_every_part_of_a_selector(repo):
    workspace = repo.write(CART)
    assert picked(workspace, "Cart", "shop/cart.py") == ["shop/cart.py", "shop/cart.py::Cart"]
    assert picked(workspace, "Cart", kind=["method"]) == ["shop/cart.py::Cart.total"]
    assert picked(workspace, path=["*.py"], kind=["function"]) == ["shop/cart.py::empty", "web/[id]/page.py::page"]
    assert picked(workspace, path=["web/[id]"], kind=["file"]) == ["web/[id]/page.py"]
    assert picked(workspace, path=["./shop/"], kind=["function"], state=["overgrowth"]) == ["shop/cart.py::empty"]
    with pytest.raises(OutcropError, match="Nothing is selected"):
        workspace.xray_retag(add=["all"])


def test_tags_are_added_removed_and_set_only_on_a_commit(repo):
    workspace = repo.write(CART)

    def retag(**change):
        workspace.xray_retag(["Cart"], **change)
        return workspace.xray_retag(["Cart"]).nodes[0].tags

    assert retag(add=["team:pay"]) == []
    assert not (repo.root / ".outcrop").exists()
    assert retag(add=["team:pay", 'größe "x"', "hot"], commit=True) == ['größe "x"', "hot", "team:pay"]
    assert picked(workspace, tag=["team:*"]) == picked(workspace, tag=['größe "x"']) == ["shop/cart.py::Cart"]
    assert picked(workspace, tag=["team"]) == []
    assert retag(remove=["team:*", "hot"], commit=True) == ['größe "x"']
    workspace.xray_paint(commit=True)
    assert retag(set=["new"], commit=True) == ["new", "xray:state:overgrowth"]
    for tag in ("xray:state:bedrock", "BLUEPRINT", "a*", "a\nb", "ghp_" + "a1" * 18):
        with pytest.raises(OutcropError, match="Choose another"):
            retag(add=[tag], commit=True)


def test_a_plan_that_has_changed_is_not_written(repo):
    workspace = repo.write(CART)
    plan = {"kind": ["function"], "add": ["old"]}
    version = workspace.xray_retag(**plan).version
    repo.write({"new.py": "def new(): pass\n"})
    result = workspace.xray_retag(**plan, commit=True, expect_version=version)
    assert (result.status, result.exit_status) == ("aborted_conflicts", 1)
    assert (picked(workspace, tag=["old"]), workspace.xray_ledger().total) == ([], 0)


def test_a_tag_stays_with_its_overload(repo):
    def write(*types):
        repo.write({"A.java": "class A {\n" + "".join(f"void f({each} x) {{}}\n" for each in types) + "}\n"})
        return [node.line - 2 for node in repo.workspace.xray_retag(tag=["mine"]).nodes]

    write("long")
    repo.workspace.xray_retag(["A.f"], add=["mine"], commit=True)
    assert write("int") == [0]
    repo.workspace.xray_retag(["A"], add=["other"], commit=True)
    assert write("char", "int") == [1]
    repo.workspace.xray_retag(["A"], remove=["other"], commit=True)
    assert write("char") == []
    assert write("byte", "char", "int") == [2]


def test_tags_and_the_ledger_outlast_git_init_the_cache_a_clean_and_a_move(repo, tmp_path):
    repo.write(CART).xray_retag(["Cart"], add=["mine"], commit=True)
    repo.commit()
    assert ".outcrop" not in repo.git("ls-files")
    assert picked(repo.workspace, tag=["mine"]) == ["shop/cart.py::Cart"]
    repo.workspace.xray_retag(["empty"], add=["mine"], commit=True)
    repo.git("worktree", "add", "-q", tmp_path / "sibling")
    with Workspace.open(tmp_path / "sibling") as sibling:
        sibling.xray_retag(["web/[id]/page.py::page"], add=["mine"], commit=True)
    repo.git("clean", "-xdfq")
    repo.workspace.close()
    shutil.rmtree(os.environ["OUTCROP_HOME"])
    with Workspace.open(repo.root.rename(tmp_path / "moved")) as moved:
        assert len(picked(moved, tag=["mine"])) == 3
        assert [entry.branch for entry in moved.xray_ledger().entries] == ["sibling", "main", None]


def test_damaged_tags_are_reported_and_never_overwritten(repo):
    repo.write(CART).xray_retag(["Cart"], add=["mine"], commit=True)
    file = repo.root / ".outcrop/xray/tags.json"
    file.write_text(cut := file.read_text()[:-3])
    with pytest.raises(OutcropError, match=r"tags\.json cannot be read"):
        repo.workspace.xray_paint(commit=True)
    assert file.read_text() == cut


def test_racing_writers_lose_no_tag_and_repeat_no_number(repo):
    repo.write(CART).index()

    def write(agent):
        with Workspace.open(repo.root, watch=False) as own:
            return [own.xray_retag(["Cart"], add=[f"{agent}{n}"], commit=True).ledger_sequence for n in range(5)]

    with ThreadPoolExecutor(4) as pool:
        assert sorted(number for numbers in pool.map(write, "abcd") for number in numbers) == list(range(1, 21))
    assert len(repo.workspace.xray_retag(["Cart"]).nodes[0].tags) == 20


def test_the_ledger_says_who_changed_what_and_reports_a_torn_line(repo):
    workspace = repo.write(CART)
    workspace.xray_retag(["Cart"], add=["mine"], commit=True, agent_id="ada\n2 forged")
    with open(workspace.xray_ledger().path, "ab") as file:
        file.write(b'{"format":1,"sequence":2,"ti')
    assert workspace.xray_paint(commit=True).ledger_sequence == 3
    result = workspace.xray_ledger()
    assert [(each.sequence, each.verb) for each in result.entries] == [(3, "paint"), (1, "retag")]
    assert ([each.line for each in result.damaged], result.exit_status) == ([2], 1)
    assert "retag by ada 2 forged: add mine on 1 node (shop/cart.py::Cart)" in text_of(workspace, "xray_ledger")
    assert workspace.xray_ledger(verb="retag").total == 1


def test_a_write_stands_when_the_ledger_fails(repo):
    workspace = repo.write(CART)
    os.makedirs(workspace.xray_ledger().path)
    text = text_of(workspace, "xray_retag", targets=["Cart"], add=["mine"], commit=True)
    assert "Committed, but the ledger does not have it" in text
    assert picked(workspace, tag=["mine"]) == ["shop/cart.py::Cart"]


@settings(max_examples=25)
@given(st.lists(st.text(max_size=20) | st.binary(max_size=20), max_size=6))
def test_every_entry_comes_back_in_order_whatever_lies_between(tmp_path_factory, steps):
    root, written = str(tmp_path_factory.mktemp("ledger")), []
    for step in ["first", *steps]:
        if isinstance(step, str):
            written.append((ledger.append(root, "retag", step, "v", "summary", [step]), step, [step]))
        else:
            with open(os.path.join(storage.folder(root), "ledger.jsonl"), "ab") as file:
                file.write(step)
    assert [(each.sequence, each.agent, each.changed) for each in ledger.read(root).entries] == written
    assert len({sequence for sequence, _, _ in written}) == len(written)
