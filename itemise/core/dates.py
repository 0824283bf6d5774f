"""Dates in the table."""

import os
import re
from datetime import UTC, date, datetime
from functools import cache

from itemise.core.errors import UsageError

FORMATS = {"dd/mm/yy": "%d/%m/%y", "iso": "%Y-%m-%d"}
_ISO = re.compile(r"(?P<y>[0-9]{4})[-/](?P<m>[0-9]{1,2})[-/](?P<d>[0-9]{1,2})")
_DAY_FIRST = re.compile(r"(?P<d>[0-9]{1,2})[-/.](?P<m>[0-9]{1,2})[-/.](?P<y>[0-9]{2}|[0-9]{4})")


def today() -> date:
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    if not epoch:
        return date.today()
    try:
        return datetime.fromtimestamp(int(epoch), UTC).date()
    except (ValueError, OverflowError, OSError):
        raise UsageError(f"SOURCE_DATE_EPOCH must be seconds since 1970, not {epoch!r}") from None


@cache
def format_date(day: date | None, style: str) -> str:
    return day.strftime(FORMATS[style]) if day else ""


@cache
def parse_date(cell: str) -> date | None:
    found = _ISO.fullmatch(cell) or _DAY_FIRST.fullmatch(cell)
    if found is None:
        return None
    year = int(found["y"])
    if year < 100:
        year += 1900 if year >= 69 else 2000  # as strftime's %y is read back
    try:
        return date(year, int(found["m"]), int(found["d"]))
    except ValueError:
        return None
