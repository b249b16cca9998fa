"""What an agent means by the file that it is about to edit and by the imports that it plans. Neither need exist yet.

The importer is a file, a symbol (for its file), a folder or a module. A planned import is a module's name,
`package:NAME`, a path, a specifier as it would be written in that file, or the whole statement.
"""

import os
import posixpath
import re
from typing import NamedTuple

from outcrop.analysis import targets
from outcrop.errors import OutcropError
from outcrop.files.globs import literal_start
from outcrop.files.paths import folder_of
from outcrop.git import sparse
from outcrop.graph.dependencies import Dependency, resolve
from outcrop.graph.file_queries import source_starting_with
from outcrop.index.view import IndexView
from outcrop.languages import TEXT, name_for
from outcrop.xray.left_out import whole_repository
from outcrop.xray.manifest import PACKAGE, nearest
from outcrop.xray.manifest_loader import module_names
from outcrop.xray.rules import Rules

_LAST_NAME = re.compile(r"(?<=\w)(\.|::|/|\\)[\w-]+$")


class Importer(NamedTuple):
    name: str
    module: str | None
    paths: list[str]
    """Its files. Specifiers are read as if they were written in the first."""
    is_folder: bool = False


def importer_of(view: IndexView, rules: Rules, given: str) -> Importer:
    graph = view.graph
    text = given.strip()
    if text in module_names(view, rules) and not graph.has_file(text):
        starts = [literal_start(glob) for name, glob in rules.manifest.globs() if name == text] or [f"{text}/"]
        paths = [
            path for start in starts for path in source_starting_with(graph, start) if rules.module_of(path) == text
        ]
        return Importer(text, text, paths)
    path = targets.path_of(view, text)
    if path == ".." or path.startswith("../") or os.path.isabs(path):
        raise OutcropError("bad_argument", f"{given} is outside {view.root}.")
    is_path = view.listed(path).name != TEXT and ":" not in path
    # A new file must not be taken for another whose path ends the same way.
    if is_path and "/" in path and graph.has_folder(folder_of(path)):
        return _file(rules, path)
    try:
        found = targets.find(view, text)
    except OutcropError:
        if is_path or ("/" in path and "::" not in path):
            return _file(rules, path)
        file, separator, _ = path.partition("::")
        if separator and view.listed(file).name != TEXT:  # A symbol that is yet to be written.
            return importer_of(view, rules, file)
        raise
    if found.folder is not None:
        paths = source_starting_with(graph, found.folder)
        modules = {rules.module_of(each) for each in paths}
        return Importer(found.folder or "./", modules.pop() if len(modules) == 1 else None, paths, is_folder=True)
    if len({node.path for node in found.nodes}) == 1:
        return _file(rules, found.nodes[0].path)
    return _file(rules, targets.only(text, found.nodes).path)


def _file(rules: Rules, path: str) -> Importer:
    return Importer(path, rules.module_of(path), [path])


def meanings(view: IndexView, rules: Rules, importer: Importer, given: str) -> list[tuple[str | None, Dependency]]:
    """Return each module or package that a planned import names. What cannot be told is an error, and never clear."""
    if importer.is_folder and not importer.module:
        raise OutcropError("bad_argument", f"{importer.name} is not one module. Name the file that would import.")
    text = given.strip()
    path = importer.paths[0] if importer.paths else ""
    language = view.graph.listed(path).language
    in_tests = bool(language and importer.name == path and language.is_test_file(path))

    def dependency_on(target: str, package: str = "") -> Dependency:
        return Dependency(
            path=path, line=0, source=0, target=target, package=package, type_only=False, in_tests=in_tests
        )

    modules = {name.lower(): name for name in module_names(view, rules)}
    if text in modules.values():
        return [(text, dependency_on(text))]
    if text.startswith(PACKAGE):
        return [(text, dependency_on("", text.removeprefix(PACKAGE)))]
    found = [dependency_on(each) for each in _paths(view, text)]
    if not found:
        found = resolve(whole_repository(view.root, view.graph), path, text)
    if not any(each.target for each in found):
        if text.lower() in modules:
            return [(modules[text.lower()], dependency_on(text))]
        unwritten = [dependency_on(each) for each in _new_path(view, rules, path, text)]
        found = unwritten or found or _holder(view, path, text)
    if not found:
        way_out = f"Give a path, `{PACKAGE}NAME` or a module. {nearest(text, modules.values())}"
        raise OutcropError("unknown_import", f"What `{text}` would import in {importer.name} cannot be told. {way_out}")
    return list({rules.target_of(each): each for each in found}.items())


def _paths(view: IndexView, text: str) -> list[str]:
    """Return the file that is at a path from the root or has this id, or the first in such a folder."""
    path = targets.path_of(view, text.partition("::")[0])
    if text.startswith(".") or not path:
        return []
    if view.graph.file(path) or path in sparse.left_out(view.root):
        return [path]
    return source_starting_with(view.graph, f"{path}/")[:1] if "/" in text else []


def _holder(view: IndexView, path: str, text: str) -> list[Dependency]:
    """Something that is yet to be written is judged by the package that will hold it."""
    while (outer := _LAST_NAME.sub("", text)) != text:
        text = outer
        if found := [each for each in resolve(whole_repository(view.root, view.graph), path, text) if each.target]:
            return found
    return []


def _new_path(view: IndexView, rules: Rules, importer: str, text: str) -> list[str]:
    """Return the path of a file that is yet to be written, if the import can be read as one of the project's."""
    if text.startswith(("./", "../")):
        path = posixpath.normpath(folder_of(importer) + text)
        if path.startswith("../"):
            return []
        if name_for(path) == TEXT:  # A specifier may leave its suffix out.
            path += os.path.splitext(importer)[1]
        return [path]
    path = targets.path_of(view, text)
    top = path.partition("/")[0]
    is_ours = view.graph.has_folder(f"{top}/") or any(
        literal_start(glob).startswith(f"{top}/") for _, glob in rules.manifest.globs()
    )
    return [path] if "/" in path and is_ours else []
