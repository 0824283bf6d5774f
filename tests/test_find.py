"""`find`: what it prints, and what it takes as a question."""

import pytest
from project import BANK, GOLDEN

import itemise

SECTION_KEYS = {"number", "name", "kind", "start", "end", "description", "last_edit", "calls"}


@pytest.fixture
def bank(project):
    project.write("bank.py", BANK)
    return project


def test_prints_address_lines_and_description(bank):
    done = bank.run("find", "refuse overdrafts")
    line = "bank.py#2.1 11-14 Account.withdraw(): Take money out, refusing an overdraft"
    assert (done.stdout.splitlines()[0], done.stderr) == (line, "")


@pytest.mark.parametrize("itemised", [False, True])
def test_results_are_what_show_gives(bank, itemised):
    if itemised:
        bank.run("bank.py")
        bank.run("describe", "bank.py#2.3", "Pays money | <in>")
    bank.edit("bank.py", "import decimal\n", "import decimal\nimport os\n")
    results = bank.json("find", "account amount money limit")["results"]
    assert len(results) > 5
    assert [r["score"] for r in results] == sorted((r["score"] for r in results), reverse=True)
    shown = bank.json("show", *(result["address"] for result in results))["sections"]
    for result, section in zip(results, shown, strict=True):
        assert SECTION_KEYS | {"path", "score"} <= result.keys()
        assert all(result[key] == section[key] for key in result.keys() - {"address", "score"})


def test_a_shorter_answer_is_the_start_of_a_longer_one(project):
    paths = [GOLDEN / language for language in ("python", "java", "go", "ruby", "typescript")]
    every = project.json("find", "add an item to the cart total", *paths, "-n", 500)["results"]
    assert len(every) > 10
    for limit in (1, 4):
        some = project.json("find", "add an item to the cart total", *paths, "-n", limit)
        assert some["results"] == every[:limit]
    assert project.json("find", "add an item to the cart total", *paths)["results"] == every[:10]


@pytest.mark.parametrize(
    "question",
    [
        '"overdraft',
        "overdraft*",
        "name:overdraft AND NOT (x OR y) NEAR/2 ^z",
        "'; DROP TABLE files; -- overdraft",
        "--force an overdraft",
        "-> overdraft",
        "overdraft \\ % [ {",
        "ÖVERDRÄFT \u2014 💸 透支",
        "over-draft",
        "where is the code that\nrefuses an overdraft?",
    ],
)
def test_punctuation_and_syntax_are_text(bank, question):
    assert bank.json("find", question)["results"][0]["name"] == "Account.withdraw"


@pytest.mark.parametrize("question", ["zqxjv", "*", '""', "()", "💸"])
def test_finding_nothing_is_said_and_is_no_failure(bank, question):
    done = bank.run("find", question)
    assert (done.stdout, done.stderr) == ("", "no section contains any of those words\n")
    assert bank.json("find", question) == {"results": []}


def test_undecodable_question(bank):
    assert itemise.find("overdraft \udcff").results[0].section.name == "Account.withdraw"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([" "], "no words"),
        (["refuse", "overdraft"], "put several words in quotes"),
        (["refuse", "src/gone"], "no such file or folder"),
        (["refuse", "-n", "0"], "not in the range"),
        (["refuse", "--jsno"], "No such option"),
    ],
)
def test_wrong_usage(bank, arguments, message):
    assert message in bank.run("find", *arguments, status=2).stderr


def test_paths_narrow_the_search_and_addresses_work_from_where_it_ran(project):
    project.git("init")
    project.write("a/bank.py", BANK)
    project.write("b/bank.py", BANK)

    def paths(*arguments, **options):
        found = project.json("find", "overdraft", *arguments, **options)
        return [result["path"] for result in found["results"]]

    assert paths() == ["a/bank.py", "b/bank.py"]
    assert paths("b") == paths("b", "b/bank.py") == ["b/bank.py"]
    assert paths(cwd=project.folder / "a") == ["bank.py"]
    assert paths("../b", cwd=project.folder / "a") == ["../b/bank.py"]


def test_a_bad_file_stops_nothing_and_is_reported_each_time(bank):
    bank.write("broken.py", "<<<<<<< a\noverdraft\n=======\n>>>>>>> b\n")
    bank.write("packed.js", "function overdraft(){return 1};" * 500)
    first, second = (bank.run("find", "overdraft", "-v") for _ in range(2))
    assert (first.stdout, first.stderr) == (second.stdout, second.stderr)
    assert first.stdout.startswith("bank.py#2.1 ")
    assert "broken.py:1: " in first.stderr
    assert "packed.js: is minified; skipped" in first.stderr
    assert bank.run("find", "overdraft", "packed.js").stdout.startswith("packed.js#")


def test_nothing_to_search(project):
    assert "no files in a supported language" in project.run("find", "anything").stderr
    project.write("empty.py", "")
    assert "no section contains" in project.run("find", "empty").stderr


def test_api(bank):
    found = itemise.find("overdraft", limit=1, cache=False)
    (match,) = found.results
    assert (match.path, found.searched, found.refused) == ("bank.py", 1, ())
    assert match.section == itemise.show("bank.py#withdraw")[0].section
    with pytest.raises(itemise.UsageError, match="limit must be at least 1"):
        itemise.find("overdraft", limit=0)
