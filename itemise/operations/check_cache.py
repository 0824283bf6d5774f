"""Sparing `check` the parser where rows have no sums, for a file that it has seen pass."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from itemise.audit.check_file import FileAudit, audit_key, has_finding
from itemise.core.show_results import Message
from itemise.refresh.up_to_date import recall
from itemise.sidecars.read import read_sidecar
from itemise.workspace import files
from itemise.workspace.cache import Cache, CacheEntry
from itemise.workspace.walk import Target
from itemise.workspace.workers import Progress, run_each


def audit_each(
    job: Callable[[Target], FileAudit | str],
    targets: list[Target],
    jobs: int,
    progress: Progress | None,
) -> list[tuple[Target, FileAudit | str | Message]]:
    """What `run_each` gives, where a file that has passed before is not audited again."""
    root = targets[0].settings.root
    with closing(Cache(root, "check")) as checked, closing(Cache(root, "update")) as updated:
        results: dict[Target, FileAudit | str | Message] = {
            target: FileAudit([]) for target in targets if _has_passed(target, checked, updated)
        }
        for target, result in run_each(
            job, [t for t in targets if t not in results], jobs, progress
        ):
            results[target] = result
            if isinstance(result, FileAudit) and result.key:
                checked.put(target, CacheEntry(result.key, b"passed"))
        checked.forget_deleted(targets)
    return [(target, results[target]) for target in targets]


def _has_passed(target: Target, checked: Cache, updated: Cache) -> bool:
    """Whether `check` found nothing in these very bytes, or `update` had nothing to do."""
    if target.settings.last_edit:
        return False
    source, sidecar = files.read_pair(target.path, target.sidecar)
    if source is None or sidecar is None:
        return False
    if checked.get(target, audit_key(target, source, sidecar)):
        return True
    either = (replace(target, named=named) for named in (False, True))
    if not any(recall(updated, each, target.settings.markers) for each in either):
        return False
    return not any(map(has_finding, read_sidecar(sidecar).rows))
