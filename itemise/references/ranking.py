"""Which definitions matter most to a project, by the files that use them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import sqrt

from itemise.references.model import Edge
from itemise.workspace.ignore import is_product

_ROUNDS, _DAMPING = 20, 0.85  # of PageRank
_GUESS, _FROM_TEST = 0.3, 0.2  # what such a use is worth beside a sure one in the source
_AT_HOME = 0.05  # a use in its own file only orders what no other file uses

# By a definition's path and name: its score, and how many other files use it.
Ranks = dict[tuple[str, str], tuple[float, int]]


def rank(edges: Iterable[Edge]) -> Ranks:
    """A file counts once however often it uses a definition, and for more if it is much used."""
    users: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for edge in edges:
        weights = users[edge.target.path, edge.target.name]
        weights[edge.path] = max(weights.get(edge.path, 0), 1 if edge.sure else _GUESS)
    standing = _page_rank(users)

    def worth(user: str, home: str) -> float:
        if user == home:
            return _AT_HOME
        return sqrt(standing[user]) * (1 if is_product(user) else _FROM_TEST)

    return {
        (home, name): (
            sum(weight * worth(user, home) for user, weight in weights.items()),
            sum(weight == 1 for user, weight in weights.items() if user != home),
        )
        for (home, name), weights in users.items()
    }


def _page_rank(users: dict[tuple[str, str], dict[str, float]]) -> dict[str, float]:
    """Of the files. One that nothing uses has 1."""
    links: dict[str, Counter[str]] = defaultdict(Counter)
    for (home, _), weights in users.items():
        for user in weights.keys() - {home}:
            links[user][home] += 1
    standing: dict[str, float] = defaultdict(lambda: 1)
    for _ in range(_ROUNDS):
        earlier, standing = standing, defaultdict(lambda: 1)
        for user, used in sorted(links.items()):
            share = _DAMPING * earlier[user] / used.total()
            for path, definitions in used.items():
                standing[path] += share * definitions
    return standing
