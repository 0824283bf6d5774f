"""`check`: the audit. It writes nothing in the project."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from itemise.audit.check_file import FileAudit, audit_file
from itemise.audit.later_languages import NOT_TAKEN_UP, LaterLanguages
from itemise.audit.messages import FindingMessages, orphan_sidecar, renamed_source
from itemise.core.dates import today
from itemise.core.errors import UsageError
from itemise.core.finding_codes import MEANINGS, parse_codes
from itemise.core.message_codes import Code
from itemise.core.results import Audit, Finding, _MappedFile
from itemise.core.show_results import Message
from itemise.workspace.walk import Paths, Target, Walk, walk
from itemise.workspace.workers import Progress, attempt, run_each

_NO_SIDECAR = ("missing-sidecar", "not-itemised")


def check(
    paths: Paths = ".",
    *,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    parse: bool = False,
    as_walked: bool = False,
    cache: bool = True,
    jobs: int = 1,
    progress: Progress | None = None,
    _with_map: bool = False,
) -> Audit:
    """Compare the code, markers and rows of the named files and folders.

    `select` and `ignore` take finding codes. `parse` parses even files whose sums show no change.
    With `as_walked`, a named file counts only if a folder walk would take it. `cache` is used only
    for files with `last-edit = false`.
    """
    try:
        wanted = partial(_wanted, parse_codes(select), parse_codes(ignore))
    except ValueError as error:
        raise UsageError(str(error)) from None
    found = walk(paths, as_walked=as_walked, documents=True)
    later = LaterLanguages([*found.targets, *found.orphans])
    for targets in (found.targets, found.orphans):
        left = {target.path: target for target in targets if not later.is_checked(target)}
        found.skipped += (target.say(NOT_TAKEN_UP) for target in left.values())
        targets[:] = [target for target in targets if target.path not in left]
    findings: list[Finding] = []
    mapped: list[_MappedFile] = []
    bare: list[Target] = []
    notes: dict[str, None] = {}
    job = partial(audit_file, day=today(), parse=parse, with_map=_with_map)
    results: Iterable[tuple[Target, FileAudit | str | Message]]
    if cache and not (parse or _with_map or all(t.settings.last_edit for t in found.targets)):
        from itemise.operations.check_cache import audit_each

        results = audit_each(job, found.targets, jobs, progress)
    else:
        results = run_each(job, found.targets, jobs, progress)
    for target, result in results:
        if isinstance(result, Message) and result._code is Code.TOO_LARGE and target.has_sidecar:
            # An earlier release had no such limit, and an upgrade alone must not fail the check.
            found.skipped.append(result)
            notes[f"{target.shown} was not checked, as it {result.text}"] = None
        elif isinstance(result, Message):
            # A file that was never itemised has no index that could be wrong.
            matters = target.named or target.has_sidecar
            (found.refused if matters else found.skipped).append(result)
        elif isinstance(result, str):
            found.skipped.append(target.say(result))
        else:
            kept = [finding for finding in result.findings if finding.code in wanted(target)]
            findings += kept
            bare += [target] * any(f.code in _NO_SIDECAR for f in result.findings)
            mapped.append(_MappedFile(target.shown, result.lines, result.tiles, kept))
            if result.note and "stale-date" in wanted(target):
                notes[result.note] = None
    findings += _orphans(found.orphans, bare, wanted)
    documents = [document for document in found.documents if "broken-reference" in wanted(document)]
    findings += _references(documents, found, later)
    return Audit(
        findings=tuple(findings),
        checked=len(mapped),
        refused=tuple(found.refused),
        skipped=tuple(found.skipped),
        notes=tuple(notes),
        _mapped=tuple(mapped),
    )


def _wanted(select: frozenset[str], ignore: frozenset[str], target: Target) -> frozenset[str]:
    settings = target.settings
    return (select or (settings.select or frozenset(MEANINGS)) - settings.ignore) - ignore


def _orphans(
    orphans: list[Target], bare: list[Target], wanted: Callable[[Target], frozenset[str]]
) -> Iterator[Finding]:
    """`bare` have no sidecar, so one of them may be an orphan's source under a new name."""
    if orphans:
        from itemise.refresh.options import Options
        from itemise.refresh.renames import find_renames, read_orphan

        renames, _ = find_renames(bare, orphans, Options(today()))
        successors = {orphan.sidecar: target for target, orphan in renames.items()}
        for orphan in orphans:
            findings = []
            if successor := successors.get(orphan.sidecar):
                findings.append(renamed_source(orphan, successor))
            elif sidecar := read_orphan(orphan):
                findings.append(orphan_sidecar(orphan, sidecar.holds_written_text))
                findings += FindingMessages(orphan).orphan_notes([*sidecar.rows, *sidecar.aside])
            yield from (finding for finding in findings if finding.code in wanted(orphan))


def _references(documents: list[Target], found: Walk, later: LaterLanguages) -> Iterator[Finding]:
    if documents:
        from itemise.audit.references import References

        references = References(later)
        for document in documents:
            result = attempt(lambda target: list(references.broken_in(target)), document)
            if isinstance(result, Message):
                found.skipped.append(result)
            else:
                yield from result
