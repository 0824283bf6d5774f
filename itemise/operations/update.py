"""`update`: insert or refresh markers and sidecars."""

from contextlib import closing
from dataclasses import replace
from functools import partial

from itemise.core.dates import today
from itemise.core.results import FileReport, Report
from itemise.core.show_results import Message
from itemise.refresh.moves import follow_moves
from itemise.refresh.pipeline import Options, Outcome, refresh
from itemise.refresh.renames import find_renames, take_sidecar
from itemise.refresh.up_to_date import recall
from itemise.refresh.write import permitted, refused, walk_reports
from itemise.workspace.cache import Cache
from itemise.workspace.walk import Paths, Target, Walk, display, walk
from itemise.workspace.workers import Progress, attempt, run_each
from itemise.workspace.write_guards import WriteGuards


def update(
    paths: Paths,
    *,
    dry_run: bool = False,
    markers: bool | None = None,
    renumber: bool = False,
    prune: bool = False,
    adopt: bool = False,
    skip_dirty: bool = False,
    as_walked: bool = False,
    cache: bool = True,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Report:
    """Insert or refresh the markers and sidecars of the named files and folders.

    `markers=False` writes sidecars alone; None follows the settings. With `as_walked`, a named
    file counts only if a folder walk would take it. `progress` is called with the number of files
    done and the total. A file that is refused is reported, not raised.
    """
    options = Options(today(), dry_run, markers, renumber, prune, adopt)
    found = walk(paths, as_walked=as_walked)
    return update_found(
        found, options, skip_dirty=skip_dirty, cache=cache, jobs=jobs, progress=progress
    )


def update_found(
    found: Walk,
    options: Options,
    *,
    skip_dirty: bool = False,
    cache: bool = False,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Report:
    dry_run, prune = options.dry_run, options.prune
    reports = walk_reports(found)
    targets = permitted(found.targets, WriteGuards(skip_dirty=skip_dirty), reports)

    renames, doubts = find_renames(targets, found.orphans, options)
    reports += [FileReport(path=m.path, status="unchanged", messages=(m,)) for m in doubts]
    notices: dict[Target, Message] = {}
    for target, orphan in renames.items():
        index = targets.index(target)
        if dry_run:
            target = targets[index] = replace(target, sidecar=orphan.sidecar)
        elif isinstance(problem := attempt(partial(take_sidecar, orphan=orphan), target), Message):
            reports.append(refused(problem))
            del targets[index]
        notices[target] = target.say(f"takes over its old sidecar, {display(orphan.sidecar)}")

    # Pruning waits, since what is set aside in one file may be on its way to another.
    first = replace(options, prune=prune and dry_run)
    cache = cache and bool(targets) and not (options.renumber or options.adopt or dry_run)
    with closing(Cache(targets[0].settings.root if cache else None, "update")) as store:
        outcomes = _refresh_each(targets, first, store if cache else None, jobs, progress)
    if not dry_run:
        left = [orphan for orphan in found.orphans if orphan.sidecar.exists()]
        follow_moves(outcomes, left, options)
    for target, outcome in outcomes.items():
        report = _pruned(target, outcome, options) if prune and not dry_run else outcome.report
        if target in notices:
            report = replace(report, messages=(notices[target], *report.messages))
        reports.append(report)
    return Report(files=tuple(reports))


def _refresh_each(
    targets: list[Target],
    options: Options,
    cache: Cache | None,
    jobs: int,
    progress: Progress | None,
) -> dict[Target, Outcome]:
    outcomes = {}
    if cache:
        with cache.reading():
            reports = ((t, recall(cache, t, options.writes_markers(t))) for t in targets)
            outcomes = {target: Outcome(report) for target, report in reports if report}
    due = [target for target in targets if target not in outcomes]
    for target, result in run_each(partial(refresh, options=options), due, jobs, progress):
        outcomes[target] = Outcome(refused(result)) if isinstance(result, Message) else result
        if cache and (entry := outcomes[target].settled):
            cache.put(target, entry)
    if cache and due:
        cache.forget_deleted(targets)
    return {target: outcomes[target] for target in targets}


def _pruned(target: Target, outcome: Outcome, options: Options) -> FileReport:
    if not outcome.aside:
        return outcome.report
    pruning = Options(options.today, markers=options.markers, prune=True)
    result = attempt(partial(refresh, options=pruning), target)
    if isinstance(result, Message):
        return refused(result)
    before = outcome.report
    return replace(
        before,
        status="changed",
        written=tuple(dict.fromkeys(before.written + result.report.written)),
        messages=(
            *(m for m in before.messages if "set aside" not in m.text),
            *result.report.messages,
        ),
    )
