"""C and C++: the rules for finding names across files. `extractor.py` reads one file.

One extractor reads both, since a header may be either and a call may cross from one to the other. A `.h` file is read
as C++ if its content shows it. No preprocessor is run.

Namespaces are neither nodes nor part of an id. A name counts only if the file, or something that it includes, declares
it; a header may also lean on what the workspace defines.

A call goes to the definition, or failing that to the prototype. Of several definitions it takes the nearest, then one
that is not for another platform or a test, then the one named like the header, and it stays possible for the others.
Overloads are chosen by arity, types, converting constructors, `const` and `&&`.

The members of a struct, union or class are fields, and so are enumerators. Those of a type with no name are named after
its variable, as in `shape.size.radius`. A field has no edge from a macro's body or a list that fills it by position.

Unknown: calls through function pointers, what macros generate, calls that depend on a template parameter,
argument-dependent lookup, computed includes, and `.def` and `.inc` files. Operators, destructors and implicit
conversions are no call sites, so they show no callers.
"""

import re
from typing import TYPE_CHECKING

from outcrop.languages.cpp import includes, standard
from outcrop.languages.cpp.includes import LINKED, SEEN
from outcrop.languages.cpp.renaming import RENAMING
from outcrop.languages.cpp.usage import USAGE
from outcrop.languages.facts import Facts
from outcrop.languages.fingerprints import FIRST_VERSION, VERSION, Normaliser
from outcrop.languages.language import Found, Language, Package, Project, load_grammar, looks_like_a_test
from outcrop.languages.plugin import Plugins
from outcrop.languages.rules import BreakRules, LibraryRules, MemberRules, NameRules, OverloadRules, PackageRules

if TYPE_CHECKING:
    from tree_sitter import Language as Grammar

_ONLY_CPP = (
    rb"::[A-Za-z_~]|\)[ \t]*(?:const|override|noexcept)\s*[;{]|&(?<=\w&) \w+[,)]|\n[ \t]*(?:#\s*include\s*<\w+>"
    rb"|(?:class|namespace|using|virtual|explicit)[ \t]+\w|namespace\s*\{|template\s*<|public:|struct \w+ ?:)"
)
_SOURCES = (".c", ".cc", ".cpp", ".cxx", ".c++")


class Cpp(Language):
    FAMILY = "cpp"
    USAGE = USAGE
    RENAMING = RENAMING
    PRELUDE = "cpp/prelude.hpp"
    NULL, VOID, ARRAY = standard.NULL, standard.VOID, standard.POINTER
    ROOT_CLASS = VOID  # A `void *` takes any pointer.
    NAMES = NameRules(wildcards_bind=False, variables_hold_pointers=True)
    PACKAGES = PackageRules(namesake_classes="rivals")
    MEMBERS = MemberRules(has_parts=True, has_overloads=True, has_prototypes=True, has_self_types=False)
    OVERLOADS = OverloadRules(generics="templates", conversions="constructors", keeps_tied_constructors=True)
    BREAKS = BreakRules(
        libraries=LibraryRules(
            build_files=("CMakeLists.txt", ".cmake", "Makefile", ".am", ".ac", ".mk", "meson.build", "BUILD", ".bazel"),
            standard_roots=("std",),
            has_macros=True,
        )
    )

    is_builtin = staticmethod(standard.is_standard)
    config_problem = staticmethod(includes.config_problem)

    def extract(self, suffix: str, source: bytes, shown: bytes, plugins: Plugins = ()) -> Facts:
        from outcrop.languages.cpp.extractor import extract
        from outcrop.languages.cpp.preprocessor import without_prose

        code = without_prose(source)
        is_cpp = _is_cpp(suffix, code)
        return extract(_grammar(is_cpp), code, shown, plugins, is_cpp=is_cpp, is_header=suffix not in _SOURCES)

    def grammar(self, suffix: str = "", source: bytes = b"") -> "Grammar":
        from outcrop.languages.cpp.preprocessor import without_prose

        return _grammar(_is_cpp(suffix, without_prose(source)))

    def normaliser(self, suffix: str, source: bytes, version: str = VERSION) -> Normaliser:
        from outcrop.languages.cpp.normaliser import CppNormaliser

        if version == FIRST_VERSION:
            return super().normaliser(suffix, source, version)
        return CppNormaliser(source, version)

    def is_config(self, name: str, data: bytes) -> bool:
        if name == "CMakeLists.txt":  # It is kept only if it gives CTest each test by name, which a command can use.
            return b"_discover_tests" in data or b"gtest_add_tests" in data
        return name == includes.DATABASE

    def origin(self, path: str) -> str:
        return path

    imports_in = staticmethod(includes.imports_in)
    assumed_package = staticmethod(includes.assumed_package)

    def find_module(self, project: Project, origin: str, specifier: str) -> Found:
        if specifier.startswith(SEEN):
            return Package(specifier.removeprefix(SEEN), unit=origin)
        if not origin:  # What the prelude declares has no definition in the workspace.
            return None
        if specifier.startswith(LINKED):
            return Package(specifier.removeprefix(LINKED), "", deep=True, near=super().origin(origin))
        return includes.find(project, origin, specifier)

    def is_conditional(self, path: str) -> bool:
        return includes.is_for_another_platform(path)

    def is_primitive(self, name: str) -> bool:
        return name in standard.NUMBERS

    def is_test_file(self, path: str) -> bool:
        return looks_like_a_test(path) or bool(
            re.search(r"(^|/)unit_?tests?/|(_unittest|_tests|[a-z]Tests?)\.\w+$", path)
        )

    def prelude_name(self, external: str) -> str | None:
        package, _, name = external.rpartition(".")
        return name if package == "std" else None


def _is_cpp(suffix: str, code: bytes) -> bool:
    return re.search(_ONLY_CPP, b"\n" + code) is not None if suffix == ".h" else suffix != ".c"


def _grammar(is_cpp: bool) -> "Grammar":
    return load_grammar("tree_sitter_cpp" if is_cpp else "tree_sitter_c")


LANGUAGE = Cpp()
