"""The codes of the audit's findings."""

from collections.abc import Iterable

ERRORS = {
    "stale": "The section's code has changed since its row was written",
    "missing-row": "A marker has no row",
    "orphan-row": "A row has no marker",
    "missing-sidecar": "A file has markers and no sidecar",
    "orphan-sidecar": "A sidecar has no source",
    "bad-marker": "A marker is unclosed, crossed or duplicate",
    "bad-row": "A row or a sidecar is unreadable, duplicate or in conflict",
    "unmarked": "Code in an itemised file has no number yet",
}
WARNINGS = {
    "stale-date": "A row has no checksum, and its code changed after its date",
    "stale-lines": "The Lines column no longer matches the file",
    "merged": "A merge has left a row twice, a row that was deleted, or one number on two sections",
    "review": "The code has changed since its description was written",
    "not-itemised": "A file that should be itemised has no sidecar",
    "long-description": "A description is over 120 characters",
    "orphan-note": "The section that a note was on is gone",
    "broken-reference": "An address in a Markdown file names no section",
}
MEANINGS = ERRORS | WARNINGS


def parse_codes(lists: Iterable[str]) -> frozenset[str]:
    """The codes in lists that commas or spaces divide. Raises ValueError for an unknown one."""
    codes = " ".join([lists] if isinstance(lists, str) else lists).lower().replace(",", " ").split()
    for code in codes:
        if code not in MEANINGS:
            import difflib

            nearest = difflib.get_close_matches(code, MEANINGS, n=1, cutoff=0)[0]
            raise ValueError(f"unknown finding code {code!r}; did you mean {nearest!r}?")
    return frozenset(codes)
