"""The `watch` command."""

import json
import math
import os
import signal
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from itemise.commands import terminal
from itemise.watching.options import WatchOptions

if TYPE_CHECKING:
    from itemise.watching.state_files import StateFiles


def _finite(_context: click.Context, _option: click.Parameter, seconds: float) -> float:
    if not math.isfinite(seconds):
        raise click.BadParameter("must be a number of seconds")
    return seconds


@click.command("watch")
@terminal.paths_argument
@click.option(
    "--settle",
    type=click.FloatRange(min=0),
    default=1.0,
    callback=_finite,
    metavar="SECONDS",
    help="How long a file must be unchanged before markers are written. [default: 1]",
)
@click.option("--sidecars-only", is_flag=True, help="Never write to a source file.")
@click.option("--poll", is_flag=True, help="Poll, for file systems that send no events.")
@click.option("--json", "as_json", is_flag=True, help="Print lines of JSON.")
@click.option("--daemon", is_flag=True, help="Run in the background, with a log.")
@click.option("--status", is_flag=True, help="Say whether a watcher is running; exit 1 if not.")
@click.option("--stop", is_flag=True, help="Stop this project's watcher.")
@click.option("--to-log", is_flag=True, hidden=True)
def command(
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
    """Keep markers and sidecars up to date while you edit.

    The sidecar is updated as soon as you save. Markers are written only if they must change, and
    only after the --settle time. PATH is the current folder by default.
    """
    if daemon + status + stop > 1:
        raise click.UsageError("give only one of --daemon, --status and --stop")
    from itemise.watching.folders import folder_of, project_of
    from itemise.watching.state_files import StateFiles, nearest_state_files

    paths = paths or (".",)
    state_files = (
        nearest_state_files(folder_of(paths[0]))
        if status or stop
        else StateFiles(project_of(paths))
    )
    if status:
        sys.exit(0 if _print_status(state_files, as_json) else 1)
    elif stop:
        stopped = state_files.stop()
        if as_json:
            terminal.out([json.dumps({"stopped": stopped, "project": str(state_files.project)})])
        else:
            terminal.say(
                f"{'stopped the' if stopped else 'there is no'} watcher of {state_files.project}"
            )
    elif daemon:
        from itemise.watching.daemon import start

        flags = {"--sidecars-only": sidecars_only, "--poll": poll, "--json": as_json}
        chosen = [flag for flag, is_on in flags.items() if is_on]
        start(state_files, ["--to-log", f"--settle={settle}", *chosen, "--", *paths])
        _print_status(state_files, as_json)
    else:
        _run(state_files, paths, WatchOptions(settle, sidecars_only, poll), as_json, to_log)


def _run(
    state_files: "StateFiles",
    paths: tuple[str, ...],
    options: WatchOptions,
    as_json: bool,
    to_log: bool,
) -> None:
    # A signal only raises a flag, so the file in hand is finished first.
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _frame: signals.append(number))

    from itemise.core.errors import UsageError
    from itemise.watching.folders import WatchedPaths
    from itemise.watching.log import WatchLog, log_writer
    from itemise.watching.state_files import Status
    from itemise.watching.watcher import Watcher

    with state_files.held():
        if to_log:
            write = log_writer(state_files.log)
            log = WatchLog(write, write, as_json=as_json, dated=True)
        else:
            log = WatchLog(_print, terminal.say, as_json=as_json, dated=False)
        places = [os.path.realpath(path) for path in paths]
        status = Status(os.getpid(), paths=places, log=str(state_files.log) if to_log else None)
        os.chdir(state_files.project)  # a checkout may remove the folder that it was started in
        watcher = Watcher(
            WatchedPaths(places, state_files.project), options, log, state_files, status
        )
        try:
            watcher.run(lambda: bool(signals))
        except UsageError as error:
            if to_log:
                log.write("stopped", str(error))
            raise


def _print(line: str) -> None:
    terminal.out([line])


def _print_status(state_files: "StateFiles", as_json: bool) -> bool:
    status = state_files.status()
    if as_json:
        head = {"running": status is not None, "project": str(state_files.project)}
        terminal.out([json.dumps(head | (asdict(status) if status else {}))])
    elif status is None:
        terminal.out([f"not running in {state_files.project}"])
    else:
        where = ", ".join(status.paths) or state_files.project
        lines = [f"running in {where} as process {status.pid}: {status.state}"]
        lines += [f"log: {status.log}"] if status.log else []
        terminal.out(line.replace("\n", "\\n") for line in (*lines, *status.problems))
    return status is not None
