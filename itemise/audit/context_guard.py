"""Context Guard's files, judged by its own rules: each number is in both files, once."""

from collections import Counter
from collections.abc import Iterator

from itemise.analysis.source import Source
from itemise.audit.messages import FindingMessages
from itemise.audit.root_causes import row_faults, without_cascades
from itemise.core.model import Marker, Number
from itemise.core.results import Finding
from itemise.markers.document import Document, take_apart
from itemise.markers.grammar import Hit, is_bare_name, marker_like, position
from itemise.sidecars.descriptions import unescape
from itemise.sidecars.model import Sidecar


def parity_findings(source: Source, sidecar: Sidecar) -> list[Finding]:
    say = FindingMessages(source.target)
    findings = row_faults(sidecar, say)
    document = take_apart(source.text, source.language, sidecar, adopt=True)
    markers = document.markers
    starts = {m.number: m for m in reversed(markers) if m.opens_at is not None}
    rows = Counter(row.number for row in sidecar.rows)
    for marker in markers:
        line, number = position(marker) + 1, marker.number
        if marker.opens_at is None:
            findings.append(say.in_source("bad-marker", line, number, "an end marker has no start"))
        elif marker is not starts[number]:
            cause = "a second marker has this number"
            findings.append(say.in_source("bad-marker", line, number, cause))
        elif number not in rows and _is_in_sequence(marker, starts):
            cause = f"{marker.label} has a marker but no row"
            adopting = FindingMessages(source.target, ("--adopt",))
            findings.append(adopting.in_source("missing-row", line, number, cause))
    for hit in _repeats(document, starts):
        cause = "a second marker has this number; give it a new one, or else"
        findings.append(say.in_source("bad-marker", hit.row + 1, hit.number, cause, " "))
    seen: set[Number] = set()
    for row in sidecar.rows:
        if row.number in seen:
            cause = "a second row has this number"
            findings.append(say.in_sidecar("bad-row", row.line, row, cause))
        elif row.number not in starts:
            cause = f'the row "{unescape(row.cell)}" has no marker'
            findings.append(say.in_sidecar("orphan-row", row.line, row, cause))
        else:
            findings += say.of_description(row, position(starts[row.number]) + 1, review=False)
        seen.add(row.number)
    return without_cascades(findings, sidecar)


def _repeats(document: Document, starts: dict[Number, Marker]) -> Iterator[Hit]:
    """Open markers with a number that is taken. `# 2.5 seconds is enough` reads on as prose."""
    taken = {marker.opens_at for marker in document.markers}
    for hit in marker_like(document.text.lines, document.language.comments):
        first = starts.get(hit.number)
        is_start = not hit.is_end and (hit.is_section or len(hit.number) > 1)
        if first and is_start and hit.row not in taken and document.tree.is_comment_line(hit.row):
            is_label = hit.text[:1].isupper() or is_bare_name(hit.text)
            if is_label or hit.text == first.label + first.calls:
                yield hit


def _is_in_sequence(marker: Marker, starts: dict[Number, Marker]) -> bool:
    """`# 2.5 seconds is enough` is prose, unless it is closed or there is a 2.4 or a 2.6."""
    *prefix, last = marker.number
    neighbours = {(*prefix, last - 1), (*prefix, last + 1), (*marker.number, 1)}
    return marker.closed or not prefix or last == 1 or not neighbours.isdisjoint(starts)
