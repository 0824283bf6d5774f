"""Random edits, marker damage, branches and merges, with three things that must always hold:
a surviving definition keeps its number, no text or note is lost, and the code is not altered.

`ITEMISE_SEEDS=2000 pytest -m slow` runs more of them.
"""

import os
import re
import subprocess
from collections import defaultdict
from copy import copy
from random import Random

import pytest
from editing import MARKER, UID, Author, JavaScript, Python, code_of, definitions, with_markers
from sizes import slow_after

import itemise
from itemise.memory.notes import write as write_notes
from itemise.memory.notes.read import notes_under

SEEDS = range(int(os.environ.get("ITEMISE_SEEDS", "30")))
QUICK_SEEDS = 3  # both languages, and one without markers
ROUNDS = 10


class Branch:
    """One working copy, and what the test knows of it."""

    def __init__(self, folder, author, markers):
        self.author, self.random, self.language = author, author.random, author.language
        self.markers = markers
        self.path = folder / f"orders{self.language.suffix}"
        self.sidecar = folder / f"{self.path.name}.index.md"
        self.lines = author.file()
        self.numbers = {}  # uid -> number, for those that must keep it
        self.owners = {}  # number -> the uid that it was given to
        self.texts = {}  # uid -> written description
        self.notes = {}  # the text of a note -> the uid that it is on
        self.kept = set()  # all the text that must be somewhere in the sidecar
        self.touched = defaultdict(set)  # uid -> what was done to it since the last run
        self.typed = None  # its cell was edited since the last run, so it counts as rewritten
        self.log = []

    def fork(self, folder):
        other = copy(self)
        folder.mkdir(exist_ok=True)
        other.path, other.sidecar = folder / self.path.name, folder / self.sidecar.name
        for name in ("lines", "numbers", "owners", "texts", "notes", "kept"):
            setattr(other, name, copy(getattr(self, name)))
        other.touched = defaultdict(set)
        other.sidecar.write_bytes(self.sidecar.read_bytes())
        other.path.write_bytes(self.path.read_bytes())
        return other

    def definitions(self):
        return definitions(self.lines, self.language)

    def pick(self, test=lambda d: not d.is_class):
        """A definition whose fate stays decidable: it has been touched once at most."""
        free = [d for d in self.definitions() if test(d) and not self.touched[d.uid]]
        return self.random.choice(free) if free else None

    def rows_of(self, definition):
        if self.random.random() < 0.5:
            return definition.first, definition.last
        return with_markers(self.lines, definition)

    def insert_beside(self, neighbour, lines):
        first, last = self.rows_of(neighbour)
        row = self.random.choice((first, last + 1))
        self.lines[row:row] = ["", *lines, ""]

    def take(self, definition):
        first, last = self.rows_of(definition)
        taken = self.lines[first : last + 1]
        del self.lines[first : last + 1]
        return taken

    def edit(self):
        if target := self.pick():
            row = next(r for r in range(target.header, target.last) if UID.search(self.lines[r]))
            margin = re.match(" *", self.lines[row])[0]
            self.lines.insert(row + 1, margin + self.author.statement())
            self.touched[target.uid].add("edit")

    def rename(self):
        if target := self.pick(lambda d: True):
            new = self.author.name().title() if target.is_class else self.author.name()
            everywhere = self.random.random() < 0.5
            for row in range(len(self.lines)) if everywhere else [target.header]:
                self.lines[row] = re.sub(rf"\b{target.name}\b", new, self.lines[row])
            self.touched[target.uid].add("rename")

    def add(self):
        if neighbour := self.pick():
            lines = self.author.function(is_method=bool(neighbour.parent))
            self.insert_beside(neighbour, [" " * 4 * bool(neighbour.parent) + x for x in lines])

    def add_class(self):
        self.lines += ["", "", *self.author.class_()]

    def delete(self):
        if target := self.pick():
            self.take(target)

    def duplicate(self):
        if target := self.pick():
            first, last = with_markers(self.lines, target)
            name, uid = self.author.name(), f"uid = {self.author.next()}"
            lines = [UID.sub(uid, line) for line in self.lines[first : last + 1]]
            row = target.header - first
            lines[row] = lines[row].replace(target.name, name)
            self.insert_beside(target, lines)
            self.touched[target.uid].add("copy")

    def reorder(self):
        def family(definition):
            return definition.parent or self.numbers.get(definition.uid, "").rpartition(".")[0]

        if (target := self.pick()) and family(target):
            self.move(target, lambda d: family(d) == family(target))

    def move_to_another_class(self):
        target = self.pick(lambda d: d.parent)
        if target and self.move(target, lambda d: d.parent not in (None, target.parent)):
            self.numbers.pop(target.uid, None)

    def move(self, target, test):
        neighbour = self.pick(lambda d: not d.is_class and d != target and test(d))
        if neighbour:
            lines = self.take(target)
            self.insert_beside(next(d for d in self.definitions() if d.uid == neighbour.uid), lines)
            self.touched[target.uid].add("move")
            self.touched[neighbour.uid].add("neighbour")
        return neighbour

    def damage_markers(self):
        share = self.random.choice((0.1, 0.5, 1))
        hit = [MARKER.match(line) and self.random.random() < share for line in self.lines]
        self.lines = [line for line, gone in zip(self.lines, hit, strict=True) if not gone]

    def reformat(self):
        old, new = self.random.choice((('"', "'"), ("'", '"')))
        self.lines = [line.replace(old, new) if "item." in line else line for line in self.lines]

    def work(self):
        actions = [self.edit, self.rename, self.add, self.add_class, self.delete, self.duplicate]
        actions += [self.reorder, self.move_to_another_class, self.damage_markers, self.reformat]
        for action in self.random.choices(actions, k=self.random.randint(1, 3)):
            self.log.append(action.__name__)
            action()
        self.update()
        self.add_note()
        self.describe()

    def add_note(self):
        if target := self.pick(lambda d: True):
            text = f"Pinned note {self.author.next()}."
            write_notes.add(
                f"{self.path}#{self.numbers[target.uid]}", write_notes.draft("decision", text, "")
            )
            self.notes[text] = target.uid
            self.kept.add(text)

    def describe(self):
        if target := self.pick(lambda d: d.uid not in self.texts):
            number, text = self.numbers[target.uid], f"Written note {self.author.next()}."
            if self.random.random() < 0.5:
                itemise.describe(f"{self.path}#{number}", text)
            else:
                row = rf"(?m)^(\| {re.escape(number)} \|)[^|]*"
                self.sidecar.write_text(re.sub(row, rf"\1 {text} ", self.sidecar.read_text()))
                self.typed = target.uid
            self.texts[target.uid] = text
            self.kept.add(text)

    def cut_save_and_paste(self):
        if target := self.pick(lambda d: d.uid in self.texts and not d.is_class):
            self.log.append("cut_save_and_paste")
            first, last = self.rows_of(target)
            lines, text = self.lines[first : last + 1], self.texts[target.uid]
            self.lines[first : last + 1] = [f"{self.language.comment} paste here"]
            self.update()
            row = self.lines.index(f"{self.language.comment} paste here")
            self.lines[row : row + 1] = lines
            self.texts[target.uid] = text
            self.owners = {n: uid for n, uid in self.owners.items() if uid != target.uid}
            self.update()

    def merge(self):
        base = self.fork(self.path.parent / "base")
        theirs = self.fork(self.path.parent / "theirs")
        for side in (self, theirs):
            self.log.append("branch")
            for action in self.random.choices((side.add, side.add_class, side.edit), k=2):
                action()
            side.update()
            side.add_note()
            side.describe()

        def merged(name, *options):
            files = [getattr(side, name) for side in (self, base, theirs)]
            command = ["git", "merge-file", "-p", *options, *files]
            return subprocess.run(command, capture_output=True, text=True, check=False).stdout

        lines = merged("path", "--union").splitlines()
        if not self.is_sound_merge(lines, theirs):
            return
        style = self.random.choice(("--union", "--diff3", "--no-diff3"))
        self.log.append(f"merge {style}")
        self.sidecar.write_text(merged("sidecar", style))
        self.lines = lines
        # Where both sides took one number, neither keeps it.
        taken = {
            n for n in theirs.owners if self.owners.get(n, theirs.owners[n]) != theirs.owners[n]
        }
        self.numbers = {
            uid: number
            for uid, number in (theirs.numbers | self.numbers).items()
            if uid in base.numbers or not taken
        }
        self.owners = base.owners | dict.fromkeys(taken)
        both = {uid for uid in theirs.texts if self.texts.get(uid) not in (None, theirs.texts[uid])}
        self.texts = {u: t for u, t in (theirs.texts | self.texts).items() if u not in both}
        self.kept |= theirs.kept
        self.notes |= theirs.notes
        self.update()
        self.texts |= dict.fromkeys(both)

    def is_sound_merge(self, lines, theirs):
        """Whether joining both sides' lines gave what a person would have made of them."""
        sides = [*self.definitions(), *theirs.definitions()]
        found = definitions(lines, self.language)
        text = "\n".join(lines)
        return (
            len(found) == len({d.uid for d in sides}) == len(UID.findall(text))
            and {(d.uid, d.name, d.parent) for d in found}
            == {(d.uid, d.name, d.parent) for d in sides}
            and text.count("{") == text.count("}")
        )

    def update(self):
        self.path.write_text("".join(f"{line}\n" for line in self.lines))
        before, old_sidecar = self.lines, self.sidecar.exists() and self.sidecar.read_text()
        try:
            self.run_and_verify()
        except AssertionError as error:
            # What it takes to replay the failing run by hand.
            self.path.with_stem("before").write_text("".join(f"{line}\n" for line in before))
            self.path.with_name(f"before{self.path.suffix}.index.md").write_text(old_sidecar or "")
            error.add_note(f"after {self.log[-8:]} in {self.path.parent}")
            raise
        self.log.append("|")

    def run_and_verify(self):
        report = itemise.update(self.path, markers=self.markers)
        assert report.ok, report.files[0].messages
        before, self.lines = self.lines, self.path.read_text().splitlines()
        assert code_of(self.lines) == code_of(before)
        assert self.markers or self.lines == before

        sidecar = self.sidecar.read_text()
        assert not [text for text in self.kept if text not in sidecar]
        sections = {
            section.name.rpartition(".")[2]: section
            for section in itemise.list_sections(self.path).files[0].sections
        }
        numbers = {}
        for definition in self.definitions():
            uid, section = definition.uid, sections[definition.name]
            numbers[uid] = section.number
            assert section.number == self.numbers.get(uid, section.number), definition
            assert self.owners.setdefault(section.number, uid) == uid, definition
            if self.texts.get(uid):
                assert section.description == self.texts[uid], definition
                if "edit" in self.touched[uid] and uid != self.typed:
                    assert section.state == "review", definition
        pinned = {p.note.text: p.note.number for p in notes_under(self.path, []) if not p.orphan}
        assert pinned == {text: numbers[uid] for text, uid in self.notes.items() if uid in numbers}
        self.numbers = numbers
        self.texts = {uid: text for uid, text in self.texts.items() if uid in numbers}
        self.touched, self.typed = defaultdict(set), None
        assert [f for f in itemise.check(self.path).findings if f.severity == "error"] == []
        assert itemise.update(self.path, markers=self.markers).files[0].status == "unchanged"


@pytest.mark.parametrize("settings", ["", "min-section-lines = 6\ncalls = false"])
@pytest.mark.parametrize("seed", slow_after(QUICK_SEEDS, SEEDS))
def test_numbers_text_and_code_survive(project, seed, settings):
    project.write("itemise.toml", settings)
    language = (Python, JavaScript)[seed % 2]()
    branch = Branch(project.folder, Author(language, Random(seed)), markers=seed % 3 != 2)
    branch.update()
    for _ in range(ROUNDS):
        actions = (branch.work, branch.merge, branch.cut_save_and_paste)
        branch.random.choices(actions, weights=(7, 2, 1))[0]()
