"""What the graph answers about a definition's uses, tried on small Python projects."""

import codecs
import subprocess
import sys

import pytest
from graphs import files_in, graph_of, symbol, uses_of
from project import BANK

from itemise.operations.project_graph import ProjectGraph

JOBS = """
    --- jobs.py
    class Base:
        def start(self): ...
    class Job(Base):
        def start(self): ...
    class Nightly(Job):
        def start(self): ...
    class Plain(Job): ...
    class Engine:
        def start(self): ...
    --- use.py
    import threading
    from jobs import *
    Plain().start()
    Nightly().start()
    Engine().start()
    threading.Thread().start()
    def run(base: Base, thing, start):
        base.start(start)
        thing.start()
        getattr(thing, "start")  # restart, or start
    --- broken.py
    def (:
        start
    --- jobs.yaml
    call: start
"""


def test_a_rename_is_told_of_all_that_cannot_be_ruled_out():
    graph = graph_of(JOBS)
    assert uses_of(graph, "jobs.py:Job.start") == [
        *("broken.py:2 mention?", "jobs.py:2 override?", "jobs.py:4 definition"),
        *("jobs.py:6 override", "jobs.yaml:1 mention?", "use.py:3 call", "use.py:4 call"),
        "use.py:6 call?",  # code that we cannot see may give back anything
        *("use.py:8 call?", "use.py:9 call?", "use.py:10 mention?", "use.py:10 mention?"),
    ]
    assert [str(message) for message in graph.unparsed()] == [
        "broken.py:1: our grammar cannot read line 1"
    ]


def test_overrides_and_inherited_members():
    graph = graph_of(JOBS)
    job = symbol(graph, "jobs.py:Job.start")
    assert [found.name for found in graph.overrides(job)] == ["Nightly.start"]
    assert [found.name for found in graph.overridden(job)] == ["Base.start"]
    assert graph.member(symbol(graph, "jobs.py:Plain"), "start") == job
    assert graph.member(symbol(graph, "jobs.py:Plain"), "stop") is None


def test_what_a_rename_leaves_behind():
    before = graph_of("""
        --- a.py
        def fetch(): ...
        def own():
            return fetch()
        --- b.py
        from a import fetch
        import a, requests
        a.fetch()
        requests.fetch()
        def run(thing):
            thing.fetch()
    """)
    now = before.with_files({"a.py": b"def get(): ...\n\ndef own():\n    return fetch() + 1\n"})
    left = now.left_behind(symbol(before, "a.py:fetch"), before)
    assert [(use.path, use.line, use.sure) for use in left] == [
        *(("a.py", 4, True), ("b.py", 1, True), ("b.py", 3, True), ("b.py", 6, False))
    ]
    assert [use.line for use in before.unresolved("fetch")] == [6]


def test_a_syntax_error_costs_only_its_own_edges():
    graph = graph_of("""
        --- a.py
        def good(): ...
        def bad(): return 1 ? 2
        good()
        --- b.py
        from a import good
        good()
    """)
    calls = [e[:2] for e in graph.edges_to(symbol(graph, "a.py:good")) if e.kind == "call"]
    assert calls == [("a.py", 3), ("b.py", 2)]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: codecs.BOM_UTF8 + text.rstrip().encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("latin-1"),
    ],
)
def test_a_file_as_it_is_really_saved(save):
    text = "from a import café\nprint('é', café())\n"
    graph = graph_of("--- a.py\ndef café(): ...\n").with_files({"b.py": save(text)})
    found = graph.uses(symbol(graph, "a.py:café"))
    assert [(*use[:3], use.sure) for use in found[1:]] == [
        ("b.py", 1, 14, True),
        ("b.py", 2, 11, True),
    ]


