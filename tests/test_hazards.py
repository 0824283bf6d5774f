"""Places where a comment line is not harmless, each judged by the tool that it could upset."""

import json
import re
import subprocess
import sys

import pytest
from project import GOLDEN

HAZARDS = GOLDEN / "hazards"


def tool(*command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def python(*arguments):
    return tool(sys.executable, "-X", "utf8", *arguments)


@pytest.fixture
def holds(project):
    """Asserts that `judge` says the same of a hazard before and after it is itemised."""

    def check(hazard, judge):
        original = (HAZARDS / hazard).read_bytes()
        name = project.write(hazard.partition("/")[2], original).name
        before = judge(name)
        project.run(name)
        assert project.bytes(name) != original
        assert judge(name) == before
        return project.bytes(name)

    return check


@pytest.fixture
def node(project, node_modules):
    (project.folder / "node_modules").symlink_to(node_modules, target_is_directory=True)
    project.write("package.json", '{"type": "module"}')
    return lambda script, *arguments: tool("node", f"node_modules/{script}", *arguments)


def test_shebang_and_coding(holds):
    marked = holds("python/shebang_and_coding.py", python)
    assert marked.startswith(b"#!/usr/bin/env python3\n# -*- coding: latin-1 -*-\n")
    assert b'"caf\xe9"' in marked


def test_label_read_as_coding(holds, project):
    holds("python/label_read_as_coding.py", python)
    project.itemise("banner.py", "# ---- Its encoding = latin-1 ----\nA = 'é'\nprint(len(A))\n")
    assert python("banner.py") == "1\n"


def test_code_in_strings(holds):
    marked = holds("python/code_in_strings.py", lambda name: python("-m", "doctest", "-v", name))
    assert b"\\\n        height" in marked


def test_getsource(holds):
    holds("python/getsource_and_pydoc.py", lambda name: python(name).partition("Python Library")[0])


def test_next_line_pragmas(holds):
    def judge(name):
        python("-m", "black", "--check", name)
        return python("-m", "pylint", "--score=n", "--persistent=n", name)

    holds("python/next_line_pragmas.py", judge)


def test_numbered_comments(holds, project):
    original = (HAZARDS / "python/numbered_comments.py").read_text("utf-8").splitlines()

    def own_lines(name):
        return [line for line in project.read(name).splitlines() if line and line in original]

    holds("python/numbered_comments.py", own_lines)


def test_bom_crlf_no_final_newline(holds):
    marked = holds("python/bom_crlf_no_final_newline.py", python)
    assert marked.startswith(b"\xef\xbb\xbf#")
    assert marked.count(b"\n") == marked.count(b"\r\n")


def test_form_feed_and_separators(holds):
    assert b"\f" in holds("python/form_feed_and_separators.py", python)


def test_template_literal(holds, node):
    holds("javascript/template_literal.js", lambda name: tool("node", name))


def test_jsx_children(holds, node):
    def render(name):
        options = ["--allowJs", "--noCheck", "--jsx", "react", "--target", "es2022"]
        node("typescript/bin/tsc", *options, "--outDir", "out", name)
        return tool("node", "out/jsx_children.js")

    holds("javascript/jsx_children.jsx", render)


@pytest.mark.parametrize("name", ["eslint_next_line.js", "falls_through_comment.js"])
def test_eslint_and_prettier_pragmas(holds, node, name):
    def judge(name):
        node("prettier/bin/prettier.cjs", "--check", name)
        rules = ["--rule", "no-unused-vars: 2", "--rule", "no-fallthrough: 2"]
        return node("eslint/bin/eslint.js", "--no-config-lookup", *rules, name)

    holds(f"javascript/{name}", judge)


def test_falls_through_between_numbered_cases(project, node):
    body = "      n += 1;\n" * 20
    cases = "".join(f"    case {n}:\n{body}    // falls through\n" for n in range(3))
    source = (
        f"export function f(n) {{\n  switch (n) {{\n{cases}    default:\n      n++;\n  }}\n}}\n"
    )
    project.itemise("cases.js", source)
    assert "// 1.1.1" in project.read("cases.js")
    node("eslint/bin/eslint.js", "--no-config-lookup", "--rule", "no-fallthrough: 2", "cases.js")


def test_first_comment_docblock(holds, node):
    def is_formatted(name):
        return "double(1), triple" in node("prettier/bin/prettier.cjs", "--require-pragma", name)

    holds("javascript/first_comment_docblock.js", is_formatted)
    assert is_formatted("first_comment_docblock.js")


def test_jsdoc_attachment(holds, node):
    def descriptions(name):
        doclets = json.loads(node("jsdoc/jsdoc.js", "--explain", name))
        found = {d["name"]: d["description"] for d in doclets if "description" in d}
        assert len(found) == 2
        return found

    holds("javascript/jsdoc_attachment.js", descriptions)


def test_expect_error(holds, node):
    def judge(name):
        return node("typescript/bin/tsc", "--strict", "--noEmit", "--typeRoots", "none", name)

    marked = holds("typescript/expect_error.ts", judge)
    assert re.search(rb"@ts-expect-error.*\nexport function", marked)
