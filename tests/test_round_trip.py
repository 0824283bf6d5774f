"""Generated sources: marking changes no program, stripping is exact, a second run is idle."""

import ast
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sizes import sizes

import itemise

SEEDED = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
EXAMPLES = sizes(20, int(os.environ.get("ITEMISE_SEEDS", "150")))
NAMES = st.sampled_from(["load", "save", "größe", "_x", "encoding"])
COMMENTS = st.sampled_from(
    [
        *("1. Download the file", "1.1 load()", "2.1 retry", "end of 1", "end of 1.1", "end of 2"),
        *("3. SECTION: Mine", "---- Helpers ----", "Ends in a backslash \\", "a | b */ <i>", ""),
        *("fmt: off", "eslint-disable-next-line", "Explains what follows.", "Copyright us"),
    ]
)
BLANKS = st.sampled_from([[""], ["", ""], ["  "], ["\f"]])


def indented(lines):
    """Lines that begin with `!` are inside a string, and keep their margin."""
    return [line if line[:1] in "!\f" else f"\t{line}" for line in lines]


def programs(comment, simple, headers, closer, filler):
    comments = COMMENTS.map(lambda text: [f"{comment} {text}".rstrip()])
    leaves = st.one_of(st.sampled_from([*simple, [filler] * 12]), comments, BLANKS)

    def joined(parts):
        return st.lists(parts, min_size=1, max_size=6).map(
            lambda found: [x for p in found for x in p]
        )

    def compound(parts):
        def block(header, name, body, filler_first):
            opening, _, ending = header.replace("NAME", name).partition("BODY")
            body = [filler, *body] if filler_first else [*body, filler]
            return [*opening.split("\n"), *indented(body), *(ending or closer).splitlines()]

        return st.builds(block, st.sampled_from(headers), NAMES, joined(parts), st.booleans())

    return joined(st.recursive(leaves, compound, max_leaves=25))


PYTHON = programs(
    "#",
    [
        ["import os"],
        ["load(); save()"],
        ["x = 1 + \\", "2"],
        ['x = """', "!# 1.1 load()", "!def f():", "!  pass", '!"""'],
        ["x = [", *["1,"] * 10, "]"],
        ["def one(): pass"],
        ['"""A docstring."""'],
    ],
    [
        *("def NAME(x):", "@load\nasync def NAME():", "class NAME:", "if NAME:", "for x in NAME:"),
        *("try:BODYexcept E:\n\tpass", "if NAME:\n\tpass\nelse:", "with NAME:"),
    ],
    "",
    "x = 1",
)
JAVASCRIPT = programs(
    "//",
    [
        ["load(); save()"],
        ["x = `", "!// 1.1 load()", "!function f() {", "!}", "!`;"],
        ["/*", "!// end of 1", "!*/"],
        ["/** Documents what follows. */"],
        ["/* opens", "*/ x = 2;"],
        ["x = [", *["1,"] * 10, "];"],
        [";[1].map(load)"],
    ],
    [
        *("function NAME(x) {", "var NAME = () => {", "a.NAME = function () {BODY}, b = 1;"),
        *("class NAME {\nrun() {BODY}\n}", "if (NAME) {", "try {BODY} catch {\n}"),
        *(";(function () {BODY})();", "it('NAME', () => {BODY});", "switch (x) {\ncase 1:"),
    ],
    "}",
    "x = 1;",
)
FORMS = st.tuples(
    st.sampled_from(["\t", "  ", "    "]),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)


def round_trip(name, lines, form):
    indent, newline, final, encoding = form
    text = newline.join(line.removeprefix("!").replace("\t", indent) for line in lines)
    text += newline * final
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / name
        path.write_bytes(text.encode(encoding))
        report = itemise.update(path)
        assert report.ok, report.files[0].messages
        marked = path.read_bytes().decode(encoding)
        assert itemise.update(path).files[0].status == "unchanged"
        assert itemise.check(path).ok
        assert itemise.strip(path, force=True).ok
        assert [file.read_bytes() for file in Path(folder).iterdir()] == [text.encode(encoding)]
    return text, marked


@pytest.mark.parametrize("examples", EXAMPLES)
def test_python(examples):
    @settings(SEEDED, max_examples=examples)
    @given(PYTHON, FORMS)
    def check(lines, form):
        text, marked = round_trip("generated.py", lines, form)
        assert ast.dump(ast.parse(marked)) == ast.dump(ast.parse(text))

    check()


@pytest.mark.parametrize("examples", EXAMPLES)
def test_javascript(examples):
    @settings(SEEDED, max_examples=examples)
    @given(JAVASCRIPT, FORMS, st.sampled_from(["js", "ts", "tsx"]))
    def check(lines, form, extension):
        text, marked = round_trip(f"generated.{extension}", lines, form)
        remaining = iter(marked.splitlines())
        assert all(line in remaining for line in text.splitlines())

    check()
