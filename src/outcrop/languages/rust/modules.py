"""Rust's tree of modules, which is made by `mod` declarations and not by folders.

A specifier is `crate`, `self`, some `super`s, the name of a crate, nothing for the package's macros, `mod a/b` for a
declaration inside the inline module `a`, or `path x.rs` for one with a `#[path]`. A file shares each such declaration,
so that the child can find its parent. `if` and a `cfg` stands for something only if that holds in the default build.
"""

import posixpath
import shlex
from collections.abc import Sequence

from outcrop.files.paths import folder_of, folders_above, name_of
from outcrop.languages import language_named
from outcrop.languages.language import External, Found, Module, Package, Project
from outcrop.languages.rust import attributes, cargo

STANDARD = ("std", "core", "alloc", "proc_macro", "test")
_DEEPEST_INLINE = 3


def find_module(project: Project, origin: str, specifier: str) -> Found:
    kind, _, name = specifier.partition(" ")
    if kind == "if":
        features = project.remembered(cargo.default_features, cargo.home_of(project, origin))
        return Module(origin) if attributes.holds(name, features) else None
    if name:
        child = _child(project, origin, name) if kind == "mod" else posixpath.normpath(folder_of(origin) + name)
        return Module(child) if project.has_file(child) else None
    if specifier == "self":
        return Module(origin)
    if specifier == "crate" or set(specifier.split("::")) == {"super"}:
        line = project.remembered(_lineage, origin)
        steps = specifier.count("super") or -1
        return Module(line[steps][0]) if steps < len(line) else None
    if not specifier:
        return Package(folder=cargo.home_of(project, origin), deep=True, near=folder_of(origin))
    found = cargo.crate(project, cargo.home_of(project, origin), specifier)
    return found or (External(specifier) if specifier in STANDARD else None)


def shared_name(specifier: str) -> str:
    kind, _, name = specifier.partition(" ")
    return f"path {name_of(name)}" if kind == "path" else specifier


def _child(project: Project, parent: str, name: str) -> str:
    """Most files keep their children in a folder of their own name. A crate's root and a `mod.rs` keep them beside."""
    folders = [parent.removesuffix(".rs") + "/", folder_of(parent)]
    paths = (f"{folder}{name}{end}" for folder in folders for end in (".rs", "/mod.rs"))
    return next((path for path in paths if path != parent and project.has_file(path)), "")


def _lineage(project: Project, path: str) -> tuple[tuple[str, str], ...]:
    """Return a file and those above it, up to its crate's root, each with its name in the next."""
    language = language_named("rust")
    assert language
    parts = path.removesuffix(".rs").removesuffix("/mod").split("/")
    for depth in range(1, min(_DEEPEST_INLINE, len(parts)) + 1):
        name, folder = "/".join(parts[-depth:]), "".join(f"{part}/" for part in parts[:-depth])
        for home in dict.fromkeys((folder, folder_of(folder))):
            for parent in project.sharers(language, Package(folder=home), f"mod {name}"):
                if _child(project, parent, name) == path:
                    return ((path, name.replace("/", "::")), *project.remembered(_lineage, parent))
    for folder in folders_above(path):
        for parent in project.sharers(language, Package(folder=folder), f"path {name_of(path)}"):
            if parent != path:
                return ((path, parts[-1]), *project.remembered(_lineage, parent))
    return ((path, ""),)


def test_command(project: Project, path: str, tests: Sequence[Sequence[str]]) -> str:
    home, line = cargo.home_of(project, path), project.remembered(_lineage, path)
    root = line[-1][0]
    words = ["cargo", "test", *(["--manifest-path", f"./{home}{cargo.MANIFEST}"] if home else [])]
    folder, _, name = root[len(home) :].removesuffix(".rs").removesuffix("/main").rpartition("/")
    option = {"tests": "--test", "benches": "--bench", "examples": "--example", "src/bin": "--bin"}.get(folder)
    if option:
        words.append(f"{option}={name}")
    elif cargo.library(project, home) == Module(root):
        words.append("--lib")
    module = [name for _, name in reversed(line[:-1])]
    filters = ["::".join([*module, *names]) for names in tests] or ["::".join([*module, ""])] * bool(module)
    return shlex.join([*words, *(["--", *filters] if filters else [])])
