"""A question with no options goes round click, and must be answered as it is with click."""

import subprocess
import sys

import pytest
from project import BANK

# Each is a command line, and the status that it ends with.
LINES = [
    (["find", "move money"], 0),
    (["find", "move money", "sub", "bank.py"], 0),
    (["find", "porcupine"], 0),
    (["find", "-"], 0),
    (["find", ""], 2),
    (["find", "move", "money"], 2),
    (["find", "money", "no/such.py"], 2),
    (["find", "money", "binary.py"], 1),
    (["find"], 2),
    (["context", "refuse an overdraft"], 0),
    (["context", "-", "sub"], 0),
    (["context", "bank.py"], 2),
    (["context", "bank.py#9"], 1),
    (["refs", "Account.require"], 0),
    (["refs", "bank.py", "2.1", "transfer"], 0),
    (["refs", "porcupine"], 1),
    (["refs", ""], 1),
    (["map"], 0),
    (["map", "sub", "bank.py"], 0),
    (["map", "no/such"], 2),
    (["map", ""], 2),
    (["show", "bank.py#2.1"], 0),
    (["show", "bank.py", "2.1", "audit"], 0),
    (["show", "bank.py#2.1", "bank.py#9"], 1),
    (["show", "no/such.py#1"], 1),
    (["show"], 2),
]


@pytest.fixture
def bank(project):
    project.write("bank.py", BANK)
    project.write("sub/pay.py", "from bank import transfer\n\n\ndef move(x):\n    transfer(x)\n")
    project.write("binary.py", b"\0\1")
    return project


@pytest.mark.parametrize(("line", "status"), LINES, ids=[" ".join(line) for line, _ in LINES])
def test_a_neutral_option_changes_nothing(bank, line, status):
    neutral = ["--context", "0"] if line[0] == "show" else ["-j", "1"]
    plain, parsed = (
        bank.run(*line, *options, stdin="move money", status=status) for options in ([], neutral)
    )
    assert (plain.stdout, plain.stderr) == (parsed.stdout, parsed.stderr)


def test_only_an_option_brings_in_click(bank):
    def imports_click(*options):
        command = [sys.executable, "-X", "importtime", "-m", "itemise", "find", "money", *options]
        return " click\n" in subprocess.run(command, capture_output=True, text=True).stderr

    assert [imports_click(), imports_click("-j", "1")] == [False, True]
