"""`find`: which section comes first. In each case a rival stands earlier in the tree."""

import pytest
from project import BANK


def function(name, *lines):
    return f"def {name}(x):\n" + "".join(f"    {line}\n" for line in (*lines, "return x")) + "\n\n"


def names(project, question):
    return [result["name"] for result in project.json("find", question)["results"]]


@pytest.mark.parametrize(
    ("question", "rival", "answer"),
    [
        ("parsing http headers", "parse_body", "parseHTTPHeader"),
        ("copy a file", "copy_row", "copyfile"),
        ("make a temporary directory", "make_row", "make_tmp_dir"),
        ("remove a user", "show_user", "delete_user"),
        ("normalise a colour", "paint", "normalize_color"),
        ("the host name", "name", "hostname"),
        ("where is the code that signs", "code", "sign"),
        ("größe prüfen", "prüfen", "größe_prüfen"),
        ("计算价格", "计算", "计算总价格"),
        ("then call read_all on it", "all_read", "read_all"),
    ],
)
def test_words_reach_a_name_however_it_is_written(project, question, rival, answer):
    project.write("a.py", function(rival) + function(answer))
    assert names(project, question)[0] == answer


def test_a_written_description_counts_for_most(project):
    project.itemise("bank.py", BANK + "\n\n" + function("fraud", '"""Fraud, fraud."""', "fraud(x)"))
    assert names(project, "spot fraud")[0] == "fraud"
    project.run("describe", "bank.py#audit", "Looks for fraud")
    assert names(project, "spot fraud")[0] == "audit"
    project.edit("bank.py", "total <= LIMIT", "total < LIMIT")
    assert "audit(): Looks for fraud (to review)" in project.run("find", "spot fraud").stdout


def test_holding_every_word_beats_repeating_one(project):
    project.write("a.py", function("a", *["invoice(x)"] * 30) + function("b", "invoice(x.overdue)"))
    assert names(project, "overdue invoice") == ["b", "a"]


def test_the_path_and_the_class_tell_namesakes_apart(project):
    method = "    def close(self):\n        self.done = True\n\n\n"
    for path in ("audio/stream.py", "video/stream.py"):
        project.write(path, f"class Reader:\n{method}class Writer:\n{method}")
    first = project.json("find", "close the video writer")["results"][0]
    assert (first["path"], first["name"]) == ("video/stream.py", "Writer.close")


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("load", "load"),
        ("Load", "Load"),
        ("`load()`", "load"),
        ("Load.run", "Load.run"),
        ("Load::run", "Load.run"),
        ("__init__", "Load.__init__"),
        ("to", "to"),
        ("b.load", "load"),
        ("where is tiny defined?", "tiny"),
        ("tiny", "tiny"),
        ("def load(", "load"),
        ("class Load", "Load"),
    ],
)
def test_a_name_puts_its_definition_first(project, question, answer):
    about = '"""Load, run, init: to load the tiny load."""'
    project.write("a.py", function("load_run_init_tiny", about, "load(Load.run(tiny(to(x))))"))
    methods = "    def __init__(self):\n        pass\n\n    def run(self):\n        pass\n\n\n"
    rest = function("load") + function("to") + "def tiny(): pass\n"
    project.write("b.py", f"class Load:\n{methods}{rest}")
    first = project.json("find", question)["results"][0]
    assert first["name"] == answer
    assert project.json("show", first["address"])["sections"][0]["start"] == first["start"]


def test_a_constant_leads_to_where_it_is_set(project):
    project.write("a.py", function("max_retries", "x = MAX_RETRIES - x"))
    project.write("b.py", "import os\n\nMAX_RETRIES = 3\n")
    assert project.json("find", "MAX_RETRIES")["results"][0]["path"] == "b.py"


def test_a_function_has_its_steps_words_and_they_do_not_repeat_it(project):
    def step(word):
        return [f"if x.{word}:", *(f"    x.parcel = weigh(x, {n})" for n in range(20))]

    project.itemise("a.py", function("ship", *step("fragile"), *step("urgent"), *step("abroad")))
    steps = [section for section in project.sections("a.py") if section["kind"] == "step"]
    assert len(steps) == 3
    assert names(project, "weigh a fragile, urgent parcel") == ["ship"]
    project.run("describe", f"a.py#{steps[2]['number']}", "Fills in the customs form")
    assert project.json("find", "customs")["results"][0]["number"] == steps[2]["number"]


def test_a_method_comes_before_its_class(project):
    project.write("bank.py", BANK)
    assert names(project, "account balance overdraft")[0] == "Account.withdraw"


def test_tests_come_after_the_code(project):
    project.write("tests/a.py", function("refund", "x.card = 0"))
    project.write("web/a.py", function("refund", "x.card = 1"))
    for question in ("refund a card", "refund"):
        paths = [result["path"] for result in project.json("find", question)["results"]]
        assert paths == ["web/a.py", "tests/a.py"]


def test_copies_make_room_for_something_else(project):
    for path in ("a.py", "b.py", "c.py"):
        project.write(path, function("refund_card"))
    project.write("d.py", function("refund_card_fee"))
    assert names(project, "refund a card")[:2] == ["refund_card", "refund_card_fee"]


def test_markers_are_not_searched(project):
    project.itemise("bank.py")
    assert names(project, "section") == []


@pytest.mark.parametrize(
    ("path", "text", "question", "answer"),
    [
        ("a.css", "a {\n  top: 0;\n}\n.nav-bar {\n  z-index: 2;\n}\n", ".nav-bar", ".nav-bar"),
        ("a.go", "package a\n\nfunc SendMail() {\n\tdial()\n}\n", "send an email", "SendMail"),
        ("a.ts", "const toUpper = (s: string) => {\n  return s;\n};\n", "upper case", "toUpper"),
    ],
)
def test_other_languages(project, path, text, question, answer):
    project.write(path, text)
    assert names(project, question)[0] == answer
