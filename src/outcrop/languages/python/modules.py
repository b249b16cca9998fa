"""Which file a Python import names.

The order is: relative imports; the standard library, unless a script has such a module beside it; the folders above the
file that are not packages, nearest first, each with its source folders; any other project in the workspace, if exactly
one has the module; namespace packages. Changes to `sys.path` are not followed.
"""

import re
import sys
from collections.abc import Iterator

from outcrop.files.paths import folder_of, folders_above, name_of
from outcrop.languages.expressions import FOR_TESTS, derived, first, module
from outcrop.languages.facts import Op
from outcrop.languages.language import External, Module, Offer, Project
from outcrop.languages.python.configs import configs_in, declared_folders, declared_names
from outcrop.languages.specifiers import Import, leaves, named

CONFTEST = f"{FOR_TESTS}conftest "
"""With a number after it, the specifier of the `conftest.py` that has that many nearer ones."""
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_NOT_INSTALLED = re.compile(
    r"(unit_?)?tests?|testing|docs?|examples?|benchmarks?|scripts?|tools|utils?|tasks|build|ci|bin|migrations|_.*"
)
"""Packages that lie beside a project's own, and that build tools leave out."""


def find_module(project: Project, origin: str, specifier: str) -> Module | External | None:
    if specifier.startswith(CONFTEST):
        conftests = project.remembered(_conftests, origin)
        nearer = int(specifier.removeprefix(CONFTEST))
        return conftests[nearer] if nearer < len(conftests) else None
    if specifier.startswith("."):
        return _relative(project, origin, specifier)
    top = specifier.partition(".")[0]
    if top not in sys.stdlib_module_names:
        return _absolute(project, origin, specifier)
    # Only a script's own folder comes before the standard library, and nothing before a built-in module.
    if top in sys.builtin_module_names or _is_package(project, origin):
        return External(specifier)
    return _module_at(project, origin, specifier) or External(specifier)


def _relative(project: Project, folder: str, specifier: str) -> Module | None:
    dotted = specifier.lstrip(".")
    for _ in range(len(specifier) - len(dotted) - 1):
        if not folder:
            return None
        folder = folder_of(folder)
    return _module_at(project, folder, dotted) or _namespace_at(project, folder, dotted)


def _absolute(project: Project, origin: str, dotted: str) -> Module | External | None:
    near = project.remembered(_roots_above, origin)
    for root in near:
        if found := project.remembered(_under, root, dotted):
            return found[0]
    far = [root for root in project.remembered(_declared_roots) if root not in near]
    if modules := {each for root in far for each in project.remembered(_under, root, dotted)}:
        return modules.pop() if len(modules) == 1 else None
    for root in (*near, *far):
        if namespace := _namespace_at(project, root, dotted):
            return namespace
    is_ours = any(_module_at(project, root, dotted.partition(".")[0]) for root in near)
    return None if is_ours else External(dotted)


def is_missing_module(project: Project, origin: str, specifier: str) -> bool:
    """Only a package with an `__init__.py` is all in one folder, and a plain module may put anything below itself."""
    parent = specifier.rpartition(".")[0]
    if not parent.strip("."):
        parent = specifier[: len(specifier) - len(specifier.lstrip("."))]
    if not parent:
        return False
    found = find_module(project, origin, parent)
    if found is None:
        return bool(parent.strip(".")) and is_missing_module(project, origin, parent)
    return type(found) is Module and name_of(found.path) == "__init__.py"


def rival_modules(project: Project, origin: str, path: str) -> list[str]:
    """`import support` finds `tests/unit/support.py` or `tests/support.py`, by which is first in `sys.path`."""
    roots = project.remembered(_roots_above, origin)
    endings = {path.removeprefix(root) for root in roots if path.startswith(root)}
    return sorted({root + ending for root in roots for ending in endings if project.has_file(root + ending)} - {path})


def unread_modules(path: str) -> list[str]:
    """A module may be compiled from another language, or made from a template."""
    stem = path.removesuffix(".pyi").removesuffix(".py").removesuffix("/__init__")
    return [f"{stem}.*", f"{stem}/__init__.*"]


def offers(project: Project) -> Iterator[Offer]:
    """Yield each project's outermost packages, and the single modules that it names."""
    folders = {folder_of(path) for path in project.files_named("__init__.py")}
    outermost = sorted(folder for folder in folders if folders.isdisjoint(folders_above(folder)))
    for home in _project_folders(project):
        declared = declared_names(configs_in(project, home))
        sources = [each for each in _source_folders(project, home) if not _NOT_INSTALLED.fullmatch(name_of(each)[:-1])]
        for root in (home, *sources):
            inside = [folder[len(root) : -1].replace("/", ".") for folder in outermost if folder.startswith(root)]
            names = [name for name in inside if _is_installed(name, declared, is_beside_manifest=root == home)]
            names += [name for name in declared if _module_at(project, root, name)]
            for name in names:
                if name.partition(".")[0] not in sys.stdlib_module_names:
                    yield Offer(name, root)


