"""JavaScript and TypeScript, with or without JSX."""

import re
from dataclasses import replace

from itemise.parsers._language import Gap, Language

_KEYWORD_EXPORT = Gap(rb"\w as ([a-z]+)(?=\s*[,}])", b"_")  # export { _null as null }
_TYPESCRIPT_GAPS = (
    _KEYWORD_EXPORT,
    Gap(rb"\bexport (type) \*"),
    Gap(rb"(?m)(?:[<,]|^)[ \t]*((?:in out|in|out)) (?=[A-Z_]\w*(?: extends| =|[,>]|$))"),
    Gap(rb"(?m)^[ \t]+(global) \{"),
    Gap(rb"""\b(import\(["'][^"'\n]*["']\))\.\w""", b"_"),  # import("a").B<C>
    Gap(rb"(?m)^[ \t]+(abstract|accessor|override)\??:", b"_"),
    Gap(rb"\((?:\w+: [\w.]+, )*(\{[\w\s,]*\})\??: ", b"_"),  # type F = ({ a }?: B) => C
    # A generic call signature under a member that has no semicolon.
    Gap(
        rb"(?m)^(?![ \t]*(?://|/?\*))[^\n]*(?:[\w\])}'\"]|[^=]>)[ \t]*(?://.*)?\n"
        rb"(?:[ \t]*(?:(?://|/?\*).*)?\n){0,200}+(?=([ \t])+<(?:const |[A-Z]|$))",
        b";",
    ),
)

JAVASCRIPT = Language(
    name="javascript",
    extensions=(".js", ".jsx", ".mjs", ".cjs"),
    grammar="tree_sitter_javascript:language",
    queries=("ecmascript", "javascript", "jsx"),
    comment="//",
    bodies=frozenset({"statement_block", "switch_case", "switch_default"}),
    containers=frozenset({"program", "class_body", "object"}),
    literals=frozenset({"object", "array", "template_string", "call_expression", "new_expression"}),
    transparent=frozenset(
        {"parenthesized_expression", "ternary_expression", "binary_expression"}
        | {"assignment_expression", "as_expression", "satisfies_expression", "type_assertion"}
    ),
    receivers=frozenset({"this"}),
    pragma=re.compile(
        r"(eslint|tslint|jshint|jslint|prettier|biome|oxlint|deno|dprint)[-: ]|globals? \w+[,:]"
        r"|(istanbul|c8|v8) ignore|@ts-|\$Flow|[#@]__|<reference|falls? ?through\W*$|#?endregion"
    ),
    next_line_pragma=re.compile(
        r"next-line|(prettier|biome|dprint|deno-lint)-ignore|@ts-(ignore|expect)|ignore next|\$Flow"
    ),
    head_pragma=re.compile(
        r"^/\*!|<reference|<amd-|@(format|prettier|noformat|noprettier|flow|noflow|jsx\w*|file\w*"
        r"|module|overview|packageDocumentation|preserve|ts-check|ts-nocheck|\w+-environment)\b"
        r"|==UserScript=="
    ),
    unsafe_in_label=re.compile(
        r"\*/|</script|<!--|-->|[@#]__|@(ts-|jsx|flow|license|preserve|cc_on|internal|generated)"
        r"|source(Mapping)?URL|(?i:falls?\s?through)|NOSONAR|\b(vim?|ex):"
    ),
    grammar_gaps=(_KEYWORD_EXPORT,),
)

TYPESCRIPT = replace(
    JAVASCRIPT,
    name="typescript",
    extensions=(".ts", ".mts", ".cts"),
    grammar="tree_sitter_typescript:language_typescript",
    queries=("ecmascript", "typescript"),
    grammar_gaps=_TYPESCRIPT_GAPS,
)

TSX = replace(
    TYPESCRIPT,
    extensions=(".tsx",),
    grammar="tree_sitter_typescript:language_tsx",
    queries=("ecmascript", "typescript", "jsx"),
)
