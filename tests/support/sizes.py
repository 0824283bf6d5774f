"""A long test has a quick form for the default run, and its full form behind the mark `slow`."""

import pytest


def sizes(quick, full):
    return [pytest.param(quick, id="quick"), pytest.param(full, id="full", marks=pytest.mark.slow)]


def slow_after(count, values):
    """Parameters, of which only the first `count` are in the default run."""
    values = list(values)
    return values[:count] + [pytest.param(v, marks=pytest.mark.slow) for v in values[count:]]
