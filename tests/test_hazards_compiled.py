"""Where a comment line is not harmless in compiled languages, judged by their own tools."""

import re

import pytest


def long_function(header, condition):
    body = "            n += 1;\n" * 50
    return (
        f"{header} {{\n        int n = 0;\n        if ({condition}) {{\n{body}        }}\n    }}\n"
    )


@pytest.mark.slow
def test_java_unicode_escape_and_text_block(holds, project, tool):
    holds("java/UnicodeEscapeInLabel.java", lambda name: tool("java", name))
    method = long_function("    void f(String s)", r's.equals("C:\\users\u0041")')
    project.itemise("A.java", f"class A {{\n{method}}}\n")
    assert not re.search(r"//.*\\u", project.read("A.java"))
    assert "// 1.1.1 if" in project.read("A.java")
    tool("javac", "A.java")


@pytest.mark.slow
def test_javadoc_attachment(holds, project, tool):
    def descriptions(name):
        tool("javadoc", "-quiet", "-Xdoclint:none", "-d", "doc", name)
        return re.findall(r'class="block">(.*?)</div>', project.read("doc/JavadocAttachment.html"))

    holds("java/JavadocAttachment.java", descriptions)
    assert "Put the count back to zero." in descriptions("JavadocAttachment.java")


def test_csharp_verbatim_and_xml_doc(holds, project, tool):
    def judge(name):
        tool("mcs", "-warnaserror", "-doc:doc.xml", "-out:program.exe", name)
        return tool("mono", "program.exe"), project.read("doc.xml")

    assert not re.search(rb"///.*\n *// ", holds("csharp/VerbatimAndXmlDoc.cs", judge))


@pytest.fixture
def go(project, tool):
    project.write("go.mod", "module example.com/shapes\n\ngo 1.16\n")

    def run(name, *arguments):
        assert tool("gofmt", "-l", name) == ""
        return tool("go", *arguments)

    return run


def test_go_doc_comment(holds, go):
    holds("go/doc_comment.go", lambda name: go(name, "doc", "-all"))


@pytest.mark.parametrize("name", ["cgo_preamble.go", "embed_and_raw_string.go"])
@pytest.mark.slow
def test_go_programs_print_the_same(holds, go, name):
    holds(f"go/{name}", lambda name: go(name, "run", name))


@pytest.mark.slow
def test_go_examples_still_run(holds, go):
    def passed(name):
        return re.findall(r"--- PASS: (\w+)", go(name, "test", "-v"))

    holds("go/example_output_test.go", passed)
    assert passed("example_output_test.go") == ["Example_count", "Example_greet"]


def test_go_neighbours_labels_and_cases_stay_formatted(project, go):
    steps = "\t\t\tn++\n" * 25
    source = (
        "package shapes\n\nfunc A() {}\nfunc B() {\n\tA()\n}\n\n"
        "func C(n int) {\nOuter:\n\tfor {\n\t\tswitch n {\n"
        f"\t\tcase 1:\n{steps}\t\tdefault:\n{steps}\t\t\tbreak Outer\n\t\t}}\n\t}}\n}}\n"
    )
    project.write("shapes.go", source)
    before = go("shapes.go", "doc", "-all")
    project.run("shapes.go")
    assert go("shapes.go", "doc", "-all") == before
    assert "for" in [section["label"] for section in project.sections("shapes.go")]


@pytest.mark.parametrize("name", ["doc_comments_and_raw_string.rs", "comments_clippy_reads.rs"])
def test_rust_and_clippy(holds, tool, name):
    def judge(name):
        tool("clippy-driver", "-Dwarnings", "-o", "program", name)
        tool("rustfmt", "--check", name)
        return tool("./program")

    marked = holds(f"rust/{name}", judge)
    assert not re.search(rb"(///|#\[|SAFETY).*\n *// ", marked)


@pytest.mark.parametrize("name", ["macro_continuation.c", "line_comments_in_c89.c"])
def test_c89_builds_and_prints_the_same(holds, tool, name):
    def judge(name):
        tool("gcc", "-std=c89", "-pedantic", "-Wall", "-Wextra", "-Werror", "-o", "program", name)
        return tool("./program")

    holds(f"c/{name}", judge)


@pytest.mark.parametrize("name", ["label.c", "label.cpp"])
@pytest.mark.parametrize("condition", [r"""s[0] == '\\'""", 's == (char *)"*/ /*"'])
def test_a_c_label_stays_in_its_comment(project, tool, name, condition):
    project.itemise(name, long_function("void f(char *s)", condition))
    assert " 1.1.1 if" in project.read(name)
    tool("gcc", "-fsyntax-only", "-Wcomment", "-Werror", name)


def test_cpp_nolint_and_raw_string(holds, tool):
    def judge(name):
        checks = ["--checks=-*,misc-unused-parameters", "--warnings-as-errors=*"]
        tool("clang-tidy", *checks, name, "--")
        tool("g++", "-o", "program", name)
        return tool("./program")

    holds("cpp/nolint_and_raw_string.cpp", judge)


def test_rustfmt_does_not_pull_a_marker_under_a_side_comment(project, tool):
    project.itemise("a.rs", "const A: u8 = 1; // one\n\nfn main() {\n    drop(A);\n}\n")
    tool("rustfmt", "--check", "a.rs")
