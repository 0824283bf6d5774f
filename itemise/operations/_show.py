"""`show`: the code of one section, with what it calls and what calls it."""

from functools import cache

from itemise._errors import AddressError, RefusedError
from itemise._model import Placed, Role, Span, format_number
from itemise._results import Excerpt, Section
from itemise._walk import Target
from itemise.operations._addresses import require_one_name, select, split_address
from itemise.operations._list import to_section
from itemise.operations._source import Source, read_source
from itemise.planning._plan import Plan, disk_range
from itemise.sidecars._cells import generate, unescape
from itemise.sidecars._dates import today
from itemise.sidecars._reconcile import Entry


def show(address: str, *, context: int = 0) -> tuple[Excerpt, ...]:
    """The section at `path#2.1`, `path#Class.method` or `path#L120`, as the file is now.

    There is more than one excerpt only for a name with several definitions, such as a property.
    Raises AddressError if there is no such section, or the file cannot be read.
    """
    return Reader().show(address, context)


class Reader:
    """Reads each file once, however many addresses lead into it."""

    def __init__(self) -> None:
        self.open = cache(self._open)

    def show(self, address: str, context: int = 0) -> tuple[Excerpt, ...]:
        found = self.find(address)
        return tuple(
            excerpt(source, self.open(source.target)[1], e, context) for source, e in found
        )

    def find(self, address: str) -> list[tuple[Source, Entry | Span]]:
        targets, selector = split_address(address)
        found: list[tuple[Source, Entry | Span]] = []
        for target in targets:
            try:
                source, plan = self.open(target)
            except RefusedError as error:
                if target.named:
                    raise AddressError(str(target.say(error.cause, error.line))) from None
                continue
            found += [(source, each) for each in select(selector, source, plan)]
        require_one_name(address, found)
        return found

    def _open(self, target: Target) -> tuple[Source, Plan]:
        source = read_source(target)
        return source, source.plan_as_it_stands(today())


def excerpt(source: Source, plan: Plan, each: Entry | Span, context: int = 0) -> Excerpt:
    section = to_section(each, source) if isinstance(each, Entry) else _unnumbered(each, source)
    first = max(1, section.start - context)
    lines = source.text.lines[first - 1 : section.end + context]
    callers = callers_of(each.section, plan) if isinstance(each, Entry) else []
    return Excerpt(
        path=source.target.shown,
        section=section,
        text="".join(f"{line}\n" for line in lines),
        text_start=first,
        called_by=tuple(format_number(caller.number) for caller in callers),
    )


def callers_of(target: Placed, plan: Plan) -> list[Placed]:
    """A step is left out where its function is listed for the same call."""
    callers = [entry.section for entry in plan.entries if target in entry.section.calls]
    return [c for c in callers if not (c.span.role is Role.PART and c.parent in callers)]


def _unnumbered(span: Span, source: Source) -> Section:
    start, end = disk_range(span, source.document.plain.lines, source.document.disk_rows)
    return Section(
        number=None,
        name=span.name,
        kind=span.kind,
        label=span.label,
        start=start,
        end=end,
        description=unescape(generate(span, 0)),
        state="generated",
        last_edit=None,
        calls=(),
    )
