"""Everything that the plan needs to know about a file's code."""

from dataclasses import dataclass

from itemise._model import Role, Span, Unit
from itemise._text import indent_of
from itemise.parsers._calls import find_calls
from itemise.parsers._definitions import Definition, LabelWidth, find_definitions
from itemise.parsers._layout import Layout, next_code
from itemise.parsers._prose import comment_summary
from itemise.parsers._steps import find_steps
from itemise.parsers._tree import Tree
from itemise.parsers._units import find_units


@dataclass(frozen=True, slots=True)
class Outline:
    layout: Layout
    label_width: LabelWidth
    spans: list[Span]  # in source order, outer before inner
    units: list[Unit]
    calls: list[tuple[int, Span]]
    _definition_ends: dict[int, int]  # last row -> the deepest indent of a definition ending there
    _import_ends: dict[int, int]

    def padding(self, end: int, indent: str) -> int:
        """The blank lines wanted between row `end` and an end marker at this indent."""
        rule = self.layout.language.padding
        if rule is None:
            return 0
        if self._definition_ends.get(end, -1) >= len(indent):
            return rule.after_nested_definition if indent else rule.after_top_definition
        return rule.after_import if self._import_ends.get(end) == len(indent) else 0

    def code_range(self, start: int, end: int) -> tuple[int, int] | None:
        """The first and last rows of code in a range, if it holds any."""
        rows = range(start, min(end + 1, len(self.layout.lines)))
        first = next(filter(self.layout.has_code, rows), None)
        return None if first is None else (first, next(filter(self.layout.has_code, rows[::-1])))

    def end_of_run(self, first: int, last: int) -> int:
        """Where the statements that begin at `first` end, going no further than `last`."""
        node, end = self.layout.statement_at(first), last
        while node is not None and (extent := self.layout.extent(node)).code_end <= last:
            end = extent.code_end if extent.markable else end
            node = next_code(node)
            if node is not None and node.start_point[0] <= last < self.layout.last_point(node)[0]:
                return last
        return end


def outline(tree: Tree, line_length: int) -> Outline:
    layout = Layout(tree, tree.matches())
    width = LabelWidth(line_length)
    definitions = find_definitions(layout, width)
    units = find_units(layout, {d.span.code_start for d in definitions if d.kind != "data"})
    spans = [definition.span for definition in definitions]
    spans += find_steps(layout, definitions, width)
    for span in spans:
        if units and span.start < units[0].start <= span.code_start:
            _give_up_head(span, units[0].start, layout)
    spans.sort(key=lambda span: (span.start, -span.end, span.role is not Role.DEFINITION))
    imports = {
        n.end_point[0]: len(_indent(layout, n.start_point[0])) for n in layout.nodes("import")
    }
    calls = find_calls(layout, definitions)
    return Outline(layout, width, spans, units, calls, _definition_ends(definitions), imports)


def _indent(layout: Layout, row: int) -> str:
    return indent_of(layout.lines[row])


def _give_up_head(span: Span, start: int, layout: Layout) -> None:
    """A licence directly above the first definition is the file's, not the definition's."""
    if span.summary == comment_summary(layout.lines[span.start : span.code_start], layout.language):
        span.summary = comment_summary(layout.lines[start : span.code_start], layout.language)
    span.start = start


def _definition_ends(definitions: list[Definition]) -> dict[int, int]:
    declared = (d.span for d in definitions if d.node.id == d.value.id)
    return {span.end: len(span.indent) for span in declared}
