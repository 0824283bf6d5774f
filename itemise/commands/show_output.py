"""What `show` does once its arguments are read."""

import sys
from collections.abc import Sequence

from itemise.analysis.addresses import join_words
from itemise.commands.process import out, say
from itemise.operations.show import show_each
from itemise.reports.show import excerpt_heading, fold_notice
from itemise.workspace.workers import cores


def print_excerpts(
    words: Sequence[str],
    context: int = 0,
    budget: int | None = None,
    *,
    as_json: bool = False,
    cache: bool = True,
) -> None:
    addresses = join_words(words)
    excerpts, errors = show_each(
        addresses, context=context, budget=budget, cache=cache, jobs=cores()
    )
    for error in errors:
        say(error)
    if as_json:
        from itemise.reports.json import excerpts_json

        out([excerpts_json(excerpts)])
    for index, shown in enumerate(() if as_json else excerpts):
        out([*[""] * bool(index), excerpt_heading(shown), ""])
        if sys.stdout.isatty():
            out([shown.text.removesuffix("\n")])
        else:
            sys.stdout.write(shown.text)
        out(fold_notice(shown).splitlines())
    sys.stdout.flush()
    notices = {(n.path, n._code): n for shown in reversed(excerpts) for n in shown._notices}
    for notice in notices.values():
        say(notice)
    sys.exit(1 if errors else 0)
