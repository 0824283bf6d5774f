"""JavaScript and TypeScript, with or without JSX."""

from dataclasses import replace

from itemise.parsers.hazards import CELLS, opens_own_file
from itemise.parsers.language import SLASHES, STARS, Grammar, Language, overwriting
from itemise.parsers.lexers import pygments_lexer

_GAPS = (
    (rb"\w as ([a-z]+)(?=\s*[,}])", b"_"),  # export { _null as null }
    (rb"""\bfrom ["'][^"'\n]*["'] (with \{[^}\n]*\})""", b" "),
    (rb"(&)", b"|"),  # <p>Q&A</p>; as an operator, one parses like the other
    (rb"""\s(in|class|for|default|is|as|async|new|do|if)=[{"']""", b"_"),  # <Fade in={open}>
)
_TYPESCRIPT_GAPS = (
    (rb"\bexport (type) \*", b" "),
    (rb"(?m)(?:[<,]|^)[ \t]*(in out|in|out) (?=[A-Z_]\w*(?: extends| =|[,>]|$))", b" "),
    (rb"(?m)^[ \t]+(global) \{", b" "),
    (rb"""\b(import\(["'][^"'\n]*["']\))(?=\.\w|>)""", b"_"),  # import("a").B<C>
    (rb"[\s\[(](abstract|accessor|override|symbol|string|number|object|any)\??:", b"_"),
    (rb"< (unique)\b", b"_"),
    (rb"[\w)](<(?:[^`/$]|\$\w){1,400}>)`", b" "),  # styled.div<Props>`...`
    (rb"\((?:\w+: [\w.]+, )*(\{[\w\s,]*\})\??: ", b"_"),  # type F = ({ a }?: B) => C
    # A generic call signature under a member that has no semicolon.
    (
        rb"(?m)^(?![ \t]*(?://|/?\*))[^\n]*(?:[\w\])}'\"]|[^=]>)[ \t]*(?://.*)?\n"
        rb"(?:[ \t]*(?:(?://|/?\*).*)?\n){0,200}+(?=([ \t])+<(?:const |[A-Z]|$))",
        b";",
    ),
)

_JAVASCRIPT = Grammar(
    "tree_sitter_javascript:language",
    queries=("ecmascript", "javascript", "jsx"),
    bodies={"statement_block", "switch_case", "switch_default"},
    containers={"program", "class_body", "object"},
    literals={"object", "array", "template_string", "call_expression", "new_expression"},
    transparent={"parenthesized_expression", "ternary_expression", "binary_expression"}
    | {"assignment_expression", "as_expression", "satisfies_expression", "type_assertion"},
    receivers=("this",),
    preprocess=overwriting(*_GAPS),
)
_TYPESCRIPT = replace(
    _JAVASCRIPT,
    wheel="tree_sitter_typescript:language_typescript",
    queries=("ecmascript", "typescript"),
    preprocess=overwriting(*_GAPS, *_TYPESCRIPT_GAPS),
    lexer=pygments_lexer("typescript"),
)
_TSX = replace(
    _TYPESCRIPT,
    wheel="tree_sitter_typescript:language_tsx",
    queries=("ecmascript", "typescript", "jsx"),
    lexer=None,  # no lexer can tell the text in JSX from code
)

_OPENS_ITSELF = opens_own_file(
    path=r"__filename|import\.meta\.(?:url|filename|path)|process\.argv\[1\]|module\.filename",
    wrappers="fileURLToPath|URL|resolve|realpathSync|pathname",
    reads=r"\b(?:(?:read(?:Text)?File|open)(?:Sync)?|createReadStream|Bun\.file)\(\s*PATH\s*[,)]",
)

JAVASCRIPT = Language(
    name="javascript",
    comments=(SLASHES, STARS),
    structure=_JAVASCRIPT,
    pragma=r"(eslint|tslint|jshint|jslint|prettier|biome|oxlint|deno|dprint)[-: ]|globals? \w+[,:]"
    r"|(istanbul|c8|v8) ignore|@ts-|\$Flow|[#@]__|<reference|falls? ?through\W*$|#?endregion",
    next_line_pragma=r"next-line|(prettier|biome|dprint|deno-lint)-ignore(?!-)|@ts-(ignore|expect)"
    r"|ignore next|\$Flow|(?i:falls?\s?through)",
    head_pragma=r"^/\*!|<reference|<amd-|@(format|prettier|noformat|noprettier|flow|noflow|jsx\w*"
    r"|file\w*|module|overview|packageDocumentation|preserve|ts-check|ts-nocheck|\w+-environment)\b"
    r"|==UserScript==",
    unsafe_in_label=r"\*/|</script|<!--|-->|[@#]__|@(ts-|jsx|flow|license|preserve|cc_on|internal)"
    r"|source(Mapping)?URL|(?i:falls?\s?through)",
    hazards=(_OPENS_ITSELF, CELLS),
)
TYPESCRIPT = replace(JAVASCRIPT, name="typescript", structure=_TYPESCRIPT)
TSX = replace(TYPESCRIPT, structure=_TSX)
