"""Which files are read, which are listed with a reason, and how their bytes become text."""

import json
import os
import subprocess
import sys

import pytest

# Permissions bind root too once it lacks the capabilities that override them, which this takes from the next program.
_WITHOUT_PRIVILEGES = """
import ctypes, os, sys
DROP_FROM_BOUNDING_SET, OVERRIDE, READ_AND_SEARCH = 24, 1, 2
for capability in (OVERRIDE, READ_AND_SEARCH) if os.geteuid() == 0 else ():
    assert ctypes.CDLL(None).prctl(DROP_FROM_BOUNDING_SET, capability, 0, 0, 0) == 0
os.execv(sys.executable, [sys.executable, "-m", "outcrop", "status", "--json"])
"""


def reasons(workspace):
    return {file.path: file.reason for file in workspace.status().skipped}


def test_a_file_that_is_not_indexed_is_listed_with_its_reason(repo):
    repo.write({"logo.png": b"\x89PNG\0", "app.js": "var a=1;" * 500, "lib.min.js": "f();\n" * 500})
    repo.write({"huge.py": "x = 1\n" * 10**6, "../outside/private.py": "def hidden(): pass", "fine.txt": "walrus"})
    (repo.root / "file.py").symlink_to("../outside/private.py")
    (repo.root / "folder").symlink_to(repo.root.parent / "outside")
    (repo.root / "alias.txt").symlink_to("fine.txt")
    os.mkfifo(repo.root / "pipe.py")
    assert reasons(repo.workspace) == {
        "logo.png": "binary",
        "app.js": "minified",
        "lib.min.js": "minified",
        "huge.py": "oversized: larger than 4 MiB",
        "file.py": "link out of the root",
        "folder": "link out of the root",
        "alias.txt": "link to fine.txt",
        "pipe.py": "not a regular file",
    }
    assert set(repo.nodes()) == {"fine.txt"}
    assert [found.path for found in repo.workspace.seek("walrus").results] == ["fine.txt"]
    repo.write({"huge.py": "x = 1", "app.js": "var a;"})
    assert {"huge.py::x", "app.js::a"} <= set(repo.nodes())
    assert not {"huge.py", "app.js"} & set(reasons(repo.workspace))


@pytest.mark.skipif(sys.platform != "linux", reason="it drops Linux capabilities")
def test_what_cannot_be_read_is_listed_until_it_can(repo):
    def skipped():
        done = subprocess.run([sys.executable, "-c", _WITHOUT_PRIVILEGES], cwd=repo.root, stdout=-1, check=True)
        return {file["path"]: file["reason"] for file in json.loads(done.stdout)["skipped"]}

    repo.write({"a.py": "", "shut/b.py": "", "listable/c.py": "", "fine.py": ""})
    modes = {"a.py": 0, "shut": 0, "listable": 0o444}
    assert skipped() == {}
    for path, mode in modes.items():
        (repo.root / path).chmod(mode)
    folders = dict.fromkeys(["shut/", "listable/"], "unreadable folder")
    assert skipped() == {"a.py": "unreadable: Permission denied", **folders}
    for path in modes:
        (repo.root / path).chmod(0o755)
    assert skipped() == {}
    assert set(repo.nodes()) == {"a.py", "shut/b.py", "listable/c.py", "fine.py"}


_SOURCES = {
    "a.py": '# Prices.\ndef café():\n    """Crème."""\n\ndef order():\n    café()\n',
    "b.ts": "import { g } from '@/c';\n/** Crème. */\nexport function f() {\n  g();\n}\n",
    "lib/c.ts": "export function g() {}\n",
    "tsconfig.json": '{\n// Aliases.\n"compilerOptions": {"paths": {"@/*": ["./lib/*"]}}\n}\n',
    ".gitignore": "one.txt\ntwo.txt\n",
    ".outcrop/settings.toml": "exclude = [\n'three.txt',\n]\n",
}


@pytest.mark.parametrize(("start", "line_end"), [("\ufeff", "\n"), ("", "\r\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_a_byte_order_mark_and_other_line_ends_give_the_same_graph(repo, start, line_end):
    clean = repo.write(_SOURCES | dict.fromkeys(["one.txt", "two.txt", "three.txt"], "")).export()
    source = repo.workspace.show("order").source
    assert ("b.ts::f", "lib/c.ts::g") in repo.edges("calls")
    assert repo.write({path: start + text.replace("\n", line_end) for path, text in _SOURCES.items()}).export() == clean
    assert repo.workspace.show("order").source == source


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_declared_python_encoding_is_honoured(repo, line_end):
    clean = repo.write({"a.py": _SOURCES["a.py"]}).export()
    declared = _SOURCES["a.py"].replace("Prices.", "coding: latin-1").replace("\n", line_end)
    assert repo.write({"a.py": declared.encode("latin-1")}).export() == clean


@pytest.mark.parametrize("declared", ["nonesuch", "hex", "utf-16", "idna", "undefined"])
def test_a_file_whose_declared_encoding_is_unusable_costs_only_itself(repo, declared):
    repo.write({"odd.py": f"# coding: {declared}\ndef f(): pass\n", "fine.py": "def g(): pass"})
    assert "fine.py::g" in repo.nodes()
    assert "odd.py::f" in repo.nodes() or "odd.py" in reasons(repo.workspace)
