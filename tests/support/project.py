"""A scratch project that tests drive through the real command."""

import json
import os
import re
import subprocess
from textwrap import dedent
from typing import NamedTuple

from launcher import COMMAND as COMMAND
from launcher import GOLDEN as GOLDEN
from launcher import launch

CHRISTMAS = 1798200000  # 25/12/26
DAY = 86400

BANK = '''\
"""A small bank."""

import decimal

LIMIT = 100


class Account:
    """Holds one customer's balance."""

    def withdraw(self, amount):
        """Take money out, refusing an overdraft."""
        self.require(amount)
        self.balance -= amount

    def require(self, amount):
        if amount > self.balance:
            raise ValueError(amount)

    def deposit(self, amount):
        self.balance += decimal.Decimal(amount)
        return self.balance


def transfer(source, target, amount):
    """Move money between accounts."""
    source.withdraw(amount)
    target.deposit(amount)


def audit(accounts):
    total = sum(account.balance for account in accounts)
    return total <= LIMIT
'''
BANK_NUMBERS = {
    "Account": "2",
    "Account.withdraw": "2.1",
    "Account.require": "2.2",
    "Account.deposit": "2.3",
    "transfer": "3.1",
    "audit": "3.2",
}


class Row(NamedTuple):
    description: str
    date: str
    sum: str


class Project:
    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(dedent(content).encode() if isinstance(content, str) else content)
        return path

    def bytes(self, name):
        return (self.folder / name).read_bytes()

    def read(self, name):
        return self.bytes(name).decode()

    def exists(self, name):
        return (self.folder / name).exists()

    def edit(self, name, old, new):
        text = self.read(name)
        assert old in text
        self.write(name, text.replace(old, new).encode())

    def append(self, name, text):
        self.write(name, self.bytes(name) + dedent(text).encode())

    def cut(self, name, number):
        """Remove a section with its markers, and return the text."""
        number = re.escape(number)
        found = re.search(rf"(?ms)^ *# {number}\.? .*?# end of {number}\n", self.read(name))
        self.edit(name, found[0], "")
        return found[0]

    def files(self):
        paths = (p for p in self.folder.rglob("*") if p.is_file() and ".git" not in p.parts)
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}

    def run(self, *arguments, status=0, days_later=0, stdin=None, **options):
        done = launch(
            list(map(str, arguments)),
            cwd=options.pop("cwd", self.folder),
            env=os.environ | {"SOURCE_DATE_EPOCH": str(CHRISTMAS + days_later * DAY)},
            stdin=stdin,
            **options,
        )
        assert "Traceback" not in done.stderr
        assert "a fault in itemise" not in done.stderr
        assert status in (None, done.returncode), done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def itemise(self, name, content=BANK):
        self.write(name, content)
        return self.run(name)

    def sections(self, name):
        return self.json("list", name)["files"][0]["sections"]

    def numbers(self, name):
        """The number of each named section."""
        named = (s for s in self.sections(name) if s["kind"] not in ("group", "step"))
        return {section["name"]: section["number"] for section in named}

    def rows(self, name):
        lines = self.read(f"{name}.index.md").splitlines()
        table = (re.split(r"(?<!\\)\|", line)[1:] for line in lines if re.match(r"\| *\d", line))
        return {cells[0].strip(): Row(*map(str.strip, cells[1:4])) for cells in table}

    def findings(self, *paths, status):
        found = self.json("check", *paths, status=status)["findings"]
        return [(finding["code"], finding["number"]) for finding in found]

    def git(self, *arguments, check=True):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        command = ["git", *identity, "-c", "init.defaultBranch=main", *arguments]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=check)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-m", "Work")
