"""Dividing a rectangle among weights, keeping their order."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


def divide(box: Box, weights: list[int]) -> Iterator[Box]:
    """One box for each weight, which must be above 0. Halving the longer side keeps them squat."""
    totals = [0, *accumulate(weights)]
    pending = [(box, 0, len(weights))] if weights else []
    while pending:
        (x, y, width, height), first, stop = pending.pop()
        if stop - first == 1:
            yield Box(x, y, width, height)
            continue
        half = (totals[first] + totals[stop]) / 2
        cut = bisect_left(totals, half, first + 1, stop - 1)
        cut -= cut > first + 1 and half - totals[cut - 1] < totals[cut] - half
        share = (totals[cut] - totals[first]) / (totals[stop] - totals[first])
        if width > height:
            pending.append((Box(x + width * share, y, width * (1 - share), height), cut, stop))
            pending.append((Box(x, y, width * share, height), first, cut))
        else:
            pending.append((Box(x, y + height * share, width, height * (1 - share)), cut, stop))
            pending.append((Box(x, y, width, height * share), first, cut))
