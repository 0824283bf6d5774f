"""Where a comment line is not harmless in scripting languages, judged by their own tools."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from project import GOLDEN

HAZARDS = GOLDEN / "hazards"


def python(*arguments):
    return subprocess.check_output([sys.executable, "-X", "utf8", *arguments], encoding="utf-8")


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


@pytest.mark.slow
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


def test_template_literal(holds, tool):
    holds("javascript/template_literal.js", lambda name: tool("node", name))


@pytest.mark.slow
def test_jsx_children(holds, node, tool):
    def render(name):
        options = ["--allowJs", "--noCheck", "--jsx", "react", "--target", "es2022"]
        node("typescript/bin/tsc", *options, "--outDir", "out", name)
        return tool("node", "out/jsx_children.js")

    holds("javascript/jsx_children.jsx", render)


@pytest.mark.parametrize("name", ["eslint_next_line.js", "falls_through_comment.js"])
@pytest.mark.slow
def test_eslint_and_prettier_pragmas(holds, node, name):
    def judge(name):
        node("prettier/bin/prettier.cjs", "--check", name)
        rules = ["--rule", "no-unused-vars: 2", "--rule", "no-fallthrough: 2"]
        return node("eslint/bin/eslint.js", "--no-config-lookup", *rules, name)

    holds(f"javascript/{name}", judge)


@pytest.mark.parametrize("gap", ["", "\n"])
def test_falls_through_between_numbered_cases(project, node, gap):
    body = "      n += 1;\n" * 20
    cases = "".join(f"    case {n}:\n{body}    // falls through\n{gap}" for n in range(3))
    source = (
        f"export function f(n) {{\n  switch (n) {{\n{cases}    default:\n      n++;\n  }}\n}}\n"
    )
    project.itemise("cases.js", source)
    assert "// 1.1.1" in project.read("cases.js")
    node("eslint/bin/eslint.js", "--no-config-lookup", "--rule", "no-fallthrough: 2", "cases.js")


@pytest.mark.slow
def test_first_comment_docblock(holds, node):
    def is_formatted(name):
        return "double(1), triple" in node("prettier/bin/prettier.cjs", "--require-pragma", name)

    holds("javascript/first_comment_docblock.js", is_formatted)
    assert is_formatted("first_comment_docblock.js")


@pytest.mark.slow
def test_jsdoc_attachment(holds, node):
    def descriptions(name):
        doclets = json.loads(node("jsdoc/jsdoc.js", "--explain", name))
        found = {d["name"]: d["description"] for d in doclets if "description" in d}
        assert len(found) == 2
        return found

    holds("javascript/jsdoc_attachment.js", descriptions)


@pytest.mark.slow
def test_expect_error(holds, node):
    def judge(name):
        return node("typescript/bin/tsc", "--strict", "--noEmit", "--typeRoots", "none", name)

    marked = holds("typescript/expect_error.ts", judge)
    assert re.search(rb"@ts-expect-error.*\nexport function", marked)


def test_black_and_stubs_that_touch(project):
    source = "class P:\n    def a(self): ...\n    @property\n    def b(self): ...\n"
    project.itemise("stubs.py", source)
    assert "P.b" in project.numbers("stubs.py")
    python("-m", "black", "--check", "stubs.py")


@pytest.mark.parametrize("name", ["inline_html.php", "close_tag_in_label.php"])
def test_php_prints_the_same(holds, tool, name):
    holds(f"php/{name}", lambda name: tool("php", name))


def test_a_php_label_holds_no_closing_tag(project, tool):
    body = "        echo 1;\n" * 50
    project.itemise(
        "tag.php", f"<?php\nfunction f($x) {{\n    if ($x == '?>') {{\n{body}    }}\n}}\n"
    )
    assert "// 1.1.1 if" in project.read("tag.php")
    assert tool("php", "tag.php") == ""


def test_ruby_magic_comments_and_end(holds, tool):
    holds("ruby/magic_comments_and_end.rb", lambda name: tool("ruby", name))


@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.slow
def test_rdoc_attachment(project, tool, gap):
    def documentation():
        shutil.rmtree("doc", ignore_errors=True)
        tool("rdoc", "--quiet", "basket.rb")
        page = project.read("doc/Basket.html")
        return re.findall(r"<p>([^<]*(?:Holds things|Put one item)[^<]*)</p>", page)

    source = (HAZARDS / "ruby/rdoc_attachment.rb").read_text("utf-8")
    project.write("basket.rb", source.replace("basket.\n", f"basket.\n{gap}"))
    before = documentation()
    project.run("basket.rb")
    assert documentation() == before == ["Holds things to buy.", "Put one item in the basket."]


def test_heredoc_and_continuation(holds, tool):
    holds("shell/heredoc_and_continuation.sh", lambda name: tool("sh", name))


def test_shellcheck_directives(holds, tool):
    holds("shell/shellcheck_directives.sh", lambda n: tool("bash", n) + tool("shellcheck", n))


@pytest.mark.parametrize(
    "reader", ["sed -n '3p'", "tail -n +6", "grep '^#'", "sed -n '2,/^[^#]/p'"]
)
def test_help_from_own_comments(project, tool, reader):
    source = (HAZARDS / "shell/help_from_own_comments.sh").read_text("utf-8")
    project.write("greet.sh", source.replace("sed -n '3p'", reader))
    before = tool("bash", "greet.sh")
    assert "greet.sh:5: may read its own text" in project.run("greet.sh").stderr
    assert tool("bash", "greet.sh") == before


def test_a_payload_after_exit_is_untouched(project, tool):
    unpack = "unpack() {\n  sed '1,/^DATA$/d' \"$0\" | base64 -d\n}\nunpack\n"
    project.itemise("install.sh", f"#!/bin/sh\n{unpack}exit 0\nDATA\naGVsbG8K\n")
    assert project.numbers("install.sh") == {"unpack": "1.1"}
    assert tool("sh", "install.sh") == "hello\n"
    project.itemise("carry.sh", "#!/bin/sh\nrun() {\n  :\n}\nrun\nexit 0\nDATA\naGVsbG8K\n")
    assert "# 1.1 run()" in project.read("carry.sh")
    assert project.read("carry.sh").endswith("\nDATA\naGVsbG8K\n")
