"""PowerShell."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from itemise.core.model import Comment
from itemise.parsers.hazards import CELLS, Hazard, opens_own_file
from itemise.parsers.language import HASH, Grammar, Language, overwriting
from itemise.parsers.languages.powershell_lexer import lex
from itemise.parsers.limits import SizeLimit

_HELP = (
    r"\s*+(?:(?:<#|#)\s*+)++\.(?i:synopsis|description|parameter|example|inputs|outputs|notes|link"
    r"|component|role|functionality|forwardhelp\w+|remotehelprunspace|externalhelp)\b"
)


def _signature_rows(text: str, name: str) -> Iterator[int]:
    if found := re.search(r"\n# [Ss][Ii][Gg] # Begin signature block", text):
        yield text.count("\n", 0, found.end())


_SIGNED = Hazard(
    "is signed, and any change would break its signature",
    _signature_rows,
    keeps_markers=True,
    sealed=True,
)
_OPENS_ITSELF = opens_own_file(
    path=r"(?i:\$PSCommandPath|\$(?:script:)?MyInvocation\.(?:MyCommand\.(?:Path|Definition|Source)"
    r"|ScriptName|PSCommandPath))",
    wrappers="GetFullPath",
    reads=r"(?i:(?<![\w-])(?:Get-Content|gc|cat|type|Select-String|sls|Get-FileHash)"
    r"""\s(?:[^|;(\n]{0,60}\s)?|::(?:Read(?:All)?\w+|Open\w*|ParseFile)\(\s*)[("]*PATH""",
    otherwise=r"(?i:\$MyInvocation\.MyCommand\.ScriptContents)",
)

_GAPS = (
    (rb"\w(\[\[[\w.]+\](?:, ?\[[\w.\[\]]{1,200}?\])*\])(?=\])", b""),  # [Func[[A], [B]]]
    (rb"(?im)\b(?:break|continue) ([a-z]\w*)(?= *(?:[;}]|$))", b""),
    (rb"(?i)\s(-[ci](?:not)?in)\s", b"-in"),
    (rb"(?im)^[ \t]*enum \w+ *(: *[\w.]+)", b""),
    (rb"\w(\(\))\[", b"__"),
    (rb"\}(\?)[.\[]", b""),
    (rb"\\(\$\w+|\$\([^()\n]*\))", b"_"),  # in a bare path
    (rb" (->) ", b"_"),
    (rb"(,) -[A-Z][a-z]+ ", b""),
)
_MISREAD = (
    # Callers leave a function's scope out.
    (
        rb"(?im)^([ \t]*(?:function|filter) +)((?:\w+:)+)",
        lambda found: found[1].ljust(len(found[0])),
    ),
    # The grammar takes `param` for a command, unless its bracket is on the same line.
    (rb"(?im)^([ \t]*param[ \t]*)(\n\s*)\(", rb"\1(\2 "),
)


def _simplified(data: bytes) -> bytes:
    """With empty strings in plain quotes, and without the other syntax that trips the grammar."""
    source = data.decode("utf-8", "replace")
    parts: list[bytes] = []
    done = 0
    for start, stop, is_comment in lex(source):
        if not is_comment and source[start] not in "`$" and stop < len(source):
            inside = re.sub(rb".", b" ", source[start:stop].encode()[1:-1])
            parts += (source[done:start].encode(), b"'%s'" % inside)
            done = stop
    return overwriting(*_GAPS)(b"".join(parts) + source[done:].encode())


def _definitions_exposed(root: Node, data: bytes) -> bytes:
    for pattern, replacement in _MISREAD:
        data = re.sub(pattern, replacement, data)
    return data


POWERSHELL = Language(
    name="powershell",
    comments=(HASH, Comment("<#", "#>")),
    structure=Grammar(
        "tree_sitter_pwsh:language",
        queries=("powershell",),
        top_kinds=("class",),
        receivers=("$this",),
        script=True,
        preprocess=_simplified,
        expose=_definitions_exposed,
        lexer=lex,
        trust_lexer=True,
    ),
    pragma=r"(?i:requires +-|AnsibleRequires |(end)?region\b)",
    head_pragma=r"(?i)^\s*#\s*(Ansible)?requires +-|<#PSScriptInfo",
    lone_doc=_HELP,
    unsafe_in_label=r"<#|#>|`|(?i:#\s*requires|SIG #)",
    head=r"(?i:using .*\s*)+",
    size_limit=SizeLimit(1_500_000),
    hazards=(_SIGNED, _OPENS_ITSELF, CELLS),
)
