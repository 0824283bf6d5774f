"""`find` with what people paste: issues, real tracebacks, test output and log lines."""

import re
import shutil
import subprocess
import sys

import pytest
from conftest import require

import itemise

SHOP = {
    "shop/__init__.py": "",
    "shop/cart.py": """
        from shop.money import to_cents

        class Cart:
            def add(self, item):
                self.items.append(item)

            def total(self, prices):
                return sum(to_cents(price) for price in prices)

        class Wishlist:
            def add(self, item):
                self.items.append(item)

            def total(self, prices):
                return len(prices)
        """,
    "shop/money.py": """
        def to_cents(text):
            whole, part = text.split(".")
            return int(whole) * 100 + int(part)

        def describe(cents):
            return f"{cents} cents"
        """,
    "shop/pool.py": """
        def connect(host, tries):
            log.warning("gave up on %s after waiting too long", host)

        def wait(host):
            \"\"\"Gives up after too long a wait on the host.\"\"\"
            sleep(1)
        """,
    "shop/utils.py": "def loads(text):\n    return text\n",
    "tests/test_cart.py": """
        from shop.cart import Cart

        def test_total():
            assert Cart().total(["3"]) == 300
        """,
}
PADDING = (
    "\n\nI tried this twice on a fresh machine, and it happened both times. Thanks for looking!"
)


@pytest.fixture
def shop(project):
    for name, text in SHOP.items():
        project.write(name, text)
    return project


def names(project, text, *arguments):
    found = project.json("find", "-", *arguments, stdin=text)["results"]
    return [result["name"] for result in found]


