"""Entries of the cache that a server keeps unpacked, so that its next question finds them ready."""

from typing import Any

_MOST_BYTES = 32 << 20  # as they are when packed


class _HeldEntries:
    """It takes one question at a time. A command asks only one, and so holds nothing."""

    def __init__(self) -> None:
        self._entries: dict[object, tuple[bytes, Any, int]] = {}  # the last used come last
        self._room: int | None = None

    def start(self) -> None:
        self._room = _MOST_BYTES

    def get(self, place: object, key: bytes) -> Any:
        if (entry := self._entries.get(place)) and entry[0] == key:
            self._entries[place] = self._entries.pop(place)
            return entry[1]
        return None

    def add(self, place: object, key: bytes, value: Any, size: int) -> None:
        self.drop(place)
        if self._room is not None:
            self._entries[place] = key, value, size
            self._room -= size
            while self._room < 0:
                self.drop(next(iter(self._entries)))

    def drop(self, place: object) -> None:
        if self._room is not None and place in self._entries:
            self._room += self._entries.pop(place)[2]


HELD = _HeldEntries()
