"""Each quick path gives the answer of the full one."""

from collections import Counter
from random import Random

import pytest
from faults import originals
from sizes import sizes

import itemise
from itemise.core.errors import RefusedError
from itemise.core.text import decode
from itemise.parsers.language import Grammar
from itemise.parsers.languages import python_validator
from itemise.parsers.outline import Detail
from itemise.parsers.parse import parse
from itemise.parsers.registry import EXTENSIONS, language_for
from itemise.parsers.treesitter import reading
from itemise.parsers.treesitter.quick_compare import only_comments_added


def parsed_originals():
    for name, data in originals(Random(0)):
        if (suffix := f".{name.rpartition('.')[2]}") in EXTENSIONS:
            yield decode(data).lines, language_for(suffix)


@pytest.mark.parametrize("tries", sizes(8, 40))
def test_the_quick_comparison_passes_only_what_the_full_one_does(tries):
    random, verdicts = Random(0), Counter()
    for lines, language in parsed_originals():
        if not isinstance(language.structure, Grammar):
            continue
        plain, (opener, closer) = parse(lines, language), language.comments[0]
        for _ in range(tries):
            row = random.randrange(len(lines))
            added = random.choice([[""], [f"{opener} note {closer}"], ["", f"{opener} a {closer}"]])
            marked = parse([*lines[:row], *added, *lines[row:]], language)
            rows = range(row, row + len(added))
            if added[-1] and not marked.is_comment_line(rows[-1]):
                continue  # the proof has failed by then
            quick = only_comments_added(plain.syntax, marked.syntax, marked.data, rows)
            verdicts[quick, marked._same_shape(plain)] += 1
    assert verdicts[True, False] == 0
    assert verdicts[True, True] > 12.5 * tries and verdicts[False, False] > 0


def test_a_change_of_nesting_with_as_many_nodes_is_seen():
    python = language_for(".py")
    plain = parse(["if a:", "    b", "    c", "d"], python)
    moved = parse(["if a:", "    b", "# x", "c    ", "d"], python)
    assert not only_comments_added(plain.syntax, moved.syntax, moved.data, [2])


def test_a_leaner_outline_has_the_same_sections():
    def wanted(outline):
        return [(s.name, s.start, s.end, s.label, s.summary) for s in outline.spans if s.wanted]

    fewer = 0
    for lines, language in parsed_originals():
        try:
            tree = parse(lines, language)
        except RefusedError:
            continue
        full, lean = tree.outline(Detail(79)), tree.outline(Detail(79, False, small_steps=False))
        assert (wanted(lean), lean.units) == (wanted(full), full.units)
        fewer += len(full.spans) - len(lean.spans)
    assert fewer > 50


def test_freeing_each_tree_changes_no_output(project, monkeypatch):
    def updated(folder):
        for name, data in originals(Random(0)):
            project.write(f"{folder}/{name}", data)
        paths = sorted((project.folder / folder).iterdir())
        itemise.update(paths)
        return {path.name: path.read_bytes() for path in (project.folder / folder).iterdir()}

    usual = updated("kept")
    monkeypatch.setattr(reading, "LARGE_FILE", 0)
    assert updated("freed") == usual
    assert sum(name.endswith(".index.md") for name in usual) > 10


@pytest.mark.parametrize(
    ("tail", "line"),
    [("", None), ("def broken(:\n", 13), ("@last\n", 13), ("else:\n    pass\n", 13)],
)
def test_python_is_judged_in_pieces_as_it_is_whole(monkeypatch, tail, line):
    source = (
        'a = """\nb(\n"""\n@c\ndef d(\ne):\n    pass\nif f: g\nelse: h\ni = 1 + \\\nj\nk\n' + tail
    )
    for size in range(1, len(source)):
        monkeypatch.setattr(python_validator, "_PIECE", size)
        try:
            python_validator.PythonValidator().validate(source)
        except RefusedError as error:
            assert error.line == line
        else:
            assert line is None
