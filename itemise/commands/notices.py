"""What the commands say on standard error, beside their results."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from itemise.commands.process import say
from itemise.core.show_results import Message

_MOST_UNPARSED = 3


def say_left_out(
    refused: Iterable[Message], skipped: Iterable[Message] = (), *, verbose: bool = False
) -> None:
    for message in skipped if verbose else ():
        say(f"{message}; skipped")
    for message in refused:
        say(message)


def say_unread(unread: Sequence[Message], *, verbose: bool) -> None:
    if verbose or len(unread) <= _MOST_UNPARSED:
        say_left_out(unread)
    else:
        say(f"{len(unread):,} files have lines that could not be made out; -v names them")


def say_unparsed(unparsed: Sequence[Message], *, verbose: bool) -> None:
    for message in unparsed if verbose or len(unparsed) <= _MOST_UNPARSED else ():
        say(f"{message}; some of its edges may be missing")
    if len(unparsed) > _MOST_UNPARSED and not verbose:
        say(f"{len(unparsed):,} files do not parse, so some edges may be missing; -v names them")


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None] | None]:
    """On a terminal. It appears with the first file that must be worked on."""

    @cache
    def bar() -> Any:
        import click

        return click.progressbar(
            length=1, label=title, show_pos=True, show_eta=False, file=sys.stderr
        )

    def advance(done: int, total: int) -> None:
        if done % (total // 200 + 1) == 0:
            bar().length = total
            bar().update(done - bar().pos)

    try:
        yield advance if sys.stderr.isatty() else None
    finally:
        if bar.cache_info().currsize:  # rub it out, and show the cursor that click has hidden
            print("\r\033[K\033[?25h", end="", file=sys.stderr, flush=True)
