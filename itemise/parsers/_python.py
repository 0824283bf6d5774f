"""Python."""

import re
from dataclasses import replace

from itemise.parsers._language import Language, Padding
from itemise.parsers._python_judge import PythonJudge, declared_encoding

PYTHON = Language(
    name="python",
    extensions=(".py", ".pyw"),
    grammar="tree_sitter_python:language",
    queries=("python",),
    comment="#",
    bodies=frozenset({"block"}),
    containers=frozenset({"module"}),
    literals=frozenset(
        {"dictionary", "list", "set", "tuple", "expression_list", "call"}
        | {"string", "concatenated_string"}
    ),
    transparent=frozenset({"parenthesized_expression", "binary_operator"}),
    receivers=frozenset({"self", "cls"}),
    pragma=re.compile(
        r"(type|fmt|yapf|isort|ruff|flake8|pylint|pyright|pytype|mypy|ty|pragma|cython) ?:"
        r"|noqa|nosec|noinspection|pyre-|-\*-|vim?:"
    ),
    next_line_pragma=re.compile(r"disable-next|noinspection|pyre-(ignore|fixme)|fmt: ?off"),
    head_pragma=re.compile(r"^#!|coding[:=]|-\*-|vim?:|^# ///|(mypy|pyright|cython|type): "),
    unsafe_in_label=re.compile(r"#\s*\w|(?<=coding)[:=]|\b(pylint|isort|yapf|vim?|ex):|NOSONAR"),
    indented=True,
    padding=Padding(after_top_definition=2, after_nested_definition=1, after_import=1),
    declared_encoding=declared_encoding,
    judge=PythonJudge(),
)

PYTHON_STUB = replace(PYTHON, extensions=(".pyi",), padding=Padding(1, 1, 1))
