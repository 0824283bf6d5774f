"""`check`: the audit. It writes nothing."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from itemise._codes import MEANINGS, parse_codes
from itemise._errors import UsageError
from itemise._results import Audit, Finding, Message, _Surveyed
from itemise._walk import Paths, Target, Walk, walk
from itemise._workers import Progress, attempt, run_each
from itemise.operations.audit._file import audit_file
from itemise.operations.audit._wording import Wording, orphan_sidecar, renamed_source
from itemise.sidecars._dates import today

_NO_SIDECAR = ("missing-sidecar", "not-itemised")


def check(
    paths: Paths = ".",
    *,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    parse: bool = False,
    as_walked: bool = False,
    jobs: int = 1,
    progress: Progress | None = None,
    _survey: bool = False,
) -> Audit:
    """Compare the code, markers and rows of the named files and folders.

    `select` and `ignore` take finding codes. `parse` parses even files whose sums show no change.
    With `as_walked`, a named file counts only if a folder walk would take it.
    """
    try:
        wanted = partial(_wanted, parse_codes(select), parse_codes(ignore))
    except ValueError as error:
        raise UsageError(str(error)) from None
    found = walk(paths, as_walked=as_walked, documents=True)
    findings: list[Finding] = []
    surveyed: list[_Surveyed] = []
    bare: list[Target] = []
    notes: dict[str, None] = {}
    job = partial(audit_file, day=today(), parse=parse, survey=_survey)
    for target, result in run_each(job, found.targets, jobs, progress):
        if isinstance(result, Message):
            # A file that was never itemised has no index that could be wrong.
            matters = target.named or target.sidecar.exists()
            (found.refused if matters else found.skipped).append(result)
        elif isinstance(result, str):
            found.skipped.append(target.say(result))
        else:
            kept = [finding for finding in result.findings if finding.code in wanted(target)]
            findings += kept
            bare += [target] * any(f.code in _NO_SIDECAR for f in result.findings)
            surveyed.append(_Surveyed(target.shown, result.lines, result.tiles, kept))
            if result.note and "stale-date" in wanted(target):
                notes[result.note] = None
    findings += _orphans(found.orphans, bare, wanted)
    findings += _references([d for d in found.documents if "broken-reference" in wanted(d)], found)
    return Audit(
        findings=tuple(findings),
        checked=len(surveyed),
        refused=tuple(found.refused),
        skipped=tuple(found.skipped),
        notes=tuple(notes),
        _surveyed=tuple(surveyed),
    )


def _wanted(select: frozenset[str], ignore: frozenset[str], target: Target) -> frozenset[str]:
    settings = target.settings
    return (select or (settings.select or frozenset(MEANINGS)) - settings.ignore) - ignore


def _orphans(
    orphans: list[Target], bare: list[Target], wanted: Callable[[Target], frozenset[str]]
) -> Iterator[Finding]:
    """`bare` have no sidecar, so one of them may be an orphan's source under a new name."""
    if orphans:
        from itemise.operations._refresh import Options
        from itemise.operations._renames import find_renames, read_orphan

        renames, _ = find_renames(bare, orphans, Options(today()))
        heirs = {orphan.sidecar: target for target, orphan in renames.items()}
        for orphan in orphans:
            findings = []
            if heir := heirs.get(orphan.sidecar):
                findings.append(renamed_source(orphan, heir))
            elif sidecar := read_orphan(orphan):
                findings.append(orphan_sidecar(orphan, sidecar.holds_written_text))
                findings += Wording(orphan).orphan_notes([*sidecar.rows, *sidecar.aside])
            yield from (finding for finding in findings if finding.code in wanted(orphan))


def _references(documents: list[Target], found: Walk) -> Iterator[Finding]:
    if documents:
        from itemise.operations.audit._references import References

        references = References()
        for document in documents:
            result = attempt(lambda target: list(references.broken_in(target)), document)
            if isinstance(result, Message):
                found.skipped.append(result)
            else:
                yield from result
