"""Which file a Python import names."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from outcrop.files.paths import folder_of, folders_above
from outcrop.languages.expressions import FOR_TESTS, derived, first, module
from outcrop.languages.facts import Op
from outcrop.languages.language import External, Module, Project
from outcrop.languages.specifiers import Import, leaves, named

CONFTEST = f"{FOR_TESTS}conftest "
"""With a number after it, the specifier of the `conftest.py` that has that many nearer ones."""
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")


def config_problem(name: str, text: str) -> str:
    import tomllib

    try:
        tomllib.loads(text if name.endswith(".toml") else "")
    except tomllib.TOMLDecodeError as error:
        return f"not TOML: {error}"
    return ""


def find_module(project: Project, origin: str, specifier: str) -> Module | External | None:
    if specifier.startswith(CONFTEST):
        return next(iter(project.remembered(_conftests, origin)[int(specifier.removeprefix(CONFTEST)) :]), None)
    dotted = specifier.lstrip(".")
    if dotted != specifier:
        for _ in range(len(specifier) - len(dotted) - 1):
            if not origin:
                return None
            origin = folder_of(origin)
        return _module_at(project, origin, dotted) or _namespace_at(project, origin, dotted)
    top = dotted.partition(".")[0]
    if top in sys.stdlib_module_names:
        # Only a script's own folder comes before the standard library, and nothing before a built-in module.
        beside = top not in sys.builtin_module_names and not _is_package(project, origin)
        return (beside and _module_at(project, origin, dotted)) or External(dotted)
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
    return None if any(_module_at(project, root, top) for root in near) else External(dotted)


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


def unfound(project: Project, origin: str, specifier: str) -> str:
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
    return tuple(filter(None, [_module_at(project, root, dotted)]))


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
    homes = sorted({folder_of(path) for name in _PROJECT_FILES for path in project.files_named(name)})
    return tuple(root for home in homes for root in (home, *_source_folders(project, home)))


def _source_folders(project: Project, home: str) -> list[str]:
    names = dict.fromkeys(["src", *_configured_folders(project, home)])
    folders = (home + name.removeprefix("./").strip("/") + "/" for name in names)
    return [folder for folder in folders if project.has_folder(folder)]


def _configured_folders(project: Project, home: str) -> list[str]:
    return _folders_in(project.config(home + "pyproject.toml"), project.config(home + "setup.cfg"))


@lru_cache(maxsize=1024)
def _folders_in(pyproject: str | None, setup: str | None) -> list[str]:
    found: list[object] = []
    if pyproject:
        import tomllib

        with suppress(tomllib.TOMLDecodeError):
            tools = tomllib.loads(pyproject).get("tool")
            found += [value for keys in _TOML_KEYS for value in dig(tools, keys)]
    if setup:
        import configparser

        with suppress(configparser.Error):
            parser = configparser.ConfigParser(interpolation=None)
            parser.read_string(setup)
            found.append(parser.get("options.packages.find", "where"))
    return [name for name in found if isinstance(name, str)]


_TOML_KEYS = (
    ("setuptools", "package-dir", ""),
    ("setuptools", "packages", "find", "where"),
    ("poetry", "packages", "from"),
    ("pdm", "build", "package-dir"),
    ("hatch", "build", "sources"),
    ("maturin", "python-source"),
    ("uv", "build-backend", "module-root"),
    ("pytest", "ini_options", "pythonpath"),
    ("pytest", "pythonpath"),
    ("pyright", "extraPaths"),
)


def dig(value: object, keys: tuple[str, ...]) -> Iterator[object]:
    if isinstance(value, list):
        for element in value:
            yield from dig(element, keys)
    elif not keys:
        yield value
    elif isinstance(value, dict):
        yield from dig(value.get(keys[0]), keys[1:])
