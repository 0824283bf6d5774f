"""A file gives the same sections however it was saved, and strips back to the same bytes."""

import codecs

import pytest
from project import BANK

SCRIPT = """\
import { price } from "./price.js";

/** Add up the café's orders. */
export function total(orders) {
  return orders.map(price);
}

export class Till {
  open() {
    return total([]);
  }
}
"""
SOURCES = {"bank.py": BANK.replace("Take money", "Take café money"), "till.js": SCRIPT}


def mixed_endings(text):
    lines = text.splitlines()
    return "".join(line + ("\r\n", "\n")[row % 3 == 1] for row, line in enumerate(lines)).encode()


FORMS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed endings": mixed_endings,
    "no final newline": lambda text: text.rstrip().encode(),
    "crlf and no final newline": lambda text: text.rstrip().replace("\n", "\r\n").encode(),
    "blank lines at the end": lambda text: f"{text}\n \n\n".encode(),
    "trailing space": lambda text: text.replace("\n", " \t\n").encode(),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "form feeds": lambda text: text.replace("\n\nclass", "\n\f\nclass").encode(),
    "latin-1": lambda text: text.encode("latin-1"),
    "utf-16-le": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
}


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize("form", FORMS)
def test_same_sections_and_exact_strip(project, name, form):
    saved = FORMS[form](SOURCES[name])
    project.write(f"clean/{name}", SOURCES[name])
    project.write(name, saved)
    project.run(name, f"clean/{name}")
    assert project.bytes(name) != saved
    clean, other = (f["sections"] for f in project.json("list", f"clean/{name}", name)["files"])
    assert other == clean
    assert project.findings(status=0) == []
    project.run("strip", name)
    assert project.bytes(name) == saved


def test_markers_take_the_files_line_endings(project):
    project.itemise("bank.py", FORMS["crlf"](BANK))
    assert b"\n" not in project.bytes("bank.py").replace(b"\r\n", b"")


@pytest.mark.parametrize("name", ["my bank.py", "BANK.PY", "bänk 銀行.py", "a#b.py", "-x.py"])
def test_file_names(project, name):
    path = f"./a folder/{name}"
    project.itemise(path)
    assert "def withdraw" in project.run("show", f"{path}#2.1").stdout
    assert project.findings(status=0) == []


def test_names_beyond_ascii(project):
    project.itemise(
        "maths.py", "def größe(λ):\n    return λ\n\ndef 面积(x):\n    return größe(x)\n"
    )
    assert "# 1.2 面积() [calls: 1.1]" in project.read("maths.py")


def test_a_declared_encoding_is_read_and_written(project):
    text = '# coding: shift_jis\ndef 挨拶():\n    """こんにちは."""\n    return "表"\n'
    project.itemise("greet.py", text.encode("shift_jis"))
    assert "# 1.1 挨拶()" in project.bytes("greet.py").decode("shift_jis")
    assert project.rows("greet.py")["1.1"].description == "挨拶(): こんにちは"


def test_changing_line_endings_or_blank_lines_is_no_edit(project):
    project.itemise("bank.py")
    project.edit("bank.py", "        self.require(amount)\n", "\n        self.require(amount)  \n")
    project.edit("bank.py", "\n", "\r\n")
    assert project.findings(status=0) == []
    assert "1 unchanged" in project.run("bank.py", days_later=1).stderr


def test_a_blank_line_between_the_last_markers_of_a_file_with_no_final_newline(project):
    project.itemise("one.ts", "function one() {\n  return 1;\n}")
    project.edit("one.ts", "// end of 1.1\n", "// end of 1.1\n\n")
    project.run("one.ts")
    assert project.findings(status=0) == []
    project.run("strip", "one.ts")
    assert project.read("one.ts") == "function one() {\n  return 1;\n}\n"
