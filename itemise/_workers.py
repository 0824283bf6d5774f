"""Running one job per file over the cores."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from itemise._errors import RefusedError
from itemise._results import Message
from itemise._walk import Target

Result = TypeVar("Result")
Progress = Callable[[int, int], None]

# Starting a worker costs about as much as itemising a few files.
_FILES_PER_WORKER = 4
_WINDOWS_LIMIT = 61


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_each(
    job: Callable[[Target], Result], targets: Sequence[Target], jobs: int, progress: Progress | None
) -> Iterator[tuple[Target, Result | Message]]:
    """Each target with its result, or with the reason that it was refused, in order."""
    workers = min(jobs, len(targets) // _FILES_PER_WORKER, _WINDOWS_LIMIT)
    results = _pooled(job, targets, workers) if workers > 1 else (attempt(job, t) for t in targets)
    for done, pair in enumerate(zip(targets, results, strict=True), 1):
        if progress:
            progress(done, len(targets))
        yield pair


def attempt(job: Callable[[Target], Result], target: Target) -> Result | Message:
    try:
        return job(target)
    except RefusedError as error:
        return target.say(error.cause, error.line)
    except Exception as error:  # one file never stops the rest, even when the fault is ours
        return target.say(f"left as it was after a fault in itemise, please report it: {error!r}")


def _pooled(
    job: Callable[[Target], Result], targets: Sequence[Target], workers: int
) -> Iterator[Result | Message]:
    from concurrent.futures import ProcessPoolExecutor
    from concurrent.futures.process import BrokenProcessPool

    done, alone = 0, False
    while done < len(targets):
        # A dead worker breaks the whole pool, so the file that was due is tried again by itself.
        batch = targets[done : done + 1] if alone else targets[done:]
        pool = ProcessPoolExecutor(1 if alone else workers, initializer=_leave_interrupts_to_parent)
        try:
            for future in [pool.submit(attempt, job, target) for target in batch]:
                yield future.result()
                done += 1
            alone = False
        except BrokenProcessPool:
            if alone:
                yield targets[done].say("the process that was working on it died")
                done += 1
            alone = not alone
        finally:
            pool.shutdown(cancel_futures=True)


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
