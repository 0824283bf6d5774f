"""Valid code that a grammar flags is marked. Broken code is left, with its markers and rows."""

import pytest

FLAGGED = {
    "macros.h": (
        "#ifndef A_H\n#define A_H\nBEGIN_DECLS\n\nextern int f (void) THROW NONNULL ((1));\n\n"
        "API static inline int WINAPI\nwanted (int x) THROW\n{\n  FOR_EACH (x) { x++; }\n"
        "  return x;\n}\n\nEND_DECLS\n#endif\n"
    ),
    "branches.c": (
        "#if NEW\nint wanted(long x) {\n#else\nint wanted(int x) {\n#endif\n  return x;\n}\n"
    ),
    "old.c": "int\nwanted(a, new)\n  int a;\n  char *new;\n{\n  return a;\n}\n",
    "library.hpp": (
        "namespace std VISIBILITY(default)\n{\nBEGIN_NAMESPACE\n\ntemplate<typename T>\n"
        "class API Box : public Base<T>\n{\n  Q_OBJECT\npublic:\n  CONSTEXPR Box() NOEXCEPT\n"
        "  : a{1}, b{2} { }\n\n  NODISCARD T\n  wanted() const NOEXCEPT_IF(x)\n  { CHECK(x) }\n};\n"
        "END_NAMESPACE\n}\n"
    ),
    "patterns.sh": (
        "case $1 in\n?*' '?*) exit 2 ;;\nfi|done) : ${a=${1+\"$@\"}} ;;\nesac\n\n"
        "wanted() {\n  cat <<A <<B\nf() {\nA\n}\nB\n}\n"
    ),
    "types.ts": "export default function (a: 1): void;\n\nfunction wanted() {\n}\n",
}
WHOLE = {
    "a.php": '<?php\nfunction f() {\n  return "text";\n}\n',
    "A.java": 'class A {\n  String f() {\n    return "text";\n  }\n}\n',
    "a.cs": 'class A {\n  string F() {\n    return "text";\n  }\n}\n',
    "a.go": 'package a\n\nfunc f() string {\n\treturn "text"\n}\n',
    "a.rb": 'def f\n  {\n    a: "text"\n  }\nend\n',
    "a.sh": 'f() {\n  echo "text"\n}\n',
    "a.rs": 'fn f() -> String {\n    "text".into()\n}\n',
    "a.c": 'char *f(void) {\n  return "text";\n}\n',
    "a.cpp": 'auto f() {\n  return "text";\n}\n',
    "a.ts": 'function f() {\n  return "text";\n}\n',
    "a.css": 'a {\n  content: "text";\n}\n',
    "a.scss": 'a {\n  content: "text";\n}\n',
    "a.xml": '<a>\n  <b c="text"></b>\n</a>\n',
    "a.vue": '<script>\nfunction f() {\n  return "text";\n}\n</script>\n',
    "a.sql": 'create table a (\n  "text" int\n);\n',
    "a.yaml": 'a:\n  b: {c: "text"}\n',
    "a.toml": '[a]\nb = {c = "text"}\n',
}


@pytest.mark.parametrize("name", FLAGGED)
def test_flagged_code_is_marked(project, name):
    project.itemise(name, FLAGGED[name].encode())
    (section,) = project.json("show", f"{name}#wanted")["sections"]
    assert section["number"]
    assert section["text"].rstrip().endswith("}")
    assert project.findings(status=0) == []
    project.run("strip", name)
    assert project.files() == {name: FLAGGED[name].encode()}


@pytest.mark.slow
@pytest.mark.parametrize("name", WHOLE)
def test_an_unclosed_string_or_bracket_is_refused(project, name):
    project.itemise(name, WHOLE[name])
    marked = project.read(name)
    closer = next(closer for closer in ("}", ")", "</b>") if closer in WHOLE[name])
    for broken in (marked.replace('text"', "text"), "".join(marked.rsplit(closer, 1))):
        project.write(name, broken.encode())
        before = project.files()
        said = project.run(name, status=1).stderr
        is_certain = name.endswith((".xml", ".yaml", ".toml"))  # these have a real parser
        assert "our grammar cannot read line" in said or (is_certain and "syntax error" in said)
        assert is_certain or "syntax error" not in said
        assert f"{name}:" in project.run("list", name).stderr
        assert project.files() == before


def test_a_half_typed_method_keeps_its_number(project):
    project.itemise("A.java", "class A {\n  void f() {\n  }\n\n  void g() {\n  }\n}\n")
    project.edit("A.java", "void g()", "void")
    before = project.files()
    assert "section 1.2 no longer parses" in project.run("A.java", status=1).stderr
    assert project.files() == before


def test_a_cfg_file_that_is_not_ini_is_left(project):
    assert "no code" in project.itemise("cloud.cfg", "users:\n  - default\n").stderr
    assert list(project.files()) == ["cloud.cfg"]


def test_an_unclosed_shell_array_is_refused(project):
    project.write("a.sh", "f() {\n  xs=(a b\n}\n")
    assert "a.sh:2: our grammar cannot read line 2" in project.run("a.sh", status=1).stderr
