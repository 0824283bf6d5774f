"""The commands that report: `check` and `diff`."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from itemise._errors import UsageError
from itemise.commands import _terminal as terminal

if TYPE_CHECKING:
    from itemise._results import Audit

_SUFFIXES = {
    "text": ".txt",
    "json": ".json",
    "github": ".log",
    "sarif": ".sarif",
    "markdown": ".md",
    "html": ".html",
}
_json_option = click.option("--json", "as_json", is_flag=True, help="The same as --format json.")


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(), metavar="[PATH]...")
@click.option("--format", "style", type=click.Choice(list(_SUFFIXES)), help="[default: text]")
@_json_option
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Write the report here. In a folder, it gets a name with today's date.",
)
@click.option("--select", multiple=True, metavar="CODES", help="Report only these findings.")
@click.option("--ignore", multiple=True, metavar="CODES", help="Do not report these.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--parse", is_flag=True, help="Parse even the files whose sums show no change.")
@terminal.as_walked_option
@terminal.jobs_option
@terminal.no_cache_option
@terminal.verbose_option
def check(
    paths: tuple[str, ...],
    style: str | None,
    as_json: bool,
    output: str | None,
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    strict: bool,
    parse: bool,
    as_walked: bool,
    jobs: int,
    verbose: bool,
) -> None:
    """Report rows and markers that no longer match the code."""
    from itemise.operations._check import check
    from itemise.reports._text import audit_summary

    style, destination = _destination("json" if as_json else style, output)
    with terminal.progress_bar("Checking") as progress:
        audit = check(
            paths or ".",
            select=select,
            ignore=ignore,
            parse=parse,
            as_walked=as_walked,
            jobs=jobs,
            progress=progress,
            _survey=style == "html",
        )
    if destination:
        _write(destination, _report(audit, style))
    else:
        terminal.out(_report(audit, style))
    terminal.say_left_out(audit.refused, audit.skipped, verbose=verbose)
    for note in audit.notes:
        terminal.say(note)
    terminal.say(audit_summary(audit) + f"; see {destination}" * bool(destination))
    sys.exit(0 if audit.ok and not (strict and audit.findings) else 1)


def _destination(style: str | None, output: str | None) -> tuple[str, Path | None]:
    if output is None or output == "-":
        return style or "text", None
    path = Path(output)
    if output.endswith(".index.md"):
        raise UsageError(f"{output}: is a sidecar's name, so no report is written there")
    if output.endswith(("/", os.sep)) or path.is_dir():
        from itemise.sidecars._dates import today

        style = style or "markdown"
        return style, path / f"itemise-{today()}{_SUFFIXES[style]}"
    named = (name for name, suffix in _SUFFIXES.items() if suffix == path.suffix != ".log")
    return style or next(named, "text"), path


def _write(path: Path, lines: Iterable[str]) -> None:
    from itemise.reports._text import harmless

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(harmless("".join(f"{line}\n" for line in lines)), "utf-8", "replace")
    except OSError as error:
        raise UsageError(f"{path}: cannot be written: {error.strerror}") from None


def _report(audit: "Audit", style: str) -> Iterable[str]:
    if style == "json":
        from itemise.reports._json import audit_json

        return [audit_json(audit)]
    if style in ("github", "sarif"):
        from itemise.reports._ci import annotation_lines, sarif

        return annotation_lines(audit) if style == "github" else [sarif(audit)]
    if style == "markdown":
        from itemise.reports._markdown import audit_markdown

        return audit_markdown(audit)
    if style == "html":
        from itemise.reports._html import audit_page

        return [audit_page(audit)]
    from itemise.reports._text import finding_lines

    return finding_lines(audit)


@click.command()
@click.argument("words", nargs=-1, metavar="[REV] [PATH]...")
@click.option("--format", "style", type=click.Choice(["text", "markdown", "json"]), default="text")
@_json_option
@click.option("--scope", is_flag=True, help="Only what lies outside the scope; exit 1 if any does.")
@terminal.jobs_option
@terminal.no_cache_option
def diff(words: tuple[str, ...], style: str, as_json: bool, scope: bool, jobs: int) -> None:
    """Print the sections added, changed and removed since REV (HEAD), and their callers.

    It works on files that were never itemised.
    """
    from itemise._git import commit_of, repository_of
    from itemise.operations._diff import diff
    from itemise.reports._json import diff_json
    from itemise.reports._markdown import diff_markdown
    from itemise.reports._text import change_lines, diff_summary

    repository = repository_of(Path.cwd().resolve())
    if not words or (
        os.path.lexists(words[0]) and repository and not commit_of(repository, words[0])
    ):
        words = ("HEAD", *words)
    if scope:
        from itemise.commands._scope import outside_scope

        found, closing = outside_scope(words[0], words[1:], jobs)
    else:
        with terminal.progress_bar("Comparing") as progress:
            found = diff(words[0], words[1:], jobs=jobs, progress=progress)
        closing = [diff_summary(found)]
    if as_json or style == "json":
        terminal.out([diff_json(found)])
    else:
        terminal.out(
            diff_markdown(found, closing[-1]) if style == "markdown" else change_lines(found)
        )
    terminal.say_left_out(found.refused, (), verbose=False)
    for line in closing:
        terminal.say(line)
    sys.exit(1 if found.refused or (scope and found.changes) else 0)
