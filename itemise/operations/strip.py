"""`strip`: remove markers and sidecars."""

from dataclasses import replace
from functools import partial

from itemise.analysis.source import Source, read_sidecar_bytes, read_source
from itemise.core.dates import today
from itemise.core.errors import RefusedError
from itemise.core.message_codes import Code
from itemise.core.results import FileReport, Report
from itemise.core.show_results import Message
from itemise.markers.grammar import has_candidates
from itemise.planning.plan import label_rows
from itemise.planning.proof import prove_stripped
from itemise.refresh.renames import read_orphan
from itemise.refresh.write import apply, permitted, refused, skipped, walk_reports
from itemise.sidecars.model import STRIPPED, USAGE
from itemise.sidecars.read import read_sidecar
from itemise.sidecars.render import render_sidecar
from itemise.workspace import files
from itemise.workspace.files import FileWrite
from itemise.workspace.user_state import tell_watchers_of_strip
from itemise.workspace.walk import Paths, Target, display, walk
from itemise.workspace.workers import Progress, run_each
from itemise.workspace.write_guards import WriteGuards


def strip(
    paths: Paths,
    *,
    force: bool = False,
    dry_run: bool = False,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Report:
    """Remove markers and sidecars. A sidecar that holds written text stays unless `force`."""
    found = walk(paths)
    reports = walk_reports(found)
    orphans = [orphan for orphan in found.orphans if read_orphan(orphan)]
    targets = permitted([*found.targets, *orphans], WriteGuards(), reports)
    job = partial(_strip_one, force=force, dry_run=dry_run)
    for target, result in run_each(job, targets, jobs, progress):
        reports.append(refused(result) if isinstance(result, Message) else result)
        if (folder := target.settings.sidecar_dir) and not dry_run and reports[-1].written:
            files.remove_empty_folders(target.sidecar.parent, target.settings.root / folder)
    return Report(files=tuple(reports))


def _strip_one(target: Target, *, force: bool, dry_run: bool) -> FileReport:
    changes = []
    if target.path.exists() or not target.has_sidecar:
        source = replace(read_source(target), any_size=True)
        if not dry_run and (source.is_itemised or _would_be_marked(source)):
            tell_watchers_of_strip(target.path)  # first, or one may hear of the write before this
        if not (source.is_itemised or source.has_pasted_markers):
            report = FileReport(path=target.shown, status="unchanged")
            return report if target.named else skipped(target.say("is not itemised"))
        changes.append(FileWrite(target.path, source.data, _plain_bytes(source, force=force)))
        # Even --force reads the sidecar first, which refuses a file that is not one.
        before = source.sidecar_data
        after = _sidecar_to_keep(source) if source.sidecar and not force else None
    else:
        before = read_sidecar_bytes(target)
        sidecar = read_sidecar(before or b"", target.path.name)
        after = before if sidecar.holds_written_text and not force else None
    changes.append(FileWrite(target.sidecar, before, after))
    report = apply(FileReport(path=target.shown, status="unchanged"), changes, dry_run=dry_run)
    if after is None:
        return report
    kept = f"kept {display(target.sidecar)}, which holds text that you wrote; --force removes it"
    return replace(report, messages=(*report.messages, target.say(kept)))


def _would_be_marked(source: Source) -> bool:
    """A watcher that is still catching up may not have come to it yet."""
    return source.data.count(b"\n") >= source.target.settings.min_lines


def _plain_bytes(source: Source, *, force: bool) -> bytes:
    if not has_candidates(source.text.lines, source.language.comments):
        return source.data
    document = source.document
    if not document.markers:
        return source.data
    if not force:
        _refuse_if_sealed(source)
    # A file that does not parse may hide markers in what looks like a string.
    found = {marker.number for marker in document.markers if marker.closed}
    if not (force and source.sidecar and found >= {row.number for row in source.sidecar.rows}):
        try:
            document.tree.validate()
        except RefusedError as error:
            if error.code is not Code.TOO_LARGE:
                raise
    prove_stripped(document)
    return document.plain.encode()


def _refuse_if_sealed(source: Source) -> None:
    if any(hazard.sealed for hazard in source.language.hazards) and source.hazard:
        hazard, line = source.hazard
        if hazard.sealed:
            raise RefusedError(f"{hazard.cause}; --force strips it all the same", line)


def _sidecar_to_keep(source: Source) -> bytes | None:
    sidecar = source.sidecar
    if sidecar is None:
        return None
    if has_candidates(source.text.lines, source.language.comments) and source.document.markers:
        plan = source.require_sound().plan_as_it_stands(today())
        labels = label_rows([*(entry.section.previous for entry in plan.entries), *plan.lost])
        if labels := [row for row in labels if row not in sidecar.aside]:
            kept = replace(sidecar, aside=[*sidecar.aside, *labels], stripped=True)
            return render_sidecar(kept, source.target.path.name, source.target.settings.date_format)
    if not (sidecar.holds_written_text and sidecar.saved):
        return None
    # So that the hooks do not take the markers for lost, and put them back.
    lines = [STRIPPED if line == USAGE else line for line in sidecar.saved.lines]
    return replace(sidecar.saved, lines=lines).encode()
