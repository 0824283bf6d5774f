"""The `watch` command."""

import json
import math
import os
import signal
import sys
from dataclasses import asdict

import click

from itemise.commands import terminal
from itemise.core.errors import UsageError
from itemise.watching.daemon import start
from itemise.watching.folders import WatchedPaths, folder_of, project_of
from itemise.watching.log import WatchLog, log_writer
from itemise.watching.options import WatchOptions
from itemise.watching.state_files import StateFiles, Status, nearest_state_files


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
    paths = paths or (".",)
    if status or stop:
        state = nearest_state_files(folder_of(paths[0]))
    else:
        state = StateFiles(project_of(paths))
    if status:
        sys.exit(0 if _print_status(state, as_json) else 1)
    elif stop:
        stopped = state.stop()
        if as_json:
            terminal.out([json.dumps({"stopped": stopped, "project": str(state.project)})])
        else:
            terminal.say(
                f"{'stopped the' if stopped else 'there is no'} watcher of {state.project}"
            )
    elif daemon:
        flags = {"--sidecars-only": sidecars_only, "--poll": poll, "--json": as_json}
        chosen = [flag for flag, is_on in flags.items() if is_on]
        start(state, ["--to-log", f"--settle={settle}", *chosen, "--", *paths])
        _print_status(state, as_json)
    else:
        _run(state, paths, WatchOptions(settle, sidecars_only, poll), as_json, to_log)


def _run(
    state: StateFiles, paths: tuple[str, ...], options: WatchOptions, as_json: bool, to_log: bool
) -> None:
    # A signal only raises a flag, so the file in hand is finished first.
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _frame: signals.append(number))

    from itemise.watching.watcher import Watcher

    with state.held():
        if to_log:
            write = log_writer(state.log)
            log = WatchLog(write, write, as_json=as_json, dated=True)
        else:
            log = WatchLog(_print, terminal.say, as_json=as_json, dated=False)
        places = [os.path.realpath(path) for path in paths]
        status = Status(os.getpid(), paths=places, log=str(state.log) if to_log else None)
        os.chdir(state.project)  # a checkout may remove the folder that it was started in
        watched = WatchedPaths(places, state.project)
        watcher = Watcher(watched, options, log, state, status)
        try:
            watcher.run(lambda: bool(signals))
        except UsageError as error:
            if to_log:
                log.write("stopped", str(error))
            raise


def _print(line: str) -> None:
    terminal.out([line])


def _print_status(state: StateFiles, as_json: bool) -> bool:
    status = state.status()
    if as_json:
        head = {"running": status is not None, "project": str(state.project)}
        terminal.out([json.dumps(head | (asdict(status) if status else {}))])
    elif status is None:
        terminal.out([f"not running in {state.project}"])
    else:
        where = ", ".join(status.paths) or state.project
        lines = [f"running in {where} as process {status.pid}: {status.state}"]
        lines += [f"log: {status.log}"] if status.log else []
        terminal.out(line.replace("\n", "\\n") for line in (*lines, *status.problems))
    return status is not None
