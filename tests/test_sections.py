"""What becomes a section, and what it is called. golden/ has whole files."""

import pytest


def outline(project, name, source):
    project.itemise(name, source)
    return [f"{section['number']} {section['label']}" for section in project.sections(name)]


@pytest.mark.parametrize(
    "declaration",
    [
        "export { load as null, load as delete };",
        'export type * from "./types";',
        "interface Box<in A, out B, in out C> {}",
        'declare module "m" {\n  global {\n    var x: 1;\n  }\n}',
        'declare const b: import("./box").Box<string>;',
        "interface Node {\n  abstract: boolean;\n}",
        "interface F {\n  <A>(a: A): A\n  // or\n  <A, B>(a: A): B\n  <C>(c: C): C\n}",
        "type F = ({ a }?: Options) => void;",
        'const a = <a href="/x?a=1&b=2">Q&A</a>;',
        "const S = styled.div<{ $a?: boolean }>`a`;",
        'const a = await original<typeof import("a")>();',
        "for (let i = 0; i < unique.length; i++) {}",
        "type A = [symbol: string, n: number];",
        'export { b } from "./b.json" with { type: "json" };',
    ],
)
def test_valid_typescript_that_the_grammar_lacks(project, declaration):
    project.itemise("gap.tsx", f"{declaration}\n\nexport function load() {{\n  return 1;\n}}\n")
    assert "load" in project.numbers("gap.tsx")


def test_a_group_with_the_label_of_its_only_member(project):
    source = "const Constants = {\n" + "  a: 1,\n" * 10 + "};\n"
    assert outline(project, "same.js", source) == ["1 Constants", "1.1 Constants"]


def test_labels_whose_digests_collide_are_told_apart(project):
    source = "class A:\n    def f14(self):\n        pass\n\n    def f82(self):\n        return 1\n"
    project.write("a.py", source)
    project.run("--no-markers", "a.py")
    first, second = (project.rows("a.py")[number].sum[8:11] for number in ("1.1", "1.2"))
    assert first == second
    project.write("a.py", "class A:\n    def f82(self):\n        return 2\n")
    project.run("--no-markers", "a.py")
    assert project.numbers("a.py")["A.f82"] == "1.2"


def test_a_callback_takes_the_name_that_it_is_assigned_to(project):
    source = 'export const useCart = defineStore("cart", () => {\n  return {};\n});\n'
    assert outline(project, "store.ts", source)[1] == "1.1 useCart()"


def test_a_documented_constant_in_a_wrapper_is_found_by_name(project):
    doc = "  /**\n   * Checks for a buffer.\n" + "   * @since 4\n" * 4 + "   */\n"
    body = f"{doc}  var isBuffer = native || stub;\n\n" + "  run();\n" * 50
    project.itemise("wrapped.js", f"(function () {{\n{body}}})();\n")
    assert project.rows("wrapped.js")["1.1"].description == "isBuffer: Checks for a buffer"
    assert "native || stub" in project.run("show", "wrapped.js#isBuffer").stdout


def test_a_function_that_becomes_a_class_keeps_its_number(project):
    project.itemise(
        "a.py", "def one():\n    pass\ndef window(x):\n    pass\ndef two():\n    pass\n"
    )
    project.edit("a.py", "def window(x):\n    pass", "class window:\n    size = 1")
    project.run("a.py")
    assert project.numbers("a.py")["window"] == "1.2"


def test_steps_need_a_long_function_and_stop_at_max_depth(project):
    def function(name, filler):
        inner = "            x += 1\n" * 10 + "        x -= 1\n" * 5
        return f"def {name}(x):\n    for y in x:\n        if y:\n{inner}" + "    x = 0\n" * filler

    source = function("short", 5) + function("long", 40)
    steps = ["1.1 short()", "1.2 long()", "1.2.1 for y in x", "1.2.1.1 if y"]
    assert outline(project, "deep.py", source)[1:] == steps
    project.write("itemise.toml", "max-depth = 3")
    assert outline(project, "shallow.py", source)[1:] == steps[:3]


def test_calls_are_cut_to_the_line_length(project):
    helpers = "".join(f"def f{n}():\n    pass\n" for n in range(30))
    calls = ", ".join(f"f{n}()" for n in range(30))
    project.write("itemise.toml", "line-length = 40")
    project.itemise("a.py", f"{helpers}def main():\n    return {calls}\n")
    assert "\n# 1.31 main() [calls: 1.1, 1.2, ...]\n" in project.read("a.py")
    assert len(project.sections("a.py")[-1]["calls"]) == 30


def test_a_local_name_hides_a_function(project):
    project.itemise("a.py", "def load():\n    pass\ndef run(load):\n    return load()\n")
    assert project.sections("a.py")[-1]["calls"] == []


def test_jsx_attributes_that_are_keywords(project):
    project.itemise("a.jsx", 'function A() {\n  return <Fade in={open} class="x" for="y" />;\n}\n')
    assert "A" in project.numbers("a.jsx")


@pytest.mark.parametrize(
    ("opening", "closing", "label"),
    [
        ("app.get('/ok', guarded(async () => {", "}));", 'app.get "/ok"'),
        ("router.route('/x').get(() => {", "});", 'get "/x"'),
        ("app.get(PATHS.user, auth, () => {", "});", 'app.get "PATHS.user"'),
        ("describe(Cart.name, () => {", "});", 'describe "Cart.name"'),
    ],
)
def test_routes_and_suites(project, opening, closing, label):
    assert outline(project, "routes.js", f"{opening}\n  run();\n{closing}\n")[1] == f"1.1 {label}"


def test_a_line_dedented_inside_brackets(project):
    project.write("a.py", "def f(a):\n    x = (a.\nb)\n    return x\n")
    assert [(s["name"], s["end"]) for s in project.sections("a.py")][1] == ("f", 4)


def test_a_docstring_with_no_sentence_gives_way_to_the_signature(project):
    project.itemise("a.py", 'def f(x):\n    """Args:\n        x: the thing\n    """\n')
    assert project.rows("a.py")["1.1"].description == "f(x)"


def test_a_banner_describes_a_class_that_has_no_docstring(project):
    project.itemise("a.py", "import os\n\n# =====\n# Storage\n# =====\n\n\nclass B:\n    x = 1\n")
    assert project.rows("a.py")["2"].description == "class B: Storage"
