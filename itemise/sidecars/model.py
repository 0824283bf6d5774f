"""What a sidecar holds, and the fixed wording that its reader and its writer share."""

from dataclasses import dataclass, field

from itemise.core.message_codes import Reason
from itemise.core.model import Number, Row
from itemise.core.text import Text
from itemise.sidecars.descriptions import is_written

TITLE = "# Index of {name}"
# Under 80 characters, so that a formatter does not wrap them.
USAGE = "To read one section, search the source for its number, or run `itemise show`."
USAGE_WITHOUT_MARKERS = "The source has no markers. To read a section, go to its lines."
USAGE_WITHOUT_LINES = "The source has no markers. To read a section, run `itemise show`."
STRIPPED = "The markers have been stripped. `itemise` on the source brings them back."
RETIRED = "- Retired numbers: "
RETIRED_IN_ROW = " retired "
CONTESTED = "- Numbers that two branches took: "
LOOKALIKES = "- Ordinary comments, not markers: "
ASIDE = "- Set aside "


@dataclass(slots=True)
class Sidecar:
    rows: list[Row] = field(default_factory=list)
    aside: list[Row] = field(default_factory=list)  # written text whose code is gone
    retired: list[Number] = field(default_factory=list)
    contested: list[Number] = field(default_factory=list)  # no section may have these again
    lookalikes: list[Number] = field(default_factory=list)
    markerless: bool = False
    undated: bool = False  # it is stored with nothing that an edit of a body would change
    stripped: bool = False  # `strip` kept it for its written text
    # The user's: text round the table, and the headings of further columns.
    title: str | None = None
    above: list[str] = field(default_factory=list)
    below: list[str] = field(default_factory=list)
    extra_columns: tuple[str, ...] = ()
    # How it was saved, so that what has not changed is written back as it was.
    saved: Text | None = None
    saved_columns: tuple[str, ...] = ()
    saved_header: tuple[str, ...] = ()
    faults: list[tuple[int, Reason]] = field(default_factory=list)  # each with its 1-based line

    @property
    def number_lists(self) -> dict[str, list[Number]]:
        """Each list under the table, by the words that open its line."""
        return {RETIRED: self.retired, CONTESTED: self.contested, LOOKALIKES: self.lookalikes}

    @property
    def is_legacy(self) -> bool:
        """Context Guard's, and not yet taken over."""
        return bool(self.rows) and not any(row.sum for row in self.rows)

    @property
    def holds_written_text(self) -> bool:
        return bool(
            self.aside
            or self.title
            or any(line.strip() for line in (*self.above, *self.below))
            or any(is_written(row) or any(row.extra) or row.notes for row in self.rows)
        )
