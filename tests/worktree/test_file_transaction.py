"""A transaction leaves all files old or all new, whichever of its steps fails or is killed."""

import builtins
import errno
import os
import shutil
import signal
import subprocess
import sys
from functools import partial
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outcrop.errors import Refusal
from outcrop.worktree.file_transaction import Conflict, Edit, FileTransaction, _Entry
from support import text_of

OLD = {"a.py": b"a = 1\n", "b/b.py": b"b = 1\n", "c.py": b"c = 1\n"}
NEW = {path: b"# Hi\n\n" + data for path, data in OLD.items()}
EDITS = [Edit(path, data, [(0, b"# Hi\n\n")]) for path, data in OLD.items()]
CALLS = [
    (builtins, "open"),
    *((os, name) for name in ("open", "fsync", "chmod", "utime", "replace", "remove", "mkdir")),
]
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="kills a forked process")


def on_disk(root):
    """Staged files are among these, so a comparison also shows that none is left."""
    files = {file.relative_to(root).as_posix(): file for file in root.rglob("*") if file.is_file()}
    return {path: file.read_bytes() for path, file in files.items() if not path.startswith((".outcrop/", ".git/"))}


def inject(patch, step, fault):
    """Have `fault` run before one of the calls that reach the disk. Return the calls that are made."""
    made = []

    def call(real, *arguments, **options):
        made.append(real)
        if len(made) == step:
            fault()
        return real(*arguments, **options)

    for owner, name in CALLS:
        patch.setattr(owner, name, partial(call, getattr(owner, name)))
    return made


def swap_all(transaction):
    with transaction.swap(EDITS):
        pass


def settle(transaction):
    with transaction.settle() as settled:
        return settled


def is_killed(step, action, transaction):
    """Run an action in a process that gets SIGKILL at one step, if it has so many."""
    if not (child := os.fork()):
        status = 1
        try:
            inject(pytest.MonkeyPatch(), step, lambda: os.kill(os.getpid(), signal.SIGKILL))
            action(transaction)
            status = 0
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status != 0


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failure_at_any_step_leaves_all_old_or_all_new(repo, error):
    def fail():
        raise error

    transaction = FileTransaction(str(repo.root))
    for step in count(1):
        repo.write(OLD)
        with pytest.MonkeyPatch.context() as patch:
            made, outcomes = inject(patch, step, fail), [NEW]
            try:
                swap_all(transaction)
            except (Refusal, Conflict):
                outcomes = [OLD]
            except KeyboardInterrupt:
                outcomes = [OLD, NEW]
        assert on_disk(repo.root) in outcomes, step
        settle(transaction)
        assert on_disk(repo.root) in outcomes, step
        if len(made) < step:
            break
    assert step > 30


@needs_fork
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_at_any_step_of_a_swap_or_of_its_undoing_is_settled(repo):
    transaction, mixed = FileTransaction(str(repo.root)), []
    for step in count(1):
        repo.write(OLD)
        if not is_killed(step, swap_all, transaction):
            break
        now = on_disk(repo.root)
        assert now in (OLD, NEW) or transaction.notices()
        if now["b/b.py"] == NEW["b/b.py"] and now["c.py"] == OLD["c.py"]:
            mixed.append(step)
        settled = settle(transaction)
        expected = now
        if settled:
            expected = NEW if settled.finished else OLD
        assert on_disk(repo.root) == expected, step
        assert not transaction.notices()
    for step in count(1):
        repo.write(OLD)
        assert is_killed(mixed[0], swap_all, transaction)
        killed = is_killed(step, settle, transaction)
        settle(transaction)
        assert on_disk(repo.root) == OLD, step
        if not killed:
            break
    assert step > 15


@pytest.mark.parametrize("moment", ["fsync", "replace"])
def test_an_edit_during_the_commit_aborts_it_and_is_kept(repo, monkeypatch, moment):
    workspace = repo.write(OLD)
    plan, real = workspace.xray_apply(header="Hi", path=["."]), getattr(os, moment)

    def meddle(*arguments):
        if any(repo.root.glob(".*.outcrop-new")):
            (repo.root / "c.py").write_bytes(b"c = 2\n")
        real(*arguments)

    monkeypatch.setattr(os, moment, meddle)
    result = workspace.xray_apply(header="Hi", path=["."], commit=True, expect_version=plan.version)
    assert (result.status, result.notices) == ("aborted_conflicts", [])
    assert on_disk(repo.root) == OLD | {"c.py": b"c = 2\n"}


KILLED_COMMAND = """
import os, signal, sys
from outcrop.cli.main import run

def replace(source, target, real=os.replace):
    if target.endswith("c.py") and when == "before":
        os.kill(os.getpid(), signal.SIGKILL)
    real(source, target)
    if target.endswith("c.py"):
        os.kill(os.getpid(), signal.SIGKILL)

os.replace, when = replace, sys.argv.pop(1)
run()
"""


def kill_a_commit(repo, when):
    version = repo.write(OLD).xray_apply(header="Hi", path=["."]).version
    words = f"xray apply --header Hi --path . --commit --expect-version {version} --root".split()
    killed = subprocess.run([sys.executable, "-c", KILLED_COMMAND, when, *words, repo.root], check=False)
    assert killed.returncode == -signal.SIGKILL


@needs_fork
def test_after_a_kill_readers_are_told_and_the_next_apply_settles_it_sparing_later_edits(repo, tmp_path):
    repo.write(OLD)
    repo.commit()
    kill_a_commit(repo, "before")
    shutil.rmtree(tmp_path / "outcrop-home" / "cache")
    repo.git("clean", "-fdxq")
    workspace = repo.write({"a.py": NEW["a.py"] + b"mine = 1\n"})
    assert "`outcrop xray apply` settles it" in text_of(workspace, "show", target="c.py")
    assert workspace.seek("b").notices

    text = text_of(workspace, "xray_apply")
    assert text == "An unfinished write to 3 files was undone.\nChanged by someone since, and so left as they are: a.py"
    assert on_disk(repo.root) == OLD | {"a.py": NEW["a.py"] + b"mine = 1\n"}
    assert workspace.status().notices == []


@needs_fork
def test_a_write_that_was_killed_after_its_last_file_stands_and_gets_into_the_ledger(repo):
    kill_a_commit(repo, "after")
    result = repo.workspace.xray_apply(header="Hi", path=["*.py"])
    assert (result.settled.finished, result.totals["unchanged"]) == (True, 3)
    assert on_disk(repo.root) == NEW
    assert "stands" in (repo.root / ".outcrop/xray/ledger.jsonl").read_text()


@pytest.mark.parametrize(
    ("journal", "message"),
    [
        ('{"format": 3}', "format is 3"),
        ('{"format": 1, "fil', "truncated"),
        ('{"format": 1, "files": [{"path": "../a", "old": "", "new": "", "inserted": []}]}', "outside the root"),
    ],
)
def test_a_journal_that_cannot_be_understood_stops_further_writes(repo, journal, message):
    workspace = repo.write(OLD | {".outcrop/xray/swap.json": journal})
    with pytest.raises(Refusal, match=message):
        workspace.xray_apply(header="Hi", path=["."], commit=True, expect_version="0")
    assert workspace.status().notices


@given(st.binary(), st.dictionaries(st.integers(0, 50), st.binary()))
def test_the_journal_is_enough_to_take_any_insertions_out(old, insertions):
    edit = Edit("a", old, sorted((at, text) for at, text in insertions.items() if at <= len(old)))
    entry = _Entry("a", "", "", [(at, len(text)) for at, text in edit.insertions])
    assert entry.without_insertions(edit.new) == old
