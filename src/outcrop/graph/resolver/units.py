"""Finding a name where files are joined by including one another's text.

Asking each included file for each name would cost their product. Instead the few files that share the name are asked
for, and those that are included are kept.
"""

from msgspec.structs import replace

from outcrop.graph.resolver.namespaces import Namespaces
from outcrop.graph.resolver.values import Declared, Value, Values, merged
from outcrop.languages.facts import DIRECTLY, WILDCARDS
from outcrop.languages.language import Language, Module, Package


class Units(Namespaces):
    def in_package(self, package: Package, name: str, language: Language) -> Values:
        if package.unit is None:
            return super().in_package(package, name, language)
        if not package.unit:
            return self.builtin(language, name)
        plain = name.removesuffix(DIRECTLY)
        if values := self._seen(package, plain, language):
            return values
        if self.project.has_package(language, package.qualified(plain)):
            return (Package(package.qualified(plain), unit=package.unit),)
        used = self.ask((package, WILDCARDS), self._used, package, language) if plain == name else ()
        return merged([self.in_package(each, name + DIRECTLY, language) for each in used])

    def _used(self, package: Package, language: Language) -> tuple[Package, ...]:
        packages = [package]
        for each in packages:
            for used in self._declared(each, WILDCARDS, language):
                if type(used) is Package and used not in packages:
                    packages.append(used)
        return tuple(packages[1:])

    def _seen(self, package: Package, name: str, language: Language) -> Values:
        values = self._declared(package, name, language)
        for kind in ("macro", "function") if len(values) > 1 else ():  # Each hides whatever else has its name.
            if hiding := [each for each in values if type(each) is Declared and each.symbol.definition.kind == kind]:
                return tuple(hiding)
        return merged([(value,) for value in values])

    def _declared(self, package: Package, name: str, language: Language) -> list[Value]:
        unit, paths = package.unit or "", self.project.sharers(language, package, name)
        if paths and list(paths) != [unit]:
            for order in self.ask((unit, Module), self._included, unit):
                paths = sorted(order.keys() & paths, key=order.__getitem__)
        if language.is_builtin(name) and not language.is_conditional(unit):  # Only another platform lacks it.
            paths = [path for path in paths if not language.is_conditional(path)]
        return [
            replace(value, unit=unit) if type(value) is Package else value
            for source in filter(None, map(self.project.source, paths))
            for value in self.choices(source, self.project.shared(source, package.qualified(name)) or 0)
        ]

    def _included(self, path: str) -> tuple[dict[str, int]]:
        """Return a file and all that it includes, each with its place in the order of reading."""
        order: dict[str, int] = {}
        waiting = [path]
        while waiting:
            if (path := waiting.pop()) not in order and (source := self.project.source(path)):
                order[path] = len(order)
                waiting += [each.path for each in reversed(self.wildcards(source.symbol(0))) if type(each) is Module]
        self.project.memo.bundle()
        return (order,)
