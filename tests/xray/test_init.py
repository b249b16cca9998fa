import json
from textwrap import dedent

import pytest

from outcrop.errors import OutcropError
from support import text_of

SHOP = """
    --- src/shop/__init__.py
    --- src/shop/db/rows.py
    import flask
    import shop.web.views
    --- src/shop/web/views.py
    import shop.db.rows
    from shop.db import rows
"""
INI = dedent("""
    [importlinter]
    root_package = shop

    [importlinter:contract:1]
    name = No web framework in the store
    type = forbidden
    source_modules = shop.db
    forbidden_modules =
        flask
    ignore_imports = shop.db.rows -> flask
""")


def test_a_dry_run_proposes_the_real_layers_and_a_commit_writes_them_once(repo):
    workspace, file = repo.write(SHOP), repo.root / "xray.manifest.json"
    proposed = workspace.xray_init()
    assert (proposed.status, proposed.violations, file.exists()) == ("dry_run", 1, False)
    assert proposed.manifest == {
        "ratified": False,
        "modules": {"db": ["src/shop/db/**"], "web": ["src/shop/web/**"]},
        "layer_order": ["db", "web"],
        "count_tests": False,
    }
    assert '"layer_order": ["db", "web"],' in text_of(workspace, "xray_init")

    assert workspace.xray_init(commit=True, expect_version=proposed.version).ledger_sequence == 1
    assert json.loads(file.read_text()) == proposed.manifest
    assert [(each.path, each.line) for each in workspace.xray_orient().erosion_candidates] == [
        ("src/shop/db/rows.py", 2)
    ]

    file.write_text("my own, half written")
    with pytest.raises(OutcropError, match="already"):
        workspace.xray_init(commit=True)
    assert "never replaced" in text_of(workspace, "xray_init")
    assert file.read_text() == "my own, half written"


def test_a_proposal_that_has_changed_since_the_dry_run_is_not_written(repo):
    version = repo.write(SHOP).xray_init().version
    assert (
        repo.write({"src/shop/cli.py": ""}).xray_init(commit=True, expect_version=version).status == "aborted_conflicts"
    )
    assert not (repo.root / "xray.manifest.json").exists()


def test_a_config_is_found_by_itself_unless_a_folder_is_named(repo):
    repo.write(SHOP)
    saved = INI.replace("\n", "\r\n")
    workspace = repo.write({"setup.cfg": "another tool's broken settings", ".importlinter": saved.encode("utf-8-sig")})
    found = workspace.xray_init()
    assert (found.proposed_from, found.violations) == (".importlinter", 1)
    assert found.manifest["forbid"] == [["shop.db", "package:flask"]]
    assert "`ignore_imports` (1) is left out" in text_of(workspace, "xray_init")
    assert (
        repo.write({"lint/rules.ini": saved.encode("utf-16")}).xray_init(config="lint/rules.ini").manifest
        == found.manifest
    )
    assert workspace.xray_init("src/shop").proposed_from == "src/shop/*"


def test_what_cannot_be_started_from_is_refused_with_the_cause(repo):
    workspace = repo.write({"only.py": "", "tox.ini": "[tox]"})
    for arguments, cause in [
        ({}, "nothing to order"),
        ({"config": "absent.ini"}, "absent.ini: there is no such file"),
        ({"config": "tox.ini"}, "tox.ini: it has no"),
        ({"config": "tox.ini", "folder": "."}, "only one"),
    ]:
        with pytest.raises(OutcropError, match=cause):
            workspace.xray_init(**arguments)
