"""What has changed since a commit, where git stores files in another form or has only part of the history."""

import hashlib
import os
import shlex
import subprocess
import unicodedata

import pytest

from outcrop import OutcropError
from support import Repo, text_of

TAX = "# $Id$ é\ndef tax():\n    return 1\n\n\ndef fee():\n    return 2\n"
RULES = '{"ratified": true, "forbid": [["web", "db"]]}'


def changed(workspace, **arguments):
    return {change.id: change.change for change in workspace.impact(**arguments).changes}


def touch(repo, path):
    """Git's index then no longer vouches for the file."""
    os.utime(repo.root / path, (1, 1))


def with_filter(repo, clean, smudge="cat"):
    repo.commit()
    repo.git("config", "filter.x.clean", clean)
    repo.git("config", "filter.x.smudge", smudge)
    repo.write({".gitattributes": "a.py filter=x\n", "a.py": TAX})
    repo.commit()
    repo.git("config", "filter.x.clean", "touch ran; cat")


@pytest.mark.parametrize(
    ("attributes", "encoding"),
    [
        ("text eol=crlf", "utf-8"),
        ("ident", "utf-8"),
        ("working-tree-encoding=UTF-16LE-BOM eol=crlf", "utf-16"),
        ("working-tree-encoding=ISO-8859-1 ident", "latin-1"),
    ],
)
def test_what_git_converts_on_checkout_is_no_change(repo, attributes, encoding):
    repo.write({".gitattributes": f"a.py {attributes}\n", "a.py": TAX.encode(encoding)})
    repo.commit()
    (repo.root / "a.py").unlink()
    repo.git("checkout", "a.py")
    assert changed(repo.workspace) == {}
    touch(repo, "a.py")
    assert changed(repo.workspace) == {}
    edited = (repo.root / "a.py").read_bytes().decode(encoding).replace("return 2", "return 3")
    assert changed(repo.write({"a.py": edited.encode(encoding)})) == {"a.py::fee": "body"}


def test_converted_line_endings_do_not_make_an_old_finding_new(repo):
    repo.write({"a.py": TAX})
    repo.remember("fee", "It is 2.", "fee")
    repo.replace("a.py", "return 2", "return 3")
    repo.commit()
    repo.git("config", "core.autocrlf", "true")
    (repo.root / "a.py").unlink()
    repo.git("checkout", "a.py")
    assert len(repo.workspace.check().findings) == 1
    assert repo.workspace.check(since="HEAD").findings == []


def test_an_encrypted_file_is_changed_only_once_it_is_edited_and_no_filter_runs(repo):
    with_filter(repo, "base64")
    assert changed(repo.workspace) == {}
    repo.replace("a.py", "return 2", "return 3")
    assert changed(repo.workspace) == {"a.py": "body", "a.py::tax": "body", "a.py::fee": "body"}
    assert "through a filter" in repo.workspace.impact().notices[0]
    assert not (repo.root / "ran").exists()


def test_encrypted_files_that_were_only_touched_get_one_notice_whose_advice_works(repo):
    repo.commit()
    repo.git("config", "filter.x.clean", "base64")
    repo.write({".gitattributes": "*.txt filter=x\n", "a.txt": "one\n", "b.txt": "two\n"})
    repo.commit()
    touch(repo, "a.txt")
    touch(repo, "b.txt")
    (notice,) = repo.workspace.impact().notices
    assert "a.txt and 1 more" in notice
    repo.git("status")
    assert changed(repo.workspace) == {}


def test_a_filter_that_leaves_text_still_gives_the_symbol_that_changed(repo):
    with_filter(repo, "grep -v Id")
    assert changed(repo.replace("a.py", "return 2", "return 3")) == {"a.py::fee": "body"}


def test_a_file_in_lfs_is_compared_by_its_pointer_and_with_the_local_store(repo):
    data = TAX.encode()
    name = hashlib.sha256(data).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\\noid sha256:{name}\\nsize {len(data)}\\n"
    with_filter(repo, f"cat >/dev/null; printf '{pointer}'")
    touch(repo, "a.py")
    assert changed(repo.workspace) == {}
    repo.write({f".git/lfs/objects/{name[:2]}/{name[2:4]}/{name}": data})
    assert changed(repo.replace("a.py", "return 2", "return 3")) == {"a.py::fee": "body"}


