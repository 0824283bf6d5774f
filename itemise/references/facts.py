"""What one file says, in terms that every language shares. It depends on that file's bytes alone.

An expression is a tuple whose first item is one of the operators below. It says how to work out a
value or a type once the other files are at hand. A type is written as a value of that type, so the
annotation `Account` is `(INSTANCE, (NAME, "Account", ...), ())`.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

Expression = tuple[Any, ...]

NAME = "name"  # word, scope, offset
MEMBER = "member"  # receiver, word
MODULE = "module"  # specifier; the empty one means this file
BUILTIN = "builtin"  # a word of the language's prelude
SCOPE = "scope"  # index: the function, class, object or namespace itself
RESULT = "result"  # callee, arguments
NEW = "new"  # class or function, arguments
KEYWORD = "keyword"  # word, value: an argument given by name
LABEL = "label"  # callee, word: what such a name refers to
INSTANCE = "instance"  # class or alias, type arguments
CLASS_OF = "class of"  # instance
SUPER = "super"  # instance: the same, with its own class passed over
VARIABLE = "variable"  # word, bound: a type variable
UNION = "union"  # expressions
TUPLE = "tuple"  # class, items
ITEM = "item"  # tuple, position, what to take if it is no tuple
UNWRAP = "unwrap"  # value, word: that member of it if it has one, else the value itself
PARAMETER = "parameter"  # function, position or word: the type that it declares there
PROVEN = "proven"  # type guard, what to take if it is none: the type that the guard tests for
UNKNOWN: Expression = ("unknown",)
LITERAL: Expression = ("literal",)  # a string, a number, or another value of the language's own
NOTHING: Expression = (UNION, ())  # null

SELF = "Self"  # the type variable that stands for a method's receiver
WHOLE = "="  # the export that stands for its whole module, as `module.exports = f` makes
DEFAULT = "default"
CALLED = "__call__"  # the member that answers when an instance is called
MOST_OPTIONS = 100  # enough for a table of the classes to dispatch to
END = 1 << 30  # an offset past the end of any file

# Kinds of scope. An extension adds members or bases to a type that is declared elsewhere.
FILE, BLOCK, FUNCTION, CLASS = "file", "block", "function", "class"
OBJECT, NAMESPACE, EXTENSION, ALIAS = "object", "namespace", "extension", "alias"

# A binding's flags.
DECLARED = 1  # its type is written down, so assignments do not change it
IMPORTED = 2  # it is another name for what its value names
STATIC = 4
NARROWED = 8  # no binding, but what a test such as `isinstance` shows
GETTER = 16  # reading it calls it
TYPE = 32  # a type, which a value of the same name does not hide

# Kinds of use that make no edge: a name being declared, and a key that may fill in any type.
LOCAL, KEY = "local", "key"


class Binding(NamedTuple):
    value: Expression
    definition: int = -1
    flags: int = 0
    # Offsets. From `start` to `until` it replaces earlier bindings, then it is out of sight up to
    # `resumes`, and after that it may hold. It may also hold from `loop` on. All 0: at any time.
    start: int = 0
    until: int = 0
    resumes: int = 0
    loop: int = 0


class Use(NamedTuple):
    word: str
    line: int
    column: int
    kind: str
    expression: Expression
    holder: int  # a definition, or -1
    alias: str = ""  # the names under which it is imported or exported, between spaces
    arguments: tuple[Expression, ...] | None = None  # of a call


class Declaration(NamedTuple):
    """The first eight fields are those of a `Symbol`."""

    name: str
    word: str
    kind: str
    line: int
    column: int
    first: int
    last: int
    signature: str
    home: int  # the scope that binds it


@dataclass(slots=True)
class ScopeFacts:
    kind: str
    parent: int
    definition: int = -1
    names: dict[str, list[tuple[Any, ...]]] = field(default_factory=dict)  # rows of `Binding`
    bases: tuple[Expression, ...] = ()  # where else its members come from
    opens: tuple[Expression, ...] = ()  # whose members it may name without a prefix
    variables: tuple[str, ...] = ()  # its type parameters
    # Each parameter's word and declared type, without the receiver.
    parameters: tuple[tuple[str, Expression], ...] = ()
    arity: tuple[int, int] = (0, END)  # the fewest and the most arguments
    value: Expression = UNKNOWN  # a function's result, an alias's type, an extension's owner
    proves: Expression = NOTHING  # what a type guard shows its first argument to be
    structural: bool = False  # a type that others may fit without naming it


@dataclass
class FileFacts:
    scopes: list[ScopeFacts] = field(default_factory=lambda: [ScopeFacts(FILE, -1)])
    declarations: list[Declaration] = field(default_factory=list)
    uses: dict[str, list[tuple[Any, ...]]] = field(default_factory=dict)  # rows of `Use`, by word
    exports: int = 0  # the scope that other files see
    public: tuple[str, ...] | None = None  # what a star import takes, if the file says
    fault: tuple[str, int | None] | None = None  # why some of it could not be read, and where

    def all_uses(self) -> list[Use]:
        return [Use(*row) for rows in self.uses.values() for row in rows]


def union(*options: Expression) -> Expression:
    """Those past a limit count as unknown."""
    kept = tuple({id(option): option for option in options if option is not NOTHING}.values())
    if len(kept) > MOST_OPTIONS:
        kept = (*kept[:MOST_OPTIONS], UNKNOWN)
    return kept[0] if len(kept) == 1 else (UNION, kept) if kept else NOTHING


def builtin(word: str, *arguments: Expression) -> Expression:
    return INSTANCE, (BUILTIN, word), arguments


def method_result(receiver: Expression, word: str) -> Expression:
    return RESULT, (MEMBER, receiver, word), ()