def _is_installed(package: str, declared: list[str], *, is_beside_manifest: bool) -> bool:
    # Beside the manifest, a folder with no `__init__.py` is a namespace only if the project is named after it.
    if is_beside_manifest and "." in package and package.replace(".", "_") not in declared:
        return False
    return package in declared or not _NOT_INSTALLED.fullmatch(package.partition(".")[0])


def _project_folders(project: Project) -> list[str]:
    return sorted({folder_of(path) for name in _PROJECT_FILES for path in project.files_named(name)})


def submodule(project: Project, package: Module, name: str) -> Module | None:
    folder = folder_of(package.path) if package.path.endswith(("__init__.py", "__init__.pyi")) else package.path
    if folder[-1:] not in ("", "/"):
        return None
    return _module_at(project, folder, name) or _namespace_at(project, folder, name)


def imports_in(text: str) -> Iterator[Import]:
    text = re.sub(r"#.*|[()\\]", " ", text).strip()
    if taking := re.fullmatch(r"(?s)from\s+([\w.]+)\s+import\b(.*)", text):
        yield from ((module(taking[1]), name.strip("*")) for name in leaves(taking[2]))
        return
    for dotted in named(text, "import"):
        if re.fullmatch(r"\.*(\w+\.)*\w*", dotted):
            # Its last parts may be names in a module: the longest start that is a module is meant.
            starts = [dotted[: part.end()] for part in re.finditer(r"^\.+(?!\.|\w+\.)|\w+", dotted)]
            yield first(*[derived(Op.INSIDE, module(start)) for start in reversed(starts)], module(dotted)), ""


def assumed_package(project: Project, origin: str, specifier: str) -> str:
    """A folder such as `redis/`, with no Python in it, does not hide the installed package of its name."""
    top = specifier.partition(".")[0]
    folder = find_module(project, origin, top) if top else None
    if type(folder) is not Module or not folder.path.endswith("/"):
        return ""
    return "" if any(path.startswith(folder.path) for path in project.files_named("*.py")) else specifier


def _conftests(project: Project, folder: str) -> tuple[Module, ...]:
    paths = [f"{above}conftest.py" for above in (folder, *folders_above(folder))]
    return tuple(Module(path) for path in paths if project.has_file(path))


def _module_at(project: Project, root: str, dotted: str) -> Module | None:
    stem = root + dotted.replace(".", "/")
    endings = ("/__init__.py", ".py", "/__init__.pyi", ".pyi") if dotted else ("__init__.py", "__init__.pyi")
    return next((Module(stem + ending) for ending in endings if project.has_file(stem + ending)), None)


def _under(project: Project, root: str, dotted: str) -> tuple[Module, ...]:
    # Most roots hold no such package, which one question settles.
    if "." in dotted and not project.has_folder(f"{root}{dotted.partition('.')[0]}/"):
        return ()
    found = _module_at(project, root, dotted)
    return (found,) if found else ()


def _namespace_at(project: Project, root: str, dotted: str) -> Module | None:
    folder = f"{root}{dotted.replace('.', '/')}/" if dotted else root
    return Module(folder) if not folder or project.has_folder(folder) else None


def _is_package(project: Project, folder: str) -> bool:
    return project.has_file(folder + "__init__.py")


def _roots_above(project: Project, folder: str) -> tuple[str, ...]:
    """Return the folders that would be on `sys.path` for code in this one, nearest first."""
    above = project.remembered(_roots_above, folder_of(folder)) if folder else ()
    if folder and _is_package(project, folder) and not project.has_file(folder + "manage.py"):
        return above
    return (folder, *_source_folders(project, folder), *above)


def _declared_roots(project: Project) -> tuple[str, ...]:
    """Return the source folders of every Python project in the workspace: any may be installed beside another."""
    return tuple(root for home in _project_folders(project) for root in (home, *_source_folders(project, home)))


def _source_folders(project: Project, home: str) -> list[str]:
    names = dict.fromkeys(["src", *declared_folders(configs_in(project, home))])
    folders = (home + name.removeprefix("./").strip("/") + "/" for name in names)
    return [folder for folder in folders if project.has_folder(folder)]
