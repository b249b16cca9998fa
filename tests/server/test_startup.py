"""What a one-shot command leaves unloaded. Imports are most of the time that an agent waits for one."""

import json
import subprocess
import sys

import pytest

from outcrop.cli import main
from outcrop.cli.commands import COMMANDS

SEARCH = ("numpy", "rapidfuzz", "outcrop.search.ranking")
OTHER_COMMANDS = ("mcp", "outcrop.authority", "outcrop.cli.commands", "outcrop.server", "outcrop.setup")
OTHER_LANGUAGES = ("outcrop.languages.typescript", "outcrop.languages.cpp", "outcrop.languages.structure")


@pytest.fixture
def shop(repo):
    manifest = {"ratified": True, "layer_order": ["db", "web"]}
    files = {"db/store.py": "def save():\n    return 1\n", "web/views.py": "from db.store import save\n\nsave()\n"}
    repo.write({**files, "xray.manifest.json": json.dumps(manifest)})
    repo.commit()
    repo.workspace.index()
    return repo.root


def imported_by(folder, *words, given=""):
    """Return the modules that a command imports, also in a process that it forks."""
    command = [sys.executable, "-X", "importtime", "-m", "outcrop", *words]
    done = subprocess.run(command, cwd=folder, input=given, capture_output=True, text=True, check=True)
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def within(modules, *packages):
    return {name for name in modules for package in packages if name == package or name.startswith(f"{package}.")}


def test_show_loads_no_other_command_no_search_and_no_parser(shop):
    modules = imported_by(shop, "show", "save")
    assert "outcrop.analysis.neighbours" in modules
    assert within(modules, *OTHER_COMMANDS, *SEARCH, *OTHER_LANGUAGES, "tree_sitter", "outcrop.hooks") == set()


def test_a_check_of_what_has_not_changed_since_the_last_loads_nothing_that_compares_with_a_commit(shop):
    imported_by(shop, "check")
    modules = imported_by(shop, "check")
    assert "outcrop.xray.violations" in modules
    assert within(modules, *OTHER_COMMANDS, *SEARCH, "outcrop.analysis.changes") == set()


def test_the_hook_before_an_edit_loads_no_operation_and_no_search(shop):
    edit = {"file_path": str(shop / "db/store.py"), "old_string": "return 1", "new_string": "return 2"}
    event = {"hook_event_name": "PreToolUse", "session_id": "one", "cwd": str(shop), "tool_name": "Edit"}
    modules = imported_by(shop, "hook", "claude", given=json.dumps({**event, "tool_input": edit}))
    assert "outcrop.hooks.imports" in modules
    assert within(modules, *OTHER_COMMANDS, *SEARCH, *OTHER_LANGUAGES, "argparse", "outcrop.operations") == set()


@pytest.mark.parametrize("name", main._FREQUENT)
def test_a_command_that_skips_the_table_is_the_same_as_in_it(name):
    alone = main._commands_for([name])[name]
    assert type(alone) is type(COMMANDS[name])
    assert vars(alone) == vars(COMMANDS[name])
