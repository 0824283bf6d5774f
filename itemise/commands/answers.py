"""What the commands that ask about code do once their arguments are read.

An agent runs these all the time, so nothing here needs click, and each imports only its own part.
"""

import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from itemise.commands.notices import progress_bar, say_left_out, say_unparsed, say_unread
from itemise.commands.process import out, say
from itemise.core.errors import UsageError
from itemise.workspace.workers import cores


def plain_question(command: str, words: list[str]) -> Callable[[], None] | None:
    """The answer to a command line that has no options, and so needs no parser."""
    if any(word[:1] == "-" != word for word in words) or not (words or command == "map"):
        return None
    if os.name == "nt" and set("*?[~%$") & set("".join(words)):
        return None  # click expands these, as the shells there do not
    if command in ("find", "context"):
        answer = print_found if command == "find" else print_context
        return partial(answer, words[0], words[1:], jobs=cores())
    if command == "show":
        return partial(print_excerpts, words)
    return partial(print_uses if command == "refs" else print_map, words, jobs=cores())


def print_found(
    words: str,
    paths: Sequence[str],
    *,
    as_json: bool = False,
    verbose: bool = False,
    **options: Any,
) -> None:
    from itemise.operations.find import find
    from itemise.reports.find import found_json, found_lines

    words = _read_request(words, paths)
    with progress_bar("Indexing") as progress:
        found = find(words, paths or ".", progress=progress, _with_skipped=verbose, **options)
    out([found_json(found)] if as_json else found_lines(found))
    say_left_out(found.refused, found.skipped, verbose=verbose)
    say_unread(found._unread, verbose=verbose)
    if found.searched and not found.results:
        say("no section contains any of those words")
    elif not found.searched and not found.refused:
        say("no files in a supported language; -v says what was skipped")
    is_named = any(message.path in paths for message in found.refused)
    sys.exit(1 if is_named or (found.refused and not found.searched) else 0)


def print_context(
    request: str,
    paths: Sequence[str],
    *,
    as_json: bool = False,
    verbose: bool = False,
    **options: Any,
) -> None:
    import shlex

    from itemise.operations.context import context
    from itemise.reports.context import context_json, context_lines

    if "." in request and os.path.isfile(request):
        path = shlex.quote(request)
        raise UsageError(
            f"{request} is a file; `itemise context - < {path}` takes its text as the request,"
            f" and `itemise list {path}` prints its sections"
        )
    request = _read_request(request, paths)
    with progress_bar("Indexing") as progress:
        found = context(request, paths or ".", progress=progress, **options)
    out([context_json(found)] if as_json else context_lines(found))
    named = [message for message in found.refused if message.path in paths]
    say_left_out(found.refused if verbose else named)
    sys.exit(1 if found.errors or named else 0)


def _read_request(words: str, paths: Sequence[str]) -> str:
    from itemise.operations.find import MAX_CHARACTERS

    for path in paths:
        if path.isalnum() and not os.path.lexists(path):
            raise UsageError(f"{path}: no such file or folder; put several words in quotes")
    if words != "-":
        return words
    most = 4 * MAX_CHARACTERS + 8  # more bytes than this are too long in any script
    text = sys.stdin.buffer.read(most).decode("utf-8-sig", "replace") if sys.stdin else ""
    if text.count("\0") > len(text) // 5:
        raise UsageError("standard input is full of NUL bytes, as UTF-16 is; give it as UTF-8")
    return text


def print_uses(words: Sequence[str], *, as_json: bool = False, **options: Any) -> None:
    from itemise.analysis.addresses import join_words
    from itemise.operations.refs import refs
    from itemise.reports.refs import uses_json, uses_lines, uses_summary

    with progress_bar("Reading") as progress:
        uses = refs(join_words(words), progress=progress, **options)
    out([uses_json(uses)] if as_json else uses_lines(uses))
    for line in uses_summary(uses, tests=options.get("tests", False)):
        say(line)


def print_map(
    paths: Sequence[str], *, as_json: bool = False, verbose: bool = False, **options: Any
) -> None:
    from itemise.operations.map import project_map
    from itemise.reports.map import map_json, map_lines

    with progress_bar("Reading") as progress:
        found = project_map(paths or ".", progress=progress, **options)
    out([map_json(found)] if as_json else map_lines(found))
    say_unparsed(found.unparsed, verbose=verbose)


def print_excerpts(
    words: Sequence[str],
    context: int = 0,
    budget: int | None = None,
    *,
    as_json: bool = False,
    cache: bool = True,
) -> None:
    from itemise.analysis.addresses import join_words
    from itemise.operations.show import show_each
    from itemise.reports.show import excerpt_heading, fold_notice

    with progress_bar("Reading") as progress:
        excerpts, errors = show_each(
            join_words(words),
            context=context,
            budget=budget,
            cache=cache,
            jobs=cores(),
            progress=progress,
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
