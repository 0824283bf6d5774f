"""What a sidecar holds, and the fixed wording that its reader and its writer share."""

from dataclasses import dataclass, field

from itemise._model import Number, Row
from itemise._text import Text
from itemise.sidecars._cells import is_written

SUFFIX = ".index.md"
TITLE = "# Index of {name}"
USAGE = (
    "To read one section, search the source for its number: it runs from that marker to "
    "`end of` that number. Or run `itemise show FILE#NUMBER`."
)
USAGE_WITHOUT_MARKERS = (
    "The source has no markers. To read one section, go to its lines, "
    "or run `itemise show FILE#NUMBER`."
)
RETIRED = "- Retired numbers: "
LOOKALIKES = "- Ordinary comments, not markers: "
ASIDE = "- Set aside "


@dataclass(slots=True)
class Sidecar:
    rows: list[Row] = field(default_factory=list)
    aside: list[Row] = field(default_factory=list)  # written text whose code is gone
    retired: list[Number] = field(default_factory=list)
    lookalikes: list[Number] = field(default_factory=list)
    markerless: bool = False
    # The user's: text round the table, and the headings of further columns.
    title: str | None = None
    above: list[str] = field(default_factory=list)
    below: list[str] = field(default_factory=list)
    extra_columns: tuple[str, ...] = ()
    # How it was saved, so that what has not changed is written back as it was.
    saved: Text | None = None
    saved_columns: tuple[str, ...] = ()
    saved_header: tuple[str, ...] = ()
    faults: list[tuple[int, str]] = field(default_factory=list)  # 1-based line, cause

    @property
    def holds_written_text(self) -> bool:
        return bool(
            self.aside
            or self.title
            or any(line.strip() for line in (*self.above, *self.below))
            or any(is_written(row) or any(row.extra) for row in self.rows)
        )
