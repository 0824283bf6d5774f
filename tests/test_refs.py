"""`refs`, and the callers that `show` names from other files."""

import re

import pytest

import itemise

FILES = {
    "src/bank/__init__.py": "from bank.account import Account\n",
    "src/bank/account.py": '''\
        LIMIT = 100


        class Account:
            """Holds a balance."""

            def __init__(self):
                self.balance = LIMIT

            def withdraw(self, amount):
                self.require(amount)

            def require(self, amount):
                assert amount <= self.balance
        ''',
    "src/bank/savings.py": """\
        from bank import Account


        class Savings(Account):
            def withdraw(self, amount):
                super().withdraw(amount + 1)
        """,
    "src/shop.py": """\
        import bank


        class Offer:
            def withdraw(self):
                pass


        def pay(account: bank.Account, offer: Offer):
            offer.withdraw()
            account.withdraw(5)


        def checkout():
            pay(bank.Account(), Offer())


        def refund(anything):
            getattr(anything, "withdraw")(1)
        """,
    "tests/test_shop.py": "from shop import checkout\n\n\ndef test_checkout():\n    checkout()\n",
    "tests/test_other.py": "from shop import refund\n\n\ndef test_refund():\n    refund(1)\n",
    "README.md": "Call `withdraw`, not `withdrawal`.\n",
}
WITHDRAW = "src/bank/account.py#Account.withdraw"


@pytest.fixture
def bank(project):
    project.git("init")
    for name, text in FILES.items():
        project.write(name, text)
    return project


def uses(project, *words, **options):
    found = project.json("refs", *words, **options)["references"]
    return [(use["path"], use["line"], use["kind"], use["sure"]) for use in found]


def test_each_use_is_sure_unsure_or_ruled_out(bank):
    before = bank.files()
    assert uses(bank, WITHDRAW) == [
        ("README.md", 1, "mention", False),
        ("src/bank/savings.py", 5, "override", True),
        ("src/bank/savings.py", 6, "call", True),
        ("src/shop.py", 11, "call", True),
        ("src/shop.py", 19, "mention", False),
    ]
    assert bank.files() == before


def test_the_text_gives_addresses_that_show_takes(bank):
    done = bank.run("refs", "Account.withdraw")
    assert done.stdout.startswith("src/bank/account.py#2.2 Account.withdraw\n  10 definition: def ")
    sure, unsure = done.stdout.split("-- unsure uses, so check each\n")
    assert "src/shop.py#3.1 pay\n  11 call: account.withdraw(5)\n" in sure
    assert unsure.startswith("README.md\n  1 mention: Call `withdraw`")
    assert done.stderr == "5 uses in 3 files, 2 of them unsure\n"
    assert "account.withdraw(5)" in bank.run("show", "src/shop.py#3.1").stdout


@pytest.mark.parametrize("markers", [False, True])
def test_a_rename_by_its_answer_leaves_only_the_namesakes(bank, markers):
    if markers:
        bank.run(*(name for name in FILES if name.endswith(".py")))
    found = bank.json("refs", WITHDRAW)
    for use in (*found["definitions"], *found["references"]):
        lines = bank.read(use["path"]).split("\n")
        assert lines[use["line"] - 1] == use["text"]
        head, tail = use["text"][: use["column"] - 1], use["text"][use["column"] - 1 :]
        lines[use["line"] - 1] = head + tail.replace("withdraw", "take", 1)
        bank.write(use["path"], "\n".join(lines).encode())
    left = [re.findall(r"(?m)^ *([^#\n]*withdraw\b.*)", bank.read(name)) for name in FILES]
    assert [line for lines in left for line in lines] == ["def withdraw(self):", "offer.withdraw()"]


def test_the_settings_hide_no_use_but_dependencies_and_ignored_files_do(bank):
    bank.write("itemise.toml", 'exclude = ["tests/"]')
    bank.write(".gitignore", "scratch.py\n")
    for name in ("scratch.py", "node_modules/a/b.py", "tests/fixtures/use.py", "file-lock.py"):
        bank.write(name, "from shop import checkout\n")
    bank.write("logo.bin", b"\0 checkout \0")
    expected = {"tests/test_shop.py", "tests/fixtures/use.py", "file-lock.py"}
    assert {use[0] for use in uses(bank, "src/shop.py#checkout")} == expected
    (bank.folder / ".git").rename(bank.folder.parent / "moved")
    assert {use[0] for use in uses(bank, "src/shop.py#checkout")} == expected


