"""A byte that is not in a file's encoding is kept, named once, and changes nothing round it."""

import json
import shutil

import pytest
from project import BANK, GOLDEN

from itemise.core.text import decode

NOTICE = "the byte 0xE9 is not valid UTF-8"
SOURCES = {
    "a.py": '"""Ren@."""\n\n\ndef größe():\n    """Größe, @."""\n    return "@"  # @\n',
    "a.js": '// Ren@\n\n/** Größe, @. */\nfunction größe() {\n  return "@"; // @\n}\n',
    "a.c": '/* Ren@ */\n\n/** Größe, @. */\nchar *size(void) {\n  return "@"; /* @ */\n}\n',
    "a.sh": '# Ren@\n\n# Größe, @.\nsize() {\n  echo "@" # @\n}\n',
    "a.yaml": "# Ren@\n\n# Größe, @.\nsize:\n  a: @\n  b: 2\n  c: 3\n",
    "a.toml": '# Ren@\n\n# Größe, @.\n[size]\na = "@"\nb = 2\n',
    "a.sql": "-- Ren@\n\n-- Größe, @.\nCREATE VIEW size AS\n  SELECT '@';\n",
}
RELEASED = [
    f"{folder}/{encoding}_{name}"
    for folder in ("marked", "bare")
    for encoding in ("latin1", "stray")
    for name in ("parcels.js", "prices.py")
]


def with_stray_bytes(text):
    return text.encode().replace(b"@", b"\xe9")


def first_stray_line(data):
    return data.partition(b"\xe9")[0].count(b"\n") + 1


@pytest.mark.parametrize("name", SOURCES)
def test_stray_bytes_change_nothing_round_them(project, name):
    saved = with_stray_bytes(SOURCES[name])
    said = project.itemise(name, saved).stderr
    assert said.count("not valid") == 1
    assert f"{name}:{first_stray_line(project.bytes(name))}: {NOTICE}" in said
    assert "Größe" in project.read(f"{name}.index.md")
    project.itemise(f"clean/{name}", SOURCES[name].replace("@", "é"))
    assert project.rows(name) == project.rows(f"clean/{name}")
    assert project.findings("--strict", "--parse", status=0) == []
    assert "not valid" not in project.run(name).stderr
    project.run("strip", name)
    assert project.bytes(name) == saved


def test_a_stray_byte_makes_only_its_own_section_stale(project):
    project.itemise("bank.py", BANK.replace("money", "Größe"))
    project.write("bank.py", project.bytes("bank.py").replace(b"<= LIMIT", b"<= LIMIT  # \xe9"))
    assert project.findings(status=1) == [("stale", "3.2")]
    said = project.run("bank.py").stderr
    line = first_stray_line(project.bytes("bank.py"))
    assert f"bank.py:{line}: {NOTICE}" in said
    project.write("bank.py", project.bytes("bank.py").replace(b"\xe9", b"\xe8"))
    assert project.findings(status=1) == [("stale", "3.2")]


def test_what_is_printed_is_valid_and_says_where_it_may_be_wrong(project):
    padding = "# Größe\n" * 1000  # so that `show` caches it
    project.write("a.py", with_stray_bytes(f'{padding}\n\ndef size():\n    return "Größe @"\n'))
    for _ in range(2):
        shown = project.run("show", "a.py#size", "a.py#size")
        assert 'return "Größe é"' in shown.stdout
        assert shown.stderr.count(f"a.py:1004: {NOTICE}") == 1
    assert '"Größe é"' in project.json("show", "a.py#size")["sections"][0]["text"]
    assert project.run("list", "a.py").stderr.count(f"a.py:1004: {NOTICE}") == 1
    assert '"Größe é"' in project.run("--dry-run", "a.py").stdout


def test_a_label_has_the_bytes_of_its_name(project):
    project.itemise("a.js", "function größe() {\n  return 1;\n}\n".encode("latin-1"))
    assert "// 1.1 größe()\n".encode("latin-1") in project.bytes("a.js")


def test_stray_bytes_in_a_new_line_never_join_into_another_character():
    text = decode(b"\xc3 \xb6\n").appended(["Ã¶"])
    assert decode(text.encode()).lines == ["Ã ¶", "Ã¶"]


