"""`find`: what it prints, and what it takes as a question."""

from project import BANK


def test_prints_address_lines_and_description(project):
    project.write("bank.py", BANK)
    first = project.run("find", "refuse overdrafts").stdout.splitlines()[0]
    assert first == "bank.py#2.1 11-14 Account.withdraw(): Take money out, refusing an overdraft"