def test_a_folder_named_build_is_source_if_git_does_not_ignore_it(bank):
    for name in ("src/build/step.py", "dist/shop_copy.py"):
        bank.write(name, "from shop import refund\n")
    assert {use[0] for use in uses(bank, "refund")} == {"src/build/step.py", "tests/test_other.py"}


def test_a_file_that_does_not_parse_is_searched_and_named(bank):
    bank.write("src/half.py", "def half(account:\n    account.withdraw(\n")
    done = bank.run("refs", WITHDRAW)
    assert "  2 mention: account.withdraw(" in done.stdout.partition("-- unsure")[2]
    assert done.stderr.startswith("src/half.py:") and "no use in it is ruled out" in done.stderr
    assert ("src/shop.py", 11, "call", True) in uses(bank, WITHDRAW)


@pytest.mark.parametrize(
    "address",
    ["src/bank/account.py 2.2", "src/bank/account.py:11", "bank.account.Account.withdraw()"],
)
def test_every_form_of_address(bank, address):
    assert uses(bank, *address.split()) == uses(bank, WITHDRAW)


def test_a_constant_a_class_and_a_constructor(bank):
    assert uses(bank, "LIMIT") == [("src/bank/account.py", 8, "mention", True)]
    kinds = [use[2] for use in uses(bank, "Account")]
    assert kinds == ["import", "import", "inherit", "mention", "call"]
    assert uses(bank, "Account.__init__") == [("src/shop.py", 15, "call", True)]


def test_a_language_without_a_resolver_is_searched_by_word(bank):
    bank.write("lib.sh", "tidy() {\n  rm -f x\n}\n")
    bank.write("run.sh", ". ./lib.sh\ntidy\n")
    assert uses(bank, "lib.sh#tidy") == [("run.sh", 2, "mention", False)]


def test_paths_are_given_from_the_current_folder(bank):
    paths = {
        use[0] for use in uses(bank, "savings.py#Savings.require", cwd=bank.folder / "src/bank")
    }
    assert paths == {"account.py"}
    assert uses(bank, "checkout", cwd=bank.folder / "src")[0][0] == "../tests/test_shop.py"


def test_depth_follows_callers_upward(bank):
    found = bank.json("refs", "Account.require", "--depth", "3")["references"]
    assert [(use["depth"], use["name"], use["target"]) for use in found] == [
        (1, "Account.withdraw", "Account.require"),
        (2, "Savings.withdraw", "Account.withdraw"),
        (2, "pay", "Account.withdraw"),
        (3, "checkout", "pay"),
    ]


def test_tests_keeps_to_those_that_reach_it(bank):
    assert uses(bank, "Account.require", "--tests") == [("tests/test_shop.py", 5, "call", True)]
    assert uses(bank, "Account.require", "--tests", "--depth", "3") == []


@pytest.mark.parametrize("command", ["refs", "show", "graph"])
@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("Account.requier", "no such section; nearest: src/bank/account.py#2.3 (Account.require)"),
        ("src/shop.py#chekout", "no such section; nearest: src/shop.py#3.2 (checkout)"),
        ("src/shop.py#3.9", "no such section; nearest: src/shop.py#3 "),
        ("account.py#2.1", "no such file; nearest: src/bank/account.py#2.1"),
        ("withdraw", "is ambiguous: src/"),
    ],
)
def test_a_wrong_address_gets_the_nearest(bank, command, address, said):
    assert bank.run(command, address, status=1).stderr.startswith(f"{address}: {said}")


def test_the_library_gives_the_same(bank):
    found = itemise.refs(WITHDRAW)
    assert [(r.path, r.line, r.kind, r.sure) for r in found.references] == uses(bank, WITHDRAW)
    assert uses(bank, WITHDRAW, "--no-cache") == uses(bank, WITHDRAW)


def test_show_names_callers_and_callees_in_every_file(bank):
    heading = bank.run("show", WITHDRAW).stdout.partition("\n\n")[0].split("\n")[1:]
    assert heading == [
        "calls: 2.3 Account.require",
        "called by: src/bank/savings.py#2.1 Savings.withdraw, src/shop.py#3.1 pay",
    ]
    assert (
        "called by: src/shop.py#3.1 pay (unsure)\n" in bank.run("show", "Savings.withdraw").stdout
    )
    (shown,) = bank.json("show", "checkout")["sections"]
    assert [link["name"] for link in shown["callees"]] == ["Offer", "pay", "Account"]
    assert shown["callers"] == [
        {"address": "tests/test_shop.py#2.1", "name": "test_checkout", "sure": True}
    ]