def test_a_file_that_breaks_its_own_declaration_is_refused(project):
    project.write("a.py", b"# coding: cp1252\nNAME = '\x81'\n")
    assert "in line 2 the byte 0x81 is not valid CP1252" in project.run("a.py", status=1).stderr


def test_a_byte_order_mark_does_not_make_a_stray_byte_fatal(project):
    saved = b"\xef\xbb\xbf" + with_stray_bytes(SOURCES["a.js"])
    assert NOTICE in project.itemise("a.js", saved).stderr
    project.run("strip", "a.js")
    assert project.bytes("a.js") == saved


def test_a_stray_byte_in_a_sidecar_or_a_batch_spoils_no_other_word(project):
    project.itemise("bank.py")
    project.write("batch.tsv", with_stray_bytes("bank.py#2.1\tGröße\nbank.py#2.2\tCaf@\n"))
    assert f"batch.tsv:2: {NOTICE}" in project.run("describe", "--from", "batch.tsv").stderr
    sidecar = project.bytes("bank.py.index.md").replace("Café".encode(), b"Th\xe9")
    project.write("bank.py.index.md", sidecar)
    assert f"of its sidecar {NOTICE}" in project.run("bank.py").stderr
    rows = project.rows("bank.py")
    assert (rows["2.1"].description, rows["2.2"].description) == ("Größe", "Thé")


@pytest.fixture
def released(project):
    shutil.copytree(GOLDEN / "released/encodings", project.folder, dirs_exist_ok=True)
    return project


def test_files_from_the_first_release_pass_and_keep_their_words(released):
    assert released.findings("--strict", status=0) == []
    assert released.findings("--strict", "--parse", status=0) == []
    before, rows = released.files(), {name: released.rows(name) for name in RELEASED}
    released.run(".", days_later=5)
    for name in RELEASED:
        after, sidecar = released.rows(name), released.read(f"{name}.index.md")
        assert {n: r.date for n, r in after.items()} == {n: r.date for n, r in rows[name].items()}
        assert after["1.1"].description == "Mißt das Paket"
        # Both encodings hold the same text, so they now have the same rows, sums and all.
        assert after == released.rows(name.replace("stray", "latin1"))
        assert "Nur über Land" in sidecar
        assert "Ã" not in sidecar
        if "latin1" in name:
            group = ("Functions from größe() on", "Functions (größe, prüfe)")
            old, new = (label.encode("latin-1") for label in group)
            assert released.bytes(name) == before[name].replace(old, new)
    assert "// 1.1 größe()\n".encode() in released.bytes("marked/stray_parcels.js")
    assert "SECTION: Größen und Maße\n".encode() in released.bytes("marked/stray_prices.py")
    notes = json.dumps(released.json("note", "list"))
    assert notes.count('"number": "2.1"') == len(RELEASED)
    assert released.findings("--strict", "--parse", status=0) == []


@pytest.mark.parametrize("name", ["marked/stray_parcels.js", "bare/stray_parcels.js"])
def test_an_edit_since_the_first_release_is_told_from_the_new_reading(released, name):
    released.write(name, released.bytes(name).replace(b" * paket", b" + paket"))
    assert released.findings(name, status=1) == [("stale", "1.1")]
    released.run(name)
    assert released.numbers(name)["größe"] == "1.1"
    states = {section["number"]: section["state"] for section in released.sections(name)}
    assert {n: state for n, state in states.items() if state != "generated"} == {"1.1": "review"}


def test_a_border_that_the_new_reading_moves_is_no_edit(released):
    """Read as Latin-1, its comment was too long to be a heading."""
    assert released.findings("--strict", "--parse", "shifted", status=0) == []
    released.run("shifted", days_later=5)
    first = released.sections("shifted/limits.py")[0]
    assert (first["number"], first["start"], first["state"]) == ("1", 3, "written")
    assert (first["description"], first["last_edit"]) == ("Die Grenzen", "2026-09-21")


def test_files_from_the_first_release_are_stripped_to_their_bytes(released):
    released.run("strip", "marked")
    for name in RELEASED[:4]:
        assert released.bytes(name) == released.bytes(name.replace("marked", "bare"))
    released.run("marked")
    for name in RELEASED[:4]:
        assert released.rows(name)["1.1"].description == "Mißt das Paket"
    assert released.findings("--strict", status=0) == []