def test_a_marked_file_has_the_names_of_its_sections_and_no_uses_in_markers(project):
    project.write("bank.py", BANK)
    project.run("bank.py")
    sections = project.json("list", "bank.py")["files"][0]["sections"]
    with ProjectGraph() as whole:
        graph = whole.graph
        names = {found.name for found in graph.definitions("bank.py")}
        found = graph.uses(symbol(graph, "bank.py:Account.require"))
    assert {s["name"] for s in sections if s["kind"] in ("class", "method", "function")} < names
    assert [use.text.strip() for use in found] == [
        "self.require(amount)",
        "def require(self, amount):",
    ]


ASK = """
import sys
from itemise.operations.project_graph import ProjectGraph

with ProjectGraph() as project:
    graph = project.graph
    lines = [edge.line for edge in graph.edges_to(graph.definitions("a.py")[0])]
    print(lines, [message.path for message in graph.unparsed()], "tree_sitter" in sys.modules)
"""


def test_a_question_parses_only_what_it_needs_and_only_once(project):
    files = "--- a.py\ndef fetch(): ...\n--- b.py\nimport a\na.fetch()\n--- broken.py\ndef (:\n"
    for path, text in files_in(files).items():
        project.write(path, text)

    def ask():
        return subprocess.check_output([sys.executable, "-c", ASK], text=True).strip()

    assert ask() == "[2] [] True"
    assert ask() == "[2] [] False"
    project.write("b.py", "import a\n\na.fetch()\n")
    assert ask() == "[3] [] True"


def test_a_rename_is_told_of_a_mixin_that_stands_in_for_the_method():
    graph = graph_of("""
        --- a.py
        class View:
            def render(self): ...
        class Page(View): ...
        --- b.py
        class Cached:
            def render(self): ...
        class Apart:
            def render(self): ...
        --- c.py
        from a import Page
        from b import Cached
        class Home(Cached, Page): ...
        Home().render()
    """)
    assert uses_of(graph, "a.py:View.render") == [
        "a.py:2 definition",
        "b.py:2 override?",
        "c.py:4 call?",
    ]


def test_code_too_tangled_to_follow_is_unsure_and_never_ruled_out():
    graph = graph_of(
        "--- a.py\nclass A:\n    def step(self): return self\nclass B:\n    def step(self): ...\n"
        "def run(flag):\n    x = A()\n    while flag:\n" + "        if flag: x = x.step()\n" * 60
    )
    assert len(uses_of(graph, "a.py:A.step")) == 61
    assert all(use.endswith("?") for use in uses_of(graph, "a.py:B.step")[1:])


def test_a_receiver_that_other_code_may_replace_is_not_ruled_out():
    graph = graph_of("""
        --- a.py
        import json, pickle
        class Disk(json.JSONEncoder):
            def save(self): ...
        class Memory:
            def save(self): ...
        current = Memory()
        class App:
            backend = Memory()
            def __init__(self):
                self.store, self.fixed = Memory(), Memory()
            def run(self, encoder: json.JSONEncoder):
                self.fixed.save(), Memory().save(), json.save(), "".save()
                store = self.store
                store.save()
                self.backend.save()
                current.save()
                encoder.save()
                pickle.loads(b"").save()
        --- b.py
        import a
        class Live(a.App):
            backend = a.Disk()
        a.App().store = a.Disk()
        setattr(a, "current", a.Disk())
    """)
    unsure = [f"a.py:{line} call?" for line in range(14, 19)]
    assert uses_of(graph, "a.py:Disk.save") == ["a.py:3 definition", *unsure]


def test_a_rename_is_told_of_unrelated_classes_that_are_used_in_its_place():
    graph = graph_of("""
        --- a.py
        class Circle:
            def draw(self): ...
        class Square:
            def draw(self): ...
        class Card:
            def draw(self): ...
        for shape in (Circle(), Square()):
            shape.draw()
        Square().draw()
        Card().draw()
        --- tests/test_a.py
        class Recorder:
            def draw(self): ...
    """)
    assert uses_of(graph, "a.py:Circle.draw") == [
        *("a.py:2 definition", "a.py:4 mention?", "a.py:8 call", "a.py:9 call?"),
        "tests/test_a.py:2 mention?",
    ]
