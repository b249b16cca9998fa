"""JUnit and its kin, for Java, Kotlin and Scala: which tests they run, and what they call them.

A build tool starts them, so the commands are in `maven`, `gradle` and `sbt`.
"""

import re

from outcrop.frameworks.runners.runner import SKIPPED, Chain, Code, NoCommand, Part, Runner, Selection, heading

_IS_DISABLED = re.compile(r"@(\w+\.)*(Disabled|Ignore)\b|@Test\s*\([^)]*\benabled\s*=\s*false").search


def check(code: Code, path: str, chain: Chain) -> None:
    if any(_IS_DISABLED(_header(code, part)) for part in chain):
        raise NoCommand(SKIPPED)
    classes = [part for part in chain if part.kind != "test"]
    if not classes:
        raise NoCommand("it is in no class")
    for part in reversed(classes):
        if part.kind == "interface" or re.search(r"\b(abstract|sealed|trait)\s", part.signature.partition("(")[0]):
            raise NoCommand("its class is abstract")
        if part.kind not in ("class", "module"):
            raise NoCommand("defined inside a method")
        if "Nested" not in _header(code, part):  # Only then does it need an instance of the class around it.
            break


def command(selection: Selection) -> str:
    """It is asked only when no build tool has answered."""
    raise NoCommand("no Maven or Gradle build above it")


def whole_suites(selection: Selection) -> Selection:
    """Scala's frameworks differ in how they pick one test, so the outermost classes are run."""
    suites = {chain[0].key: chain[:1] for chain in selection.tests}
    return Selection(selection.code, selection.path, list(suites.values()), whole=True)


def classes_and_methods(selection: Selection) -> list[tuple[str, str]]:
    """Return each test as its class, such as `Outer$Inner`, and its method; with no method, all of the class."""
    if selection.code.listed(selection.path).name == "scala":
        selection = whole_suites(selection)
    chosen = []
    for chain in selection.tests:
        if chain[-1].kind == "test" and not selection.whole and _can_be_named(selection.code, chain):
            chosen.append((_class_name(chain), chain[-1].name.strip("`")))
        else:
            # A class's name does not take in the classes that are nested in it.
            inside = Selection(selection.code, selection.path, [chain], whole=True).single_tests()
            chosen += [(_class_name(each), "") for each in (chain, *inside)]
    return list(dict.fromkeys(chosen))


def _can_be_named(code: Code, chain: Chain) -> bool:
    """A runner of JUnit 4 may rename methods, and some signs mean something else in a filter."""
    has_plain_name = re.fullmatch(r"[\w '-]+", chain[-1].name.strip("`")) is not None
    return has_plain_name and not re.search(r"@RunWith\(\w*(Param|Burst|DataProvider)", _header(code, chain[-2]))


def _class_name(chain: Chain) -> str:
    return "$".join(part.name.strip("`") for part in chain if part.kind != "test")


def _header(code: Code, part: Part) -> str:
    """A class on one line has its members on that line too."""
    return re.split(rf"(?<![\w@\"]){re.escape(part.name)}\s*[({{<:]", heading(code, part), maxsplit=1)[0]


RUNNER = Runner(command, check)
