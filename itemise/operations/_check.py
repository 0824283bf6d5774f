"""`check`: the audit. It writes nothing."""

from datetime import date
from functools import partial

from itemise._results import Audit, Finding, Message
from itemise._walk import Paths, Target, walk
from itemise._workers import Progress, run_each
from itemise.operations._findings import Findings, not_itemised, orphan_sidecar
from itemise.operations._renames import read_orphan
from itemise.operations._source import read_source
from itemise.sidecars._dates import today


def check(paths: Paths = ".", *, jobs: int = 1, progress: Progress | None = None) -> Audit:
    """Compare the code, markers and rows of the named files and folders."""
    found = walk(paths)
    findings: list[Finding] = []
    checked = 0
    for target, result in run_each(partial(_check_one, day=today()), found.targets, jobs, progress):
        if isinstance(result, Message):
            # A file that was never itemised has no index that could be wrong.
            matters = target.named or target.sidecar.exists()
            (found.refused if matters else found.skipped).append(result)
        elif isinstance(result, str):
            found.skipped.append(target.say(result))
        else:
            findings += result
            checked += 1
    findings += [orphan_sidecar(orphan) for orphan in found.orphans if read_orphan(orphan)]
    return Audit(
        findings=tuple(findings),
        checked=checked,
        refused=tuple(found.refused),
        skipped=tuple(found.skipped),
    )


def _check_one(target: Target, *, day: date) -> list[Finding] | str:
    """The findings, or the reason that the file is out of scope."""
    source = read_source(target)
    if reason := source.reason_to_leave():
        return reason
    if source.sidecar_data is None and not (source.is_itemised and source.document.markers):
        has_code = any(line.strip() for line in source.text.lines)
        return [not_itemised(target)] if has_code else "is empty"
    return Findings(source, source.plan_as_it_stands(day)).collect()