@pytest.mark.parametrize(("in_git", "on_disk"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_name_in_another_normal_form_is_the_same_file(repo, in_git, on_disk):
    before, after = (unicodedata.normalize(form, "café") for form in (in_git, on_disk))
    repo.write({f"{before}/a.py": TAX})
    repo.commit()
    (repo.root / before).rename(repo.root / after)
    assert changed(repo.workspace) == {}
    assert changed(repo.replace(f"{after}/a.py", "return 2", "return 3")) == {f"{after}/a.py::fee": "body"}


@pytest.fixture
def clone(repo, tmp_path):
    """Give a function that clones a history of three commits: the second edits code, and the third only text."""
    repo.write({"web/a.py": TAX, "db/b.py": "", "notes.txt": "one\n", "xray.manifest.json": RULES})
    repo.commit()
    repo.replace("web/a.py", "return 2", "return 3")
    repo.commit()
    repo.write({"notes.txt": "two\n"})
    repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    made = Repo(tmp_path / "clone")

    def make(*options):
        repo.git("clone", "-q", *options, repo.root.as_uri(), made.root)
        return made

    yield make
    made.workspace.close()


def follow(error, repo):
    subprocess.run(shlex.split(error.message.split("`")[-2]), cwd=repo.root, check=True, capture_output=True)


def test_a_blobless_clone_answers_what_needs_no_earlier_contents_and_fetches_nothing(clone):
    made = clone("--filter=blob:none")
    packs = sorted(os.listdir(made.root / ".git/objects/pack"))
    assert changed(made.workspace, since="HEAD~1") == {"notes.txt": "body"}
    assert made.workspace.check(since="HEAD~2").findings == []
    made.replace("web/a.py", "def tax", "import db.b\ndef tax")
    with pytest.raises(OutcropError, match=r"earlier version of web/a\.py"):
        made.workspace.check(since="HEAD~2")
    assert "web/a.py" in text_of(made.workspace, "check", since="HEAD~1")
    assert sorted(os.listdir(made.root / ".git/objects/pack")) == packs


@pytest.mark.parametrize("option", ["--filter=blob:none", "--filter=tree:0", "--depth=1"])
def test_a_clone_that_lacks_the_past_names_the_command_that_brings_it(clone, option):
    made = clone(option)
    with pytest.raises(OutcropError, match=r"partial clone|shallow") as refused:
        made.workspace.impact(since="HEAD~2")
    follow(refused.value, made)
    assert changed(made.workspace, since="HEAD~2") == {"web/a.py::fee": "body", "notes.txt": "body"}


def test_a_shallow_clone_does_not_blame_a_change_for_what_another_branch_gained(repo, clone):
    made = clone("--depth=1")
    repo.git("branch", "parent", "HEAD~1")
    repo.git("switch", "-qc", "other", "HEAD~1")
    repo.write({"db/c.py": "gained = 1\n"})
    repo.commit()
    made.git("fetch", "-q", "--depth=1", "origin", "parent:parent", "other:other")
    assert changed(made.workspace, since="parent") == {"notes.txt": "body"}
    with pytest.raises(OutcropError, match="--unshallow"):
        made.workspace.impact(since="other")


def test_check_says_when_a_clone_lacks_what_drift_needs(repo, clone):
    repo.write({"README.md": "# Tax\nCall `tax_of_order()`.\n", "web/b.py": "def tax_of_order():\n    return 1\n"})
    repo.commit()
    repo.replace("web/b.py", "tax_of_order", "levy")
    repo.commit()
    assert [each.kind for each in repo.workspace.check(since="HEAD~1").findings] == ["drift"]
    made = clone("--filter=blob:none")
    (notice,) = [each for each in made.workspace.check(since="HEAD~1").notices if "not checked for drift" in each]
    subprocess.run(shlex.split(notice.split("`")[-2]), cwd=made.root, check=True, capture_output=True)
    assert [each.kind for each in made.workspace.check(since="HEAD~1").findings] == ["drift"]
