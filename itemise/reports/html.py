"""The audit as one page that needs no other file."""

import base64
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files
from string import Template

from itemise.core.results import Audit, Finding, _MappedFile, _Tile
from itemise.core.strings import harmless
from itemise.reports.text import audit_summary, errors_first
from itemise.reports.treemap import Box, divide

_MAP = Box(0, 0, 1200, 520)  # in pixels, at the page's full width
_STATES = {"stale": "stale or broken", "review": "to review", "fresh": "fresh", "none": "no index"}
_NAME_HEIGHT = 18
_LEAST_LABELLED = (64, 20)


def _text(text: str) -> str:
    return escape(harmless(text))


def _asset(name: str) -> str:
    return (files("itemise.reports") / name).read_text("utf-8")


def audit_page(audit: Audit) -> str:
    findings, script = errors_first(audit), _asset("audit.js")
    mapped = [file for file in audit._mapped if file.lines]
    lines: Counter[str] = Counter()
    boxes = divide(_MAP, [file.lines for file in mapped])
    drawn = "\n".join(_file(file, box, lines) for file, box in zip(mapped, boxes, strict=True))
    codes = Counter(finding.code for finding in findings)
    return Template(_asset("audit.html")).substitute(
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        style=_asset("audit.css"),
        summary=_text(audit_summary(audit)),
        notes="".join(f'<p class="note">Note: {_text(note)}.</p>' for note in audit.notes),
        legend="".join(_legend(lines)),
        map=drawn,
        codes="".join(f'<option value="{c}">{c} ({n:,})</option>' for c, n in codes.items()),
        rows="\n".join(map(_row, findings)),
    )


def _legend(lines: Counter[str]) -> Iterator[str]:
    for state, title in _STATES.items():
        yield f'<li><i class="{state}"></i>{title} <b>{lines[state]:,}</b> lines</li>'


def _state(findings: Iterable[Finding]) -> str:
    found = {f.code if f.code == "not-itemised" else f.severity for f in findings}
    states = {"error": "stale", "not-itemised": "none", "warning": "review"}
    return next((state for cause, state in states.items() if cause in found), "fresh")


def _place(box: Box, within: Box) -> str:
    shares = zip(box, (within.width, within.height) * 2, strict=True)
    left, top, width, height = (f"{100 * part / whole:.2f}%" for part, whole in shares)
    return f'style="left:{left};top:{top};width:{width};height:{height}"'


def _fits_label(box: Box) -> bool:
    return box.width >= _LEAST_LABELLED[0] and box.height >= _LEAST_LABELLED[1]


def _file(file: _MappedFile, box: Box, lines: Counter[str]) -> str:
    """Adds the file's lines to `lines`, by their state."""
    named = _fits_label(box._replace(height=box.height - _NAME_HEIGHT))
    inside = Box(0, 0, box.width, box.height - _NAME_HEIGHT * named)
    state = _state(file.findings) if file.tiles or file.findings else "none"
    sections = [(tile, size, found) for tile, size, found in _sections(file) if size > 0]
    if not sections:
        lines[state] += file.lines
    tiles = []
    boxes = divide(inside, [size for _, size, _ in sections])
    for (tile, size, found), place in zip(sections, boxes, strict=True):
        lines[_state(found)] += size
        label = _text(f"{tile.number} {tile.description}".strip())
        tiles.append(
            f'<span class="{_state(found)}" {_place(place, inside)} title="{label}">'
            f"{label * _fits_label(place)}</span>"
        )
    path = _text(file.path)
    name = f"<b>{_text(file.path.rpartition('/')[2])}</b>" * named
    return (
        f'<div class="file {state}" {_place(box, _MAP)} data-path="{path}" title="{path}">'
        f"{name}<div>{''.join(tiles)}</div></div>"
    )


def _sections(file: _MappedFile) -> Iterator[tuple[_Tile, int, list[Finding]]]:
    """Each section with the count of its own lines, and its findings."""
    found: dict[str | int, list[Finding]] = defaultdict(list)
    for finding in file.findings:
        found[finding.number or (finding.line if finding.code == "unmarked" else "")].append(
            finding
        )
    sizes = [tile.end - tile.start + 1 for tile in file.tiles]
    stack: list[int] = []
    blamed: list[list[Finding]] = []
    for index, tile in enumerate(file.tiles):
        while stack and file.tiles[stack[-1]].end < tile.start:
            stack.pop()
        blamed.append(found[tile.number or tile.start] + found[""])
        if stack:
            sizes[stack[-1]] -= tile.end - tile.start + 1
            blamed[-1] += [] if tile.number else blamed[stack[-1]]  # it is new with its parent
        stack.append(index)
    return zip(file.tiles, sizes, blamed, strict=True)


def _row(finding: Finding) -> str:
    before, mend, after = finding.message.rpartition(f"`{finding.mend}`")
    message = _text(before) + f"<code>{_text(finding.mend)}</code>" * bool(mend) + _text(after)
    return (
        f'<tr data-code="{finding.code}" data-severity="{finding.severity}">'
        f"<td><code>{_text(finding.path)}:{finding.line}</code></td><td>{finding.number or ''}</td>"
        f'<td><i class="{_state([finding])}"></i>{finding.severity}</td><td>{finding.code}</td>'
        f"<td>{message}</td></tr>"
    )
