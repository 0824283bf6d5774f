"""`update`: insert or refresh markers and sidecars."""

from contextlib import closing
from dataclasses import replace
from functools import partial

from itemise.core.message_codes import Code
from itemise.core.results import FileReport, Report
from itemise.core.settings import SUFFIX
from itemise.core.show_results import Message
from itemise.refresh.moves import follow_moves
from itemise.refresh.options import Options
from itemise.refresh.outcome import Outcome
from itemise.refresh.pipeline import refresh
from itemise.refresh.renames import find_renames, take_sidecar
from itemise.refresh.up_to_date import recall
from itemise.refresh.write import permitted, refused, walk_reports
from itemise.workspace.cache import Cache
from itemise.workspace.walk import Target, Walk, display
from itemise.workspace.workers import Progress, attempt, run_each
from itemise.workspace.write_guards import WriteGuards


def update_found(
    found: Walk,
    options: Options,
    *,
    dry_run: bool = False,
    skip_dirty: bool = False,
    cache: bool = False,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Report:
    reports = walk_reports(found)
    targets = permitted(found.targets, WriteGuards(skip_dirty=skip_dirty), reports)

    is_first = _is_first_run(targets)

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
        notices[target] = target.say(f"now uses its old sidecar, {display(orphan.sidecar)}")

    # Pruning waits, since what is set aside in one file may be on its way to another.
    first = replace(options, prune=options.prune and dry_run)
    is_routine = not (options.renumber or options.adopt or options.remove_markers or dry_run)
    cache = cache and bool(targets) and is_routine
    with closing(Cache(targets[0].settings.root if cache else None, "update")) as store:
        outcomes = _recalled(targets, options, store) if cache else {}
        job = partial(refresh, options=first, dry_run=dry_run)
        due = [target for target in targets if target not in outcomes]
        for target, result in run_each(job, due, jobs, progress):
            outcomes[target] = Outcome(refused(result)) if isinstance(result, Message) else result
            if entry := outcomes[target].up_to_date:
                store.put(target, entry)
        if due:
            store.forget_deleted(targets)
    outcomes = {target: outcomes[target] for target in targets}
    told = {target: outcome.report for target, outcome in outcomes.items()}
    again = replace(options, renumber=False, prune=False, adopt=False)
    if not dry_run:
        left = [orphan for orphan in found.orphans if orphan.has_sidecar]
        skipped = [target for target, report in told.items() if report.status == "skipped"]
        told = follow_moves(outcomes, left, skipped, partial(refresh, options=again))
    for target, report in told.items():
        if options.prune and not dry_run and outcomes[target].aside:
            report = _pruned(target, report, again)
        if target in notices:
            report = replace(report, messages=(notices[target], *report.messages))
        reports.append(report)
    return Report(files=tuple(reports), _is_first=is_first)


def _is_first_run(targets: list[Target]) -> bool:
    """With no settings, and no sidecar in any folder that the run works in."""
    if any(target.settings.file for target in targets):
        return False
    folders = {target.path.parent for target in targets}
    return not any(any(folder.glob(f"*{SUFFIX}")) for folder in folders)


def _recalled(targets: list[Target], options: Options, cache: Cache) -> dict[Target, Outcome]:
    with cache.reading():
        reports = ((t, recall(cache, t, options.writes_markers(t))) for t in targets)
        return {target: Outcome(report) for target, report in reports if report}


def _pruned(target: Target, before: FileReport, options: Options) -> FileReport:
    result = attempt(partial(refresh, options=replace(options, prune=True)), target)
    if isinstance(result, Message):
        return refused(result)
    written = tuple(dict.fromkeys(before.written + result.report.written))
    kept = (message for message in before.messages if message._code is not Code.SET_ASIDE)
    messages = (*kept, *result.report.messages)
    return replace(before, status="changed", written=written, messages=messages)
