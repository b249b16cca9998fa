import json
from itertools import permutations

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outcrop.errors import OutcropError
from outcrop.xray.contracts import Translation
from outcrop.xray.import_linter import read_config
from outcrop.xray.manifest import Document
from outcrop.xray.rules import Rules

FILES = {
    name: f"src/p/{path}.py"
    for name, path in {
        "p": "__init__",
        "a": "a/__init__",
        "ax": "a/x",
        "ay": "a/y",
        "bx": "b/x",
        "by": "b/y",
        "c": "c",
    }.items()
}
PATHS = [*FILES.values(), "tests/p/__init__.py"]


def toml(*contracts, **options):
    tables = [("[tool.importlinter]", {"root_package": "p", **options})]
    tables += [("[[tool.importlinter.contracts]]", contract) for contract in contracts]
    return "\n".join(
        f"{head}\n" + "\n".join(f"{key} = {json.dumps(value)}" for key, value in table.items())
        for head, table in tables
    )


def translated(text, source="pyproject.toml"):
    return Translation(read_config(source, text), PATHS, "")


def banned(*contracts):
    """Return `user>used` for each pair of files that the manifest keeps apart."""
    rules = Rules(translated(toml(*contracts)).manifest(), "")
    modules = {name: rules.module_of(path) for name, path in FILES.items()}
    return {
        f"{user}>{used}"
        for user, used in permutations(FILES, 2)
        if modules[user] and modules[used] and rules.broken(modules[user], modules[used])
    }


def layers(*lines, **options):
    return {"type": "layers", "layers": lines, **options}


def forbidden(users, used, **options):
    return {"type": "forbidden", "source_modules": users.split(), "forbidden_modules": used.split(), **options}


@pytest.mark.parametrize(
    ("contracts", "pairs"),
    [
        ([layers("p.c", "p.b")], "bx>c by>c"),
        ([layers("p.c", "p.a.x | p.a.y")], "ax>c ay>c ax>ay ay>ax"),
        ([layers("p.c", "p.a.x : p.a.y")], "ax>c ay>c"),
        ([layers("x", "(z)", "y", containers=["p.a", "p.b"])], "ay>ax by>bx"),
        ([layers("(x)", "(y)", containers=["p.*"])], "ay>ax by>bx"),
        ([layers("p.c", "p.b"), layers("p.b.x", "p.b.y")], "bx>c by>c by>bx"),
        ([{"type": "independence", "modules": ["p.*.x", "p.c"]}], "ax>bx bx>ax ax>c c>ax bx>c c>bx"),
        ([forbidden("p.c", "p.**.y")], "c>ay c>by"),
        ([forbidden("p.c", "p.a.**")], "c>ax c>ay"),
        ([forbidden("p.a", "p.a.x")], "a>ax ay>ax"),
        ([forbidden("p.c", "p.a", as_packages=False)], "c>a"),
        ([forbidden("p.c", "p.a"), forbidden("p.a.x", "p.c")], "c>a c>ax c>ay ax>c"),
    ],
)
def test_the_manifest_bans_just_what_the_contracts_do(contracts, pairs):
    assert banned(*contracts) == set(pairs.split())


def test_ini_and_toml_give_one_manifest():
    ini = (
        "[importlinter]\nroot_packages =\n  p\nexclude_type_checking_imports = True\n"
        "[importlinter:contract:one]\nname = 100% layered\ntype = layers\n"
        "layers =\n  c\n  ; a remark\n\n  a | b\ncontainers = p\n"
        "[importlinter:contract:two]\ntype = forbidden\nsource_modules = p.c\nforbidden_modules = flask\n"
    )
    contracts = layers("c", "a | b", containers=["p"]), forbidden("p.c", "flask")
    manifest = translated(ini, "setup.cfg").manifest()
    assert manifest == translated(toml(*contracts, exclude_type_checking_imports=True)).manifest()
    assert manifest.modules == {"p.a": ["src/p/a/**"], "p.b": ["src/p/b/**"], "p.c": ["src/p/c.py"]}
    assert manifest.layer_order == [["p.a", "p.b"], "p.c"]
    assert (manifest.forbid, manifest.count_type_only) == ([("p.c", "package:flask")], False)


def test_each_thing_that_is_not_carried_over_is_said():
    contract = layers("c", "(z)", "gone", "b", containers=["p"], exhaustive=True, ignore_imports=["p.b.x -> p.c"])
    notes = translated(toml(contract, {"name": "Mine", "type": "protected"}, forbidden("p.a.*", "p.c"))).notes
    subjects = ["`p.gone`", "`p.z`", "`exhaustive`", "`ignore_imports` (1)", "`protected`", "`p.a.*`", "chains"]
    assert [subject in note for subject, note in zip(subjects, notes, strict=True)] == [True] * len(subjects)
    assert translated(toml(forbidden("p.a", "p.c", allow_indirect_imports=True))).notes == []


@pytest.mark.parametrize(
    ("source", "text", "cause"),
    [
        ("setup.cfg", "[importlinter]\nroot_package = p\nsecret words", "setup.cfg:3: this is not a"),
        ("setup.cfg", "[importlinter]\n[importlinter]", "setup.cfg:2: this is given twice"),
        ("setup.cfg", "[importlinter]", "`root_package` is missing"),
        ("a.toml", "[tool.importlinter", "not TOML"),
        ("a.toml", "root_package = 'q'", "`q` is not a folder of Python files"),
        ("a.toml", toml(contracts=3), "each contract must be"),
        ("a.toml", toml({"type": "layers", "name": "N", "layers": 3}), "contract `N`: `layers` must be a list"),
        ("a.toml", toml(layers("p.a | p.b : p.c")), "cannot have both"),
        ("a.toml", toml(layers("p.a", "p.a.x")), "inside another"),
        ("a.toml", toml(forbidden("p.a", "p.c", as_packages="maybe")), "true or false"),
    ],
)
def test_a_faulty_config_is_an_error_with_its_place(source, text, cause):
    with pytest.raises(OutcropError, match=cause):
        translated(text, source)


NAMES = st.lists(
    st.sampled_from(["p", "p.a", "p.a.x", "p.b", "p.c", "p.*", "p.**", "(p.z)", "p.a | p.b", "p.b : p.c", "os", "("]),
    max_size=3,
)
KEYS = ("layers", "modules", "source_modules", "forbidden_modules")
CONTRACTS = st.fixed_dictionaries(
    {"type": st.sampled_from(["layers", "forbidden", "independence"]), **dict.fromkeys(KEYS, NAMES)}
)


@settings(max_examples=100)
@given(st.lists(CONTRACTS, max_size=3))
def test_contracts_together_ban_what_they_do_apart_in_a_manifest_that_loads(contracts):
    try:
        manifest = translated(toml(*contracts)).manifest()
    except OutcropError:
        return
    Document("proposed", msgspec.json.encode(manifest)).check_names(manifest.modules)
    assert banned(*contracts) == set().union(*map(banned, contracts))
