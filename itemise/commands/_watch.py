"""The `watch` command."""

import json
import math
import os
import signal
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from itemise.commands import _terminal as terminal
from itemise.watching._manner import Manner

if TYPE_CHECKING:
    from itemise.watching._post import Post


def _finite(_context: click.Context, _option: click.Parameter, seconds: float) -> float:
    if not math.isfinite(seconds):
        raise click.BadParameter("must be a number of seconds")
    return seconds


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(), metavar="[PATH]...")
@click.option(
    "--settle",
    type=click.FloatRange(min=0),
    default=1.0,
    callback=_finite,
    metavar="SECONDS",
    help="How long a file must be quiet before its markers are written. [default: 1]",
)
@click.option("--sidecars-only", is_flag=True, help="Never write to a source file.")
@click.option("--poll", is_flag=True, help="Look for changes, on mounts that send no events.")
@click.option("--json", "as_json", is_flag=True, help="Print lines of JSON.")
@click.option("--daemon", is_flag=True, help="Run in the background, with a log.")
@click.option("--status", is_flag=True, help="Say whether a watcher is running; exit 1 if not.")
@click.option("--stop", is_flag=True, help="End this project's watcher.")
@click.option("--to-log", is_flag=True, hidden=True)
def watch(
    paths: tuple[str, ...],
    settle: float,
    sidecars_only: bool,
    poll: bool,
    as_json: bool,
    daemon: bool,
    status: bool,
    stop: bool,
    to_log: bool,
) -> None:
    """Keep markers and sidecars fresh while you edit.

    A sidecar follows each save at once. Markers are written when they must change and the file has
    settled. PATH is the current folder by default.
    """
    if daemon + status + stop > 1:
        raise click.UsageError("give only one of --daemon, --status and --stop")
    from itemise.watching._area import folder_of, project_of
    from itemise.watching._post import Post, post_over

    paths = paths or (".",)
    post = post_over(folder_of(paths[0])) if status or stop else Post(project_of(paths))
    if status:
        sys.exit(0 if _print_status(post, as_json) else 1)
    elif stop:
        stopped = post.stop()
        if as_json:
            terminal.out([json.dumps({"stopped": stopped, "project": str(post.project)})])
        else:
            terminal.say(f"{'stopped the' if stopped else 'there is no'} watcher of {post.project}")
    elif daemon:
        from itemise.watching._daemon import start

        flags = {"--sidecars-only": sidecars_only, "--poll": poll, "--json": as_json}
        chosen = [flag for flag, is_on in flags.items() if is_on]
        start(post, ["--to-log", f"--settle={settle}", *chosen, "--", *paths])
        _print_status(post, as_json)
    else:
        _run(post, paths, Manner(settle, sidecars_only, poll), as_json, to_log)


def _run(post: "Post", paths: tuple[str, ...], manner: Manner, as_json: bool, to_log: bool) -> None:
    # A signal only raises a flag, so the file in hand is finished first.
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _frame: signals.append(number))

    from itemise._errors import UsageError
    from itemise.watching._area import Area
    from itemise.watching._journal import Journal, log_writer
    from itemise.watching._post import Status
    from itemise.watching._watcher import Watcher

    with post.held():
        if to_log:
            log = log_writer(post.log)
            journal = Journal(log, log, as_json=as_json, dated=True)
        else:
            journal = Journal(_print, terminal.say, as_json=as_json, dated=False)
        places = [os.path.realpath(path) for path in paths]
        status = Status(os.getpid(), paths=places, log=str(post.log) if to_log else None)
        os.chdir(post.project)  # a checkout may remove the folder that it was started in
        watcher = Watcher(Area(places, post.project), manner, journal, post, status)
        try:
            watcher.run(lambda: bool(signals))
        except UsageError as error:
            if to_log:
                journal.tell("stopped", str(error))
            raise


def _print(line: str) -> None:
    terminal.out([line])


def _print_status(post: "Post", as_json: bool) -> bool:
    status = post.status()
    if as_json:
        head = {"running": status is not None, "project": str(post.project)}
        terminal.out([json.dumps(head | (asdict(status) if status else {}))])
    elif status is None:
        terminal.out([f"not running in {post.project}"])
    else:
        where = ", ".join(status.paths) or post.project
        lines = [f"running in {where} as process {status.pid}: {status.state}"]
        lines += [f"log: {status.log}"] if status.log else []
        terminal.out(line.replace("\n", "\\n") for line in (*lines, *status.problems))
    return status is not None