def failure(project, program, *arguments):
    """What a real program prints as it fails, but on another machine and in another version."""
    command = [require(shutil.which(program), program), *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode
    text = (done.stdout + done.stderr).replace(str(project.folder), "/srv/release-7")
    return re.sub(r"(line |\.[a-z]+:)(\d+)", lambda at: f"{at[1]}{int(at[2]) + 40}", text)


def test_a_python_traceback_leads_to_its_innermost_frame(shop):
    text = failure(shop, sys.executable, "-c", "from shop.cart import *; Cart().total(['3'])")
    assert names(shop, text)[:2] == ["to_cents", "Cart.total"]
    on_windows = text.replace("/srv/release-7/shop/", "C:\\Users\\A B\\Lib\\site-packages\\shop\\")
    assert names(shop, "\ufeff" + on_windows.replace("\n", "\r\n"))[:2] == [
        "to_cents",
        "Cart.total",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("style", ["long", "short", "native"])
def test_a_failing_test_leads_to_the_code_and_not_the_test(shop, style):
    text = failure(shop, sys.executable, "-m", "pytest", f"--tb={style}", "--color=yes", "tests")
    assert names(shop, text)[0] == "to_cents"


@pytest.mark.slow
def test_pytests_marked_line_tells_namesakes_apart(shop):
    shop.write(
        "tests/test_cart.py", "from shop.cart import *\ndef test_it():\n    Cart().total(1)\n"
    )
    text = failure(shop, sys.executable, "-m", "pytest", "--tb=long", "tests")
    assert names(shop, text)[0] == "Cart.total"


WRONG_VALUE = """
    import unittest
    from shop import money

    class Test(unittest.TestCase):
        def test_it(self):
            self.assertEqual(money.describe(1), "a penny")
    """


@pytest.mark.parametrize("runner", ["unittest", pytest.param("pytest", marks=pytest.mark.slow)])
def test_a_failed_assertion_leads_to_what_the_test_calls(shop, runner):
    shop.write("tests/test_money.py", WRONG_VALUE)
    text = failure(shop, sys.executable, "-m", runner, "tests/test_money.py")
    test, tested = shop.json("context", "-", stdin=text)["sections"][:2]
    assert {(test["name"], test["why"]), (tested["name"], tested["why"])} == {
        ("Test.test_it", "in the traceback"),
        ("describe", "called by a failing test"),
    }
    assert test["text"] and tested["text"]


@pytest.mark.parametrize(
    "output",
    [
        "FAIL test/price.test.js\n  ● prices are shown\n\n    Expected: 2\n",
        "\n\n  prices\n    1) are shown\n\n\n  0 passing (3ms)\n  1 failing\n\n  1) prices\n",
        "\n> shop@1.0.0 test\n> mocha\n",
    ],
)
def test_the_output_of_javascripts_test_runners(project, output):
    project.write("lib/format.js", "exports.pad = function pad(n) {\n  return n;\n};\n")
    test = "it('are shown', () => {\n  check(pad(1), 2);\n});\n"
    project.write("test/price.test.js", f"const {{ pad }} = require('../lib/format');\n{test}")
    text = f"{output}      at Object.<anonymous> (test/price.test.js:3:3)\n"
    sections = project.json("context", "-", stdin=text)["sections"]
    whys = {each["path"]: each["why"] for each in sections if each["text"]}
    assert whys["lib/format.js"] == "called by a failing test"


def test_the_cause_of_a_wrapped_exception_comes_before_the_wrappers_callers(project):
    methods = "".join(f"  void {name}() {{\n    go();\n  }}\n" for name in "abcd")
    project.write("app/Job.java", f"package app;\nclass Job {{\n{methods}}}\n")
    a, b, c, d = (f"\tat app.Job.{name}(Job.java:90)\n" for name in "abcd")
    text = f"java.lang.RuntimeException: no\n{c}{b}{a}Caused by: java.io.IOException: no\n{d}"
    assert set(names(project, text)[:2]) == {"Job.c", "Job.d"}


def test_a_path_and_a_line_alone(shop):
    shop.append("shop/cart.py", "\ndef buy(shop):\n    if cart or shop:\n        return 1\n")
    assert names(shop, "shop/cart.py:15")[0] == "Wishlist.total"


def test_the_ranking_is_the_same_from_any_folder(shop, monkeypatch):
    shop.git("init")
    shop.write("examples/money.py", SHOP["shop/money.py"])
    report = "to_cents() fails" + PADDING

    def ranking(path):
        return [(each.section.name, each.score) for each in itemise.find(report, path).results]

    at_the_top = ranking(".")
    assert ranking(shop.folder) == at_the_top
    monkeypatch.chdir("tests")
    assert ranking("..") == at_the_top


LANGUAGES = {
    "node": (
        ["app/main.js"],
        "app/main.js",
        """
        class Other {
          pick(rows) {
            return rows;
          }
        }
        class Table {
          pick(rows) {
            return rows[3].size;
          }
        }
        function start() {
          return new Table().pick([]);
        }
        start();
        """,
    ),
    "java": (
        ["src/org/app/Main.java"],
        "src/org/app/Main.java",
        """
        package org.app;
        public class Main {
          public static void main(String[] given) {
            new Table().pick(given);
          }
        }
        class Table {
          String pick(String[] rows) {
            return rows[3];
          }
        }
        class Other {
          String pick(String[] rows) {
            return rows[0];
          }
        }
        """,
    ),
    "go": (
        ["run", "app/main.go"],
        "app/main.go",
        """
        package main

        type Table struct{}
        type Other struct{}

        func (t *Table) pick(rows []int) int {
        \treturn rows[3]
        }

        func (o *Other) pick(rows []int) int {
        \treturn rows[0]
        }

        func main() {
        \tnew(Table).pick(nil)
        }
        """,
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("program", LANGUAGES)
def test_the_frames_of_other_languages(project, program):
    arguments, path, source = LANGUAGES[program]
    project.write(path, source)
    project.write(f"old/{path.rpartition('/')[2]}", source)
    best = project.json("context", "-", stdin=failure(project, program, *arguments))["sections"][0]
    assert (best["path"], best["name"], best["why"]) == (path, "Table.pick", "in the traceback")


def test_another_librarys_file_of_the_same_name_is_not_ours(shop):
    frames = [("/srv/shop/money.py", "describe"), ("/v/site-packages/yaml/utils.py", "loads")]
    lines = (f'  File "{path}", line 2, in {name}\n    go()\n' for path, name in frames)
    found = names(shop, f"Traceback (most recent call last):\n{''.join(lines)}KeyError: 1")
    assert found[0] == "describe" and "loads" not in found


def test_a_log_line_leads_to_the_code_that_wrote_it(shop):
    line = "2026-03-01 12:00:07,113 WARNING gave up on db-3.internal after waiting too long"
    assert names(shop, line)[0] == "connect"


@pytest.mark.parametrize(
    ("report", "first"),
    [
        ("Wishlist.total() is wrong", "Wishlist.total"),
        ("Cart.total() is wrong", "Cart.total"),
        ("Wrong result\nSee https://example.com/x/blob/main/shop/money.py#L7", "describe"),
        ("Wrong result\nI think that it is `return len(prices)`.", "Wishlist.total"),
    ],
)
def test_names_lines_and_quotations(shop, report, first):
    assert names(shop, report + PADDING)[0] == first


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_any_line_ending_makes_a_short_report(shop, newline):
    report = "Cart.total() crashes" + PADDING
    assert names(shop, report.replace("\n", newline)) == names(shop, report)


def test_a_function_one_call_away_is_found_with_no_word_in_common(shop):
    found = names(shop, "Cart.total() crashes" + PADDING)
    assert found[0] == "Cart.total" and "to_cents" in found
    assert "describe" not in found


def test_notes_are_searched(shop):
    shop.run("shop/money.py")
    assert names(shop, "Icelandic krona") == []
    shop.run("note", "add", "shop/money.py#to_cents", "Breaks on the Icelandic krona")
    assert names(shop, "Icelandic krona") == ["to_cents"]
    assert names(shop, "Icelandic krona is refused" + PADDING)[0] == "to_cents"


@pytest.mark.parametrize("command", ["find", "context"])
def test_the_limit(shop, command):
    longest = ("Cart.total() is wrong\n" + "größe " * 40_000)[:200_000]
    assert "Cart.total" in shop.run(command, "-", stdin=longest).stdout
    refused = shop.run(command, "-", stdin=longest + "x", status=2)
    assert "the limit is 200,000 characters" in refused.stderr
    assert "no words" in shop.run(command, "-", stdin="", status=2).stderr
    assert "as UTF-16 is" in shop.run(command, "-", stdin="c\0a\0r\0t\0", status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "piece", ["a", "a.", "a/", " ", "\n", "at a (", 'File "', "<!--", "a#", "1 "]
)
def test_a_text_of_one_repeated_piece_is_answered(shop, piece):
    text = ("describe cents\n" + piece * 200_000)[:199_999] + "."
    assert itemise.context(text).sections[0].section.name == "describe"


def test_a_function_that_was_called_wrongly_counts_as_a_frame(shop):
    shop.edit("shop/cart.py", "to_cents(price)", "to_cents(price, 2)")
    text = failure(shop, sys.executable, "-c", "from shop.cart import *; Cart().total(['3'])")
    found = shop.json("context", "-", stdin=text)["sections"]
    assert ("to_cents", "in the traceback") in {(each["name"], each["why"]) for each in found}
