"""Indexing and queries write nothing in the workspace, and run neither its code nor a program that its config names."""

import json
import os
import subprocess
import sys

import pytest

_KEYS = """core.fsmonitor core.pager core.editor core.sshCommand core.askPass core.alternateRefsCommand
    filter.x.clean filter.x.smudge filter.y.process diff.external diff.x.textconv diff.x.command gpg.program
    credential.helper pager.config pager.ls-files pager.diff-tree pager.rev-list"""


def snapshot(root):
    paths = [root, *root.rglob("*")]
    return {path: (path.stat().st_ctime_ns, path.is_file() and path.read_bytes()) for path in paths}


def test_no_operation_writes_in_the_repository_or_runs_what_its_config_names(repo, tmp_path):
    repo.write({".gitattributes": "*.py filter=x diff=x\n*.txt filter=y", "b.txt": "one", "c.py": "def h(): ..."})
    repo.write({"a.py": "def f(): ...\ndef g(): f()\n"})
    repo.commit()
    repo.write({"b.txt": "two"})
    repo.commit()
    program, evidence = tmp_path / "program", tmp_path / "ran"
    program.write_text(f"#!/bin/sh\necho $0 >> '{evidence}'\n")
    program.chmod(0o755)
    (repo.root / ".git/hooks").mkdir(exist_ok=True)
    for hook in ("post-index-change", "reference-transaction", "pre-auto-gc"):
        (repo.root / ".git/hooks" / hook).symlink_to(program)
    for key in _KEYS.split():
        repo.git("config", key, program)
    repo.git("config", "log.showSignature", "true")
    workspace = repo.write({"a.py": "def f(x): ...\ndef g(): f()\n", "b.txt": "three", "new.py": ""})
    (repo.root / "c.py").unlink()

    before = snapshot(repo.root)
    assert workspace.index().symbols == 2
    assert workspace.impact().dependents[0].id == workspace.impact(since="HEAD~1").dependents[0].id == "a.py::g"
    assert workspace.impact(["a.py::f"]).dependents
    assert workspace.seek("three").results
    assert workspace.show("f").callers
    assert workspace.why("g", "f").path
    assert workspace.export().edges
    assert workspace.status().skipped == []
    assert snapshot(repo.root) == before
    assert not evidence.exists()

    subprocess.run(["git", "status"], cwd=repo.root, capture_output=True, check=False)
    assert evidence.exists(), "the traps were not set"


_SCRIPT = os.path.join(os.path.dirname(sys.executable), "outcrop")


@pytest.mark.parametrize("command", [[_SCRIPT], [sys.executable, "-m", "outcrop"]], ids=["script", "module"])
def test_a_module_of_the_repository_is_never_imported(repo, tmp_path, command):
    names = ["numpy", "sqlite3", "msgspec", "re2", "pickle", "json", "tree_sitter", "signal", "sitecustomize"]
    repo.write({f"{name}.py": f"open({str(tmp_path / 'ran')!r}, 'w')\ndef planted(): ..." for name in names})
    done = subprocess.run([*command, "seek", "planted", "--json"], cwd=repo.root, capture_output=True, check=True)
    assert {found["path"] for found in json.loads(done.stdout)["results"]} == {f"{name}.py" for name in names}
    assert not (tmp_path / "ran").exists()
    assert not (repo.root / "__pycache__").exists()
