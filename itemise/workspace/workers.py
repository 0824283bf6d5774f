"""Running one job per file over the cores."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from itemise.core.errors import RefusedError, system_cause
from itemise.core.show_results import Message
from itemise.workspace.files import uninterrupted
from itemise.workspace.walk import Target

Result = TypeVar("Result")
Progress = Callable[[int, int], None]

# Starting a worker costs about as much as itemising a few files.
_FILES_PER_WORKER = 4
_WINDOWS_LIMIT = 61
_LARGEST_BATCH = 16
_BATCHES_AHEAD = 4
_work: list[Any] = []  # in a worker: the job, the targets, and whether to stop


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
        return target.say(error.cause, error.line, error.code)
    except OSError as error:
        return target.say(system_cause(error))
    except Exception as error:  # one file never stops the rest, even when the fault is ours
        return target.say(f"left as it was after a fault in itemise, please report it: {error!r}")


def _pooled(
    job: Callable[[Target], Result], targets: Sequence[Target], workers: int
) -> Iterator[Result | Message]:
    from concurrent.futures.process import BrokenProcessPool

    done = 0
    while done < len(targets):
        try:
            for result in _in_pool(job, targets[done:], workers):
                yield result
                done += 1
        except BrokenProcessPool:
            # A dead worker breaks the whole pool, so each file that was due is tried by itself.
            for target in targets[done : done + _LARGEST_BATCH]:
                try:
                    yield from _in_pool(job, [target], 1)
                except BrokenProcessPool:
                    yield target.say("the process that was working on it died")
                done += 1


def _in_pool(
    job: Callable[[Target], Result], targets: Sequence[Target], workers: int
) -> Iterator[Result | Message]:
    """Only a few batches are out at once, so that results do not pile up behind a slow one."""
    from concurrent.futures import Future, ProcessPoolExecutor
    from multiprocessing import RawValue

    stopping = RawValue("b", False)
    pool = ProcessPoolExecutor(
        workers, initializer=_start_worker, initargs=(job, targets, stopping)
    )
    waiting: deque[Future[list[Result | Message]]] = deque()
    try:
        start = 0
        while start < len(targets) or waiting:
            while start < len(targets) and len(waiting) < _BATCHES_AHEAD * workers:
                # They shrink towards the end, so that the workers finish together.
                size = min(_LARGEST_BATCH, 1 + (len(targets) - start) // (8 * workers))
                waiting.append(pool.submit(_run_batch, start, start + size))
                start += size
            yield from waiting.popleft().result()
    finally:
        stopping.value = True
        pool.shutdown(cancel_futures=True)


def _run_batch(start: int, stop: int) -> list[Any]:
    job, targets, stopping = _work
    return [attempt(job, target) for target in targets[start:stop] if not stopping.value]


def _start_worker(*work: Any) -> None:
    """Ctrl-C ends a worker at once, where a write can be shielded from it, and else not at all."""
    from threading import Thread

    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_DFL if os.name == "posix" else signal.SIG_IGN)
    with uninterrupted():  # which the thread inherits, so that it never takes the signal
        Thread(target=_end_with_parent, daemon=True).start()
    _work[:] = work


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
