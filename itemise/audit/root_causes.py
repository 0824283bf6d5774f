"""One finding for one fault: leaving out what only follows from another finding."""

from dataclasses import replace

from itemise.audit.messages import FindingMessages
from itemise.core.message_codes import Code
from itemise.core.results import Finding
from itemise.sidecars.model import Sidecar

# When a section is deleted, copied or loses its rows, so do those inside it.
_INHERITED = {"orphan-row", "missing-row", "bad-marker"}


def row_faults(sidecar: Sidecar, say: FindingMessages) -> list[Finding]:
    rows = {row.line: row for row in sidecar.rows}
    return [
        say.in_sidecar("bad-row", line, rows.get(line), f"has {cause.text}")
        for line, cause in sidecar.faults
    ]


def without_cascades(findings: list[Finding], sidecar: Sidecar) -> list[Finding]:
    """`findings` begins with those of `row_faults`."""
    faults, others = findings[: len(sidecar.faults)], findings[len(sidecar.faults) :]
    explained = {fault.number for fault in faults} - {None}
    causes = [cause.code for _, cause in sidecar.faults]
    if Code.CONFLICT in causes:
        # Until it is resolved, nothing says which rows are the sidecar's.
        return [faults[causes.index(Code.CONFLICT)]]
    unnumbered = [index for index, cause in enumerate(causes) if cause is Code.NO_NUMBER]
    found = {(finding.code, finding.number) for finding in others}
    kept = []
    for finding in others:
        parent = (finding.number or "").rpartition(".")[0]
        is_inherited = finding.code in _INHERITED and (finding.code, parent) in found
        if finding.code == "missing-row" and unnumbered:
            index = unnumbered.pop(0)
            faults[index] = replace(faults[index], number=finding.number)
        elif finding.number not in explained and not is_inherited:
            kept.append(finding)
            explained.update([finding.number] if finding.severity == "error" else [])
            explained.discard(None)
    return faults + kept
