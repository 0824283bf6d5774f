"""A question, as the terms that could stand for each of its words."""

from itemise.search._words import exact, stem, words


class Query:
    def __init__(self, text: str) -> None:
        self.stems = list(dict.fromkeys([*map(stem, words(text)), exact(text.strip())]))
        self.terms = frozenset(self.stems)
