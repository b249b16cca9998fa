"""What `rename` needs to know of a language, beyond its facts.

Several rules are regular expressions over a name's *path* in the syntax tree, which gives the kind of each node around
it, after its field if it has one. In Python's `pay(total=3)`, that of `total` ends:

    /call/arguments:argument_list/keyword_argument/name:identifier
"""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from msgspec import Struct

from outcrop.languages.usage import Symbol, never

if TYPE_CHECKING:
    from tree_sitter import Node

NOTHING = r"(?!)"


class RenameRules(Struct, frozen=True, kw_only=True):
    # Names

    keywords: str
    """With blanks between them."""
    name: str = r"[^\W\d]\w*"
    called_by_name: str = NOTHING
    """The functions and methods that the language, or its standard library, calls whatever class has them."""
    hooks: str = NOTHING
    """The methods that a well-known class from outside calls in its subclasses."""
    accessors: str = NOTHING
    """The methods that libraries find by reflection, in any class."""
    exported: str = ""
    """The names that other packages can use, where the spelling decides."""
    private_to_class: str = NOTHING
    """The names that mean something else in each class that has them."""
    imports_clash_with_package: bool = False
    """Whether no file of a package can import a name that the package defines."""
    file_is_named_for_class: bool = False

    # Paths

    binders: str
    """A name that declares a local variable or a parameter."""
    shadowing: tuple[str, ...] = ()
    """The kinds of statement whose variables begin after them, so that `total := total` reads the outer one."""
    imports: str = NOTHING
    exports: str = NOTHING
    """Among the imports, a name that is exported: `a` in `export { a as b }`."""
    labels: str = NOTHING
    """A member's name with no receiver before it: a keyword argument, or a key in a literal or a pattern."""
    shorthands: str = NOTHING
    """A name that is both a key and its value, and that can be written out as `key: value`."""
    shorthand_patterns: str = NOTHING
    """The same in a pattern, where the value is a new variable."""
    unparsed: str = NOTHING
    """A name in code of which the tree shows only the tokens."""
    export_list: str = ""
    """The variable whose strings are the names that a module exports."""
    variable_homes: "Callable[[Mapping[Node, bool]], Mapping[Node, Node]] | None" = None
    """Where an assignment declares nothing new, this says which scope's variable each token of a name is."""

    # Members

    members_need_receiver: bool = True
    """Whether `total` alone never means `this.total`."""
    keeps_fields_apart: bool = False
    """Whether a class can have a field and a method of one name."""
    is_duck_typed: bool = False
    """Whether an object can stand in for one of an unrelated type that has the same members."""
    modules_are_objects: bool = False
    """Whether a key in a literal or a pattern can stand for what a module exports."""
    says_it_overrides: Callable[[Symbol], bool] = never
    is_open_to_outside: Callable[[Symbol], bool] = never
    """Whether a library may find a member by its name, though no base or decorator shows it."""
