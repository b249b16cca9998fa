"""A manifest's meaning: which module a file is in, and the one test of whether a dependency breaks a rule."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from outcrop.files.globs import covering, literal_start
from outcrop.graph.dependencies import Dependency
from outcrop.xray.manifest import PACKAGE, Manifest


class Violation(NamedTuple):
    dependency: Dependency
    source: str
    """The module that depends."""
    target: str
    """The module or `package:name` that it may not use."""
    rule: str


class Rules:
    def __init__(self, manifest: Manifest, source: str) -> None:
        self.manifest = manifest
        self.source = source
        """Where the manifest came from: `inline`, a path, or `none`."""
        self.levels = {name: level for level, layer in enumerate(manifest.layers()) for name in layer}
        self.banned: dict[str, list[str]] = {}
        for user, used in (*manifest.forbid, *manifest.forbid_pairs):
            self.banned.setdefault(user, []).append(used)
        # Of several globs that fit a file, the most particular wins, so that a module can lie inside another.
        self._globs = sorted(manifest.globs(), key=lambda pair: (-len(literal_start(pair[1])), -len(pair[1])))
        self._covering = covering([glob for _, glob in self._globs])
        self.module_of = cache(self._module_of)
        self.broken = cache(self._broken)

    def _module_of(self, path: str) -> str | None:
        if self.manifest.modules is None:
            return path.partition("/")[0]
        fitting = self._covering(path)
        return self._globs[min(fitting)][0] if fitting else None

    def target_of(self, dependency: Dependency) -> str | None:
        """Return the module or `package:name` that a dependency leads to."""
        return self.module_of(dependency.target) if dependency.target else PACKAGE + dependency.package

    def _broken(self, source: str, target: str) -> str | None:
        """Return the rule that keeps a module from using another, or a package. Every verdict comes from here."""
        if source == target:
            return None
        for banned in self.banned.get(source, ()):
            if banned == target or (target.startswith(PACKAGE) and _package(target).startswith(_package(banned))):
                return f"forbid: {source} -> {banned}"
        if source in self.levels and target in self.levels and self.levels[source] <= self.levels[target]:
            place = "beside" if self.levels[source] == self.levels[target] else "below"
            return f"layer_order: {source} is {place} {target}"
        return None

    def binds(self, module: str | None) -> bool:
        return module in self.levels or module in self.banned

    def counts(self, dependency: Dependency) -> bool:
        manifest = self.manifest
        return (manifest.count_type_only or not dependency.type_only) and (
            manifest.count_tests or not dependency.in_tests
        )

    def breaches(self, dependencies: Iterable[Dependency]) -> Iterator[Violation]:
        """Yield what goes against a rule, whether or not it counts."""
        for dependency in dependencies if self.levels or self.banned else ():
            source = self.module_of(dependency.path)
            target = self.binds(source) and self.target_of(dependency)
            if source and target and (rule := self.broken(source, target)):
                yield Violation(dependency, source, target if dependency.target else rule.partition(" -> ")[2], rule)

    def violations(self, dependencies: Iterable[Dependency]) -> list[Violation]:
        return [violation for violation in self.breaches(dependencies) if self.counts(violation.dependency)]

    def off_limits(self, module: str) -> list[str]:
        """Return all that a module may not use."""
        return [name for name in {*self.levels, *self.banned.get(module, ())} if self.broken(module, name)]


def _package(name: str) -> str:
    """Spell a package so that all that is inside it starts with it. `Flask-Login` is imported as `flask_login`."""
    name = name.replace(f"{PACKAGE}node:", PACKAGE).lower().replace("-", "_").replace(" ", "")
    return re.sub(r"[./\\]|::", "/", name).removesuffix("/*").rstrip("/") + "/"
