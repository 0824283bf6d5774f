"""What the calls in a file show about the parameters of its own untyped functions."""

from collections import defaultdict

from itemise.references import facts as f
from itemise.references.facts import Expression, FileFacts, Use

_MOST_CALLS = 8


def pass_arguments(facts: FileFacts) -> None:
    """Other files may pass other things, so each parameter stays partly unknown."""
    passed: dict[tuple[int, str], list[Expression]] = defaultdict(list)
    for use in facts.all_uses():
        if not use.arguments or (index := _callee(facts, use)) is None:
            continue
        parameters = facts.scopes[index].parameters
        for (word, _), argument in zip(parameters, use.arguments, strict=False):
            word = argument[1] if argument[0] == f.KEYWORD else word
            if dict(parameters).get(word) is f.UNKNOWN and argument not in (f.UNKNOWN, f.LITERAL):
                passed[index, word].append(argument)
    for (index, word), arguments in passed.items():
        rows = facts.scopes[index].names[word]
        if rows[0][0][0] != f.INSTANCE:  # which is what *rest and **options are
            rows[0] = (f.union(rows[0][0], *arguments[:_MOST_CALLS]), *rows[0][1:])


def _callee(facts: FileFacts, use: Use) -> int | None:
    """The scope of the function, for a call of a top-level name or of a method on `self`."""
    called = use.expression
    if called[0] == f.NAME and (called[2] == 0 or use.word not in facts.scopes[called[2]].names):
        index = _scope_bound(facts, 0, use.word)
        is_class = index is not None and facts.scopes[index].kind == f.CLASS
        return _scope_bound(facts, index, "__init__") if index and is_class else index
    if called[0] == f.MEMBER and called[1][:2] == (f.NAME, "self") and use.holder >= 0:
        return _scope_bound(facts, facts.declarations[use.holder].home, use.word)
    return None


def _scope_bound(facts: FileFacts, scope: int, word: str) -> int | None:
    rows = facts.scopes[scope].names.get(word)
    return int(rows[-1][0][1]) if rows and rows[-1][0][0] == f.SCOPE else None
