"""Writing a sidecar."""

from itemise.core.dates import format_date
from itemise.core.model import Row, format_number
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
    rows = [_row(row, date_format, with_lines, len(sidecar.extra_columns)) for row in sidecar.rows]
    if same_columns and not set(saved.lines).issuperset(rows):
        spelled = {_compact(line): line for line in saved.lines}
        rows = [spelled.get(_compact(row), row) for row in rows]

    usage = model.USAGE_WITHOUT_MARKERS if sidecar.markerless else model.USAGE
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


def _join(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _compact(line: str) -> str:
    return " ".join(line.split())


def _content(lines: list[str]) -> list[str]:
    return " ".join(lines).split()


def _row(row: Row, date_format: str, with_lines: bool, extra_columns: int) -> str:
    cells = [format_number(row.number), row.cell, format_date(row.edited, date_format)]
    cells += [format_sum(row.sum) if row.sum else "", *([row.lines] * with_lines), *row.extra]
    return _join(cells + [""] * (extra_columns - len(row.extra)))


def _ledger(sidecar: Sidecar, date_format: str) -> list[str]:
    lists = {model.RETIRED: sidecar.retired, model.LOOKALIKES: sidecar.lookalikes}
    lines = [
        prefix + ", ".join(map(format_number, sorted(set(numbers))))
        for prefix, numbers in lists.items()
        if numbers
    ]
    lines += [line for row in sidecar.rows if row.notes for line in note_lines(row, date_format)]
    for row in sidecar.aside:
        facts = f"{format_date(row.edited, date_format)}, {format_sum(row.sum) if row.sum else ''}"
        text = " | ".join([row.cell, *row.extra] if any(row.extra) else [row.cell])
        facts = f" ({facts})" if row.edited or row.sum else ""
        lines.append(f"{model.ASIDE}{format_number(row.number)}{facts}: {text}")
        lines += note_lines(row, date_format, former=True)
    return lines
