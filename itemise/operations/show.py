"""`show`: the code of one section, with what it calls and what calls it."""

from itemise.analysis.reader import Reader
from itemise.core.show_results import Excerpt


def show(address: str, *, context: int = 0, cache: bool = True) -> tuple[Excerpt, ...]:
    """The section at `path#2.1`, `path#Class.method` or `path#L120`, as the file is now.

    There is more than one excerpt only for a name with several definitions, such as a property.
    Raises AddressError if there is no such section, or the file cannot be read.
    """
    return Reader(cache=cache).show(address, context)
