"""Which definitions matter most to a project, by the files that use them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from math import sqrt

from itemise.references.model import Edge, Symbol
from itemise.workspace.ignore import is_test_file

_ROUNDS, _DAMPING = 20, 0.85  # of PageRank
_GUESS, _FROM_TEST = 0.3, 0.2  # what such a use is worth beside a sure one in the source
_AT_HOME = 0.05  # a use in its own file only orders what no other file uses
_EXAMPLES = re.compile(r"^(examples?|samples?|demos?|docs?|benchmarks?|bench)/")


def is_product(path: str) -> bool:
    """As against its tests, examples and documents."""
    return not (is_test_file(path) or _EXAMPLES.search(path))


def rank(edges: Iterable[Edge]) -> dict[Symbol, tuple[float, int]]:
    """Each used definition's score, and how many other files use it.

    A file counts once however often it uses a definition, and for more if it is much used itself.
    """
    users: dict[Symbol, dict[str, float]] = defaultdict(dict)
    for edge in edges:
        weights = users[edge.target]
        weights[edge.path] = max(weights.get(edge.path, 0), 1 if edge.sure else _GUESS)
    standing = _page_rank(users)

    def worth(user: str, used: Symbol) -> float:
        if user == used.path:
            return _AT_HOME
        return sqrt(standing[user]) * (1 if is_product(user) else _FROM_TEST)

    return {
        symbol: (
            sum(weight * worth(user, symbol) for user, weight in weights.items()),
            sum(weight == 1 for user, weight in weights.items() if user != symbol.path),
        )
        for symbol, weights in users.items()
    }


def _page_rank(users: dict[Symbol, dict[str, float]]) -> dict[str, float]:
    """Of the files. One that nothing uses has 1."""
    links: dict[str, Counter[str]] = defaultdict(Counter)
    for symbol, weights in users.items():
        for user in weights.keys() - {symbol.path}:
            links[user][symbol.path] += 1
    standing: dict[str, float] = defaultdict(lambda: 1)
    for _ in range(_ROUNDS):
        earlier, standing = standing, defaultdict(lambda: 1)
        for user, used in sorted(links.items()):
            share = _DAMPING * earlier[user] / used.total()
            for path, definitions in used.items():
                standing[path] += share * definitions
    return standing
