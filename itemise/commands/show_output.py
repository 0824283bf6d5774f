"""What `show` does once its arguments are read."""

import sys
from collections.abc import Sequence

from itemise.analysis.addresses import join_words
from itemise.analysis.reader import Reader
from itemise.commands.process import out, say
from itemise.core.errors import AddressError
from itemise.core.show_results import Excerpt
from itemise.reports.show import excerpt_heading


def print_excerpts(
    words: Sequence[str], context: int = 0, *, as_json: bool = False, cache: bool = True
) -> None:
    reader, status = Reader(cache=cache), 0
    excerpts: list[Excerpt] = []
    for address in join_words(words):
        try:
            excerpts += reader.show(address, context)
        except AddressError as error:
            say(error)
            status = 1
    if as_json:
        from itemise.reports.json import excerpts_json

        out([excerpts_json(excerpts)])
    for index, shown in enumerate(() if as_json else excerpts):
        out([*[""] * bool(index), excerpt_heading(shown), ""])
        if sys.stdout.isatty():
            out([shown.text.removesuffix("\n")])
        else:
            sys.stdout.write(shown.text)
    sys.stdout.flush()
    sys.exit(status)
