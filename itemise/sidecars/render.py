"""Writing a sidecar."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import replace

from itemise.core.dates import format_date
from itemise.core.model import Number, Row, format_number
from itemise.core.strings import one_line
from itemise.core.text import Text
from itemise.sidecars import model
from itemise.sidecars.checksums import format_sum
from itemise.sidecars.descriptions import escape
from itemise.sidecars.model import Sidecar
from itemise.sidecars.note_lines import note_lines

_NEW_FILE = Text([], [])


def render_sidecar(sidecar: Sidecar, name: str, date_format: str) -> bytes:
    with_lines = any(row.lines for row in sidecar.rows)
    headings = ["#", "Description", "Last edit", "Sum", *(["Lines"] * with_lines)]
    headings += sidecar.extra_columns
    header: tuple[str, ...] = (_join(headings), "|---" * len(headings) + "|")
    # A table that a formatter has aligned stays aligned, so that the two do not take turns.
    saved = sidecar.saved or _NEW_FILE
    same_columns = sidecar.saved_columns == tuple(heading.lower() for heading in headings)
    if same_columns and sidecar.saved_header:
        header = sidecar.saved_header
    retired: dict[Number, list[Number]] = {}
    if sidecar.undated and sidecar.rows:
        retired = _retired_by_row(sidecar)
        sidecar = replace(sidecar, rows=list(map(_undated, sidecar.rows)), retired=[])
    rows = [
        _row(row, date_format, with_lines, len(sidecar.extra_columns), retired.get(row.number, []))
        for row in sidecar.rows
    ]
    if same_columns and not set(saved.lines).issuperset(rows):
        spelled = {_compact(line): line for line in saved.lines}
        rows = [spelled.get(_compact(row), row) for row in rows]

    usage = model.USAGE_WITHOUT_MARKERS if sidecar.markerless else model.USAGE
    if sidecar.markerless and sidecar.undated and not with_lines:
        usage = model.USAGE_WITHOUT_LINES
    blocks = [
        (sidecar.title or model.TITLE.format(name=escape(one_line(name)))).split("\n"),
        [model.STRIPPED if sidecar.stripped else usage],
        sidecar.above,
        [*header, *rows],
        _ledger(sidecar, date_format),
        sidecar.below,
    ]
    lines = [line for block in blocks if block for line in ("", *block)][1:]
    if saved.lines and (lines == saved.lines or _content(lines) == _content(saved.lines)):
        return saved.encode()
    bom = saved.bom if saved.encoding == "utf-8" else b""
    return Text(lines, [saved.newline] * len(lines), bom=bom).encode()


def _undated(row: Row) -> Row:
    """Only a written description that is not flagged yet needs to know when its code changes."""
    if row.sum is None or (row.sum.written and not row.sum.review):
        return row
    return replace(row, edited=None, sum=replace(row.sum, code="", shape=""))


def _retired_by_row(sidecar: Sidecar) -> dict[Number, list[Number]]:
    """Each goes with the number before it. In one list, any two deletions would conflict."""
    numbers = sorted(row.number for row in sidecar.rows)
    held = defaultdict(list)
    for number in sorted(set(sidecar.retired)):
        held[numbers[max(0, bisect_left(numbers, number) - 1)]].append(number)
    return held


def _listed(numbers: list[Number]) -> str:
    return ", ".join(map(format_number, sorted(set(numbers))))


def _join(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _compact(line: str) -> str:
    return " ".join(line.split())


def _content(lines: list[str]) -> list[str]:
    return " ".join(lines).split()


def _row(
    row: Row, date_format: str, with_lines: bool, extra_columns: int, retired: list[Number]
) -> str:
    value = format_sum(row.sum) if row.sum else ""
    value += model.RETIRED_IN_ROW + _listed(retired) if retired else ""
    cells = [format_number(row.number), row.cell, format_date(row.edited, date_format)]
    cells += [value, *([row.lines] * with_lines), *row.extra]
    return _join(cells + [""] * (extra_columns - len(row.extra)))


def _ledger(sidecar: Sidecar, date_format: str) -> list[str]:
    lines = [words + _listed(numbers) for words, numbers in sidecar.number_lists.items() if numbers]
    lines += [line for row in sidecar.rows if row.notes for line in note_lines(row, date_format)]
    for row in sidecar.aside:
        facts = f"{format_date(row.edited, date_format)}, {format_sum(row.sum) if row.sum else ''}"
        text = " | ".join([row.cell, *row.extra] if any(row.extra) else [row.cell])
        facts = f" ({facts})" if row.edited or row.sum else ""
        lines.append(f"{model.ASIDE}{format_number(row.number)}{facts}: {text}")
        lines += note_lines(row, date_format, former=True)
    return lines