def test_show_names_a_few_of_many_callers(bank):
    for number in range(30):
        bank.write(f"src/use{number}.py", "from shop import pay\n\ndef use():\n    pay(1, 2)\n")
    (line,) = re.findall("called by: .*", bank.run("show", "pay").stdout)
    assert line.startswith("called by: 3.2 checkout, ") and line.count(" use") == 7
    assert line.endswith(" and 23 more; `itemise refs` lists all")


@pytest.mark.parametrize("address", ["Savings.require", "src/bank/savings.py#Savings.require"])
def test_show_finds_an_inherited_method(bank, address):
    assert bank.run("show", address).stdout.startswith(
        "src/bank/account.py#2.3 Account.require, lines 13-14\nSavings inherits it from Account\n"
    )


@pytest.mark.parametrize("budget", [300, 1000, 1500, 4000])
def test_a_budget_folds_a_long_class_to_its_outline(bank, budget):
    methods = (f"    def step{n}(self):\n" + "        self.größe = 1\n" * 9 for n in range(60))
    bank.write("long.py", 'class Long:\n    """Takes steps."""\n\n' + "\n".join(methods))
    shown = bank.run("show", "long.py#Long", "src/shop.py#refund", "--budget", budget).stdout
    assert len(shown.encode()) <= budget
    assert "getattr(anything" in shown and "-662 are left out to fit the budget" in shown
    assert ("1.59 step58(), 1.60 step59()" in shown) == (budget == 1500)
    if budget == 4000:
        assert '"""Takes steps."""' in shown and "\n1.60 653-662 step59()\n" in shown
    assert "left out" not in bank.run("show", "long.py#Long", "--budget", 20_000).stdout


def test_show_finds_a_name_from_another_folder(bank):
    assert "def pay(" in bank.run("show", "pay", cwd="tests").stdout


def test_a_fault_in_the_graph_does_not_keep_show_from_the_code(bank, monkeypatch):
    monkeypatch.chdir(bank.folder)
    monkeypatch.setattr("itemise.references.graph.Graph.edges_to", lambda *_: 1 / 0)
    [shown] = itemise.show(WITHDRAW)
    assert "self.require(amount)" in shown.text
    assert "its callers could not be found: ZeroDivisionError" in str(shown._notices[0])


def test_outside_git_a_search_of_a_subfolder_says_so(project):
    project.write("pyproject.toml", "")
    project.write("src/a.py", "def f():\n    pass\n")
    assert "not in git; run this in " in project.run("refs", "f", cwd="src").stderr
    assert project.json("refs", "f")["unsearched"] is None


@pytest.mark.parametrize("base", ["./link/base", "../outside/base", "./a\\u0000b", "./\\ud800"])
def test_a_config_leads_to_no_file_outside_the_project(project, base):
    project.write("outside/base.json", '{"compilerOptions": {"paths": {"x": ["a.ts"]}}}')
    project.write(
        "app/tsconfig.json", f'{{"extends": "{base}", "compilerOptions": {{"baseUrl": "."}}}}'
    )
    project.write("app/a.ts", "export function f() {}\n")
    project.write("app/b.ts", "import { f } from 'x';\n")
    (project.folder / "app/link").symlink_to(project.folder / "outside")
    assert uses(project, "f", cwd="app") == [("b.ts", 1, "import", False)]


def test_javascript_is_addressed_by_the_names_that_its_author_uses(project):
    project.write("router.js", "module.exports = class Router {\n  route() {}\n};\n")
    project.write(
        "old.js", "function Old() {}\nOld.prototype.stop = () => {};\nconst api = { load() {} };\n"
    )
    project.write("use.js", "const R = require('./router');\nnew R().route();\n")
    edges = project.json("graph", "use.js")["edges"]
    assert {edge["name"] for edge in edges} == {"Router", "Router.route"}
    assert uses(project, "Router") == uses(project, "router.js#module.exports") != []
    assert "called by: use.js#" in project.run("show", "Router.route").stdout
    assert "stop = " in project.run("show", "Old.stop").stdout
    assert project.json("refs", "api.load")["definitions"][0]["line"] == 3


def test_a_field_that_is_assigned_very_often_keeps_its_uses_and_its_type(project):
    steps = "".join(f"    def step{n}(self):\n        self.door = Door()\n" for n in range(60))
    door = "class Door:\n    def shut(self):\n        pass\n"
    leave = "    def leave(self):\n        self.door.shut()\n"
    project.write("house.py", f"{door}class House:\n{steps}{leave}")
    assert project.run("refs", "House.door").stdout.count("self.door") == 61
    assert "self.door.shut()" in project.run("refs", "Door.shut").stdout
