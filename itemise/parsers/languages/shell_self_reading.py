"""Whether a shell script may read its own text.

Each mention of its path is followed through variables, functions and substitutions. Any use that is
not known to leave the file unread is a sign.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node


class _Value(Enum):
    PATH = auto()
    # These two are handed to all sorts of commands for messages, so only a known reader counts.
    NAME = auto()
    LINE_NUMBER = auto()


_OWN_PATH = (
    r"\$0|\$\{(?:0\b|\.sh\.file|\(%\):-%[xN])|\$\{?BASH_(?:SOURCE|ARGV0?)\b|/fd/255\b"
    r"|(?<==)BASH_SOURCE\b|\$\{?ZSH_(?:ARGZERO|SCRIPT)\b"
)
_LINE_NUMBER = r"\$\{?(?:BASH_)?LINENO\b|(?<![\w${])(?:BASH_)?LINENO\b(?!=)"
_READER = (
    r"(?:g?sed|[gmn]?awk|[efzg]?grep|rg|g?head|g?tail|[bz]?cat|tac|nl|cut|dd|wc|less|more|od|xxd"
    r"|strings|sort|fold|c?split|ed|perl|ruby|python[\d.]*|pod2\w+|cksum|(?:md5|sha\d*)sum|cmp)"
)
_IS_FLAG = re.compile(r"--?[\w-]*").fullmatch
_TAKES_A_PATTERN = re.compile(r"g?sed|[gmn]?awk|[efzg]?grep|rg")
# In a string that may be run later: what stands before the path, on its line.
_READS_WHAT_FOLLOWS = re.compile(
    rf"""(?:^|[;|&("'`]|\b(?:if|then|do|else)\s)\s*(?:/\S*/)?{_READER}\s"""
    r"""(?:'[^']*'|"[^"]*"|[^;|&])*+$|(?:\s<\s*|\bopen\b.{0,20}?|\bread\w*\()\\?["']?$"""
)
_OWN_FOLDER = rb"dirname|%/\*|pwd|script_?dir|\$\{?(?:dir|here)\b"
_SHELLS = {"sh", "bash", "dash", "ash", "ksh", "zsh", "mksh", "shell"}
_RUNS_STRINGS = _SHELLS | {"eval", "trap", "alias", "su", "ssh", "watch"}
_TAKES_AN_OPERAND = {"su", "runuser", "gosu", "su-exec", "flock", "chroot", "timeout"}
_RUNS_A_COMMAND = (
    _TAKES_AN_OPERAND
    | {"exec", "command", "builtin", "env", "sudo", "doas", "pkexec", "nohup", "setsid", "nice"}
    | {"ionice", "time", "stdbuf", "xargs", "busybox", "fakeroot", "unshare", "setpriv"}
)
_RESOLVES_A_PATH = {"realpath", "grealpath", "readlink", "greadlink", "cygpath", "wslpath"}
_PRINTS_ITS_ARGUMENT = _RESOLVES_A_PATH | {"echo", "printf", "print", "expr", "ls", "which", "type"}
_LEAVES_UNREAD = (
    _SHELLS
    | {"dirname", "cd", "pushd", "test", "[", ":", ".", "source", "unset", "exit", "return"}
    | {"logger", "getopt", "chmod", "chown", "touch", "rm", "ln", "stat", "mkdir", "mktemp"}
    | {"pgrep", "pkill", "pidof", "killall", "complete"}
    # By custom these print a message, and are often defined in another file.
    | {"die", "error", "err", "fatal", "fail", "warn", "warning", "info", "log", "debug"}
)
_COMPARISONS = {"test_command", "case_statement", "case_item"}
_WORD_PARTS = {"string", "translated_string", "concatenation"}


def signs(text: str, name: str) -> Iterator[int]:
    own_name = rf"(?<![\w.$-]){re.escape(name)}(?![\w./-])"
    mentions = [(_OWN_PATH, _Value.PATH), (own_name, _Value.NAME)]
    mentions.append((_LINE_NUMBER, _Value.LINE_NUMBER))
    if any(re.search(pattern, text) for pattern, _ in mentions):
        yield from sorted(_Tracer(text).reading_rows(mentions))


def _text(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _ancestors(node: "Node") -> Iterator["Node"]:
    while node.parent:
        node = node.parent
        yield node


def _program(word: str) -> str:
    """`sed`, however it is spelled: `/bin/sed`, `"$SED"` or `${SED:-sed}`."""
    found = re.search(r"([\w.:\[-]+?)(?::?-[^\s}]*\}|\})?[\"']?$", word)
    return found[1].lower() if found else ""


def _command_of(node: "Node") -> str:
    command = next((above for above in _ancestors(node) if above.type == "command"), None)
    return _program(_text(command.child_by_field_name("name"))) if command else ""


def _is_reader(program: str) -> bool:
    return bool(re.fullmatch(_READER, program))


def _without_wrappers(words: list[str]) -> list[str]:
    """The command that `exec`, `sudo -u root` and their like run, as far as `words` go."""
    is_operand = False
    for index, word in enumerate(words):
        program = _program(word)
        if program in _RUNS_A_COMMAND:
            is_operand = program in _TAKES_AN_OPERAND
        elif index == 0 or _is_reader(program):
            return words[index:]
        elif word.startswith("-"):
            is_operand |= word in ("-u", "-g", "-a", "-n")
        elif is_operand or re.match(r"""["']?\w+=|\d""", word):
            is_operand = False
        else:
            return words[index:]
    return []


class _Tracer:
    def __init__(self, text: str) -> None:
        import tree_sitter
        import tree_sitter_bash

        self._data = text.encode(errors="replace")
        parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))
        self._root = parser.parse(self._data).root_node
        self._functions = {
            _text(function.child_by_field_name("name")).lower(): function
            for node in self._nodes(r"\( *\)|\bfunction\b", self._root)
            if (function := node[0].parent) and function.type == "function_definition"
        }
        folders = re.findall(rb"\b(\w+)=[^\n;]{0,80}?(?:%b)" % _OWN_FOLDER, self._data)
        folder = b"|".join([_OWN_FOLDER, *(rb"\$\{?%b\b" % name for name in folders)])
        self._own_folder = re.compile(rb"(?i)(?:%b).*/[\"']?$" % folder)
        # A pattern, the value that its matches stand for, and where to look for them.
        self._searches: list[tuple[str, _Value, Node]] = []

    def reading_rows(self, mentions: list[tuple[str, _Value]]) -> set[int]:
        self._searches = [(pattern, value, self._root) for pattern, value in mentions]
        rows = set()
        for pattern, value, scope in self._searches:  # which grow as the value is passed on
            for node, start, stop in self._nodes(pattern, scope):
                if self._mention_is_read(node, start, stop, value):
                    rows.add(self._data.count(b"\n", 0, start))
        return rows

    def _nodes(self, pattern: str, scope: "Node") -> Iterator[tuple["Node", int, int]]:
        compiled = re.compile(pattern.encode(errors="replace"))
        for found in compiled.finditer(self._data, scope.start_byte, scope.end_byte):
            last = found.end() - 1
            if node := self._root.descendant_for_byte_range(last, last + 1):
                yield node, found.start(), found.end()

    def _search(self, pattern: str, value: _Value, scope: "Node | None" = None) -> None:
        if (search := (pattern, value, scope or self._root)) not in self._searches:
            self._searches.append(search)

    def _assign(self, variable: str, value: _Value) -> None:
        if name := re.match(r"\w+", variable):
            bare = rf"|(?<![\w${{])\b{name[0]}\b(?=[^\n]*\)\))" * (value is _Value.LINE_NUMBER)
            self._search(rf"\$\{{?{name[0]}\b{bare}", value)

    def _mention_is_read(self, node: "Node", start: int, stop: int, value: _Value) -> bool:
        if node.type == "comment":
            return False
        holder = node.parent
        if holder and holder.type == "subscript":
            holder = holder.parent
        if holder and holder.type in ("simple_expansion", "expansion"):
            rest = self._data[stop : holder.end_byte].decode(errors="replace")
            operator = re.sub(r"^\[[^\]]*\]", "", rest)
            if value is not _Value.LINE_NUMBER and re.match(r'%%?(\\?/|\[/|"?\$)|/"?\$', operator):
                return False  # what is left is its folder
            is_name = value is _Value.PATH and operator.startswith("##*")
            return self._is_read(holder, _Value.NAME if is_name else value)
        if holder and holder.type == "command_name" and holder.parent:
            is_function = _text(node).lower() in self._functions
            return is_function and self._output_is_read(holder.parent, value)
        is_whole = self._data[stop : node.end_byte] in (b"", b"'")
        if is_whole and node.type != "heredoc_body" and not re.search(r"\s|\$", _text(node)):
            return self._is_read(node, value)
        if node.type == "raw_string" and _command_of(node) not in {"", *_RUNS_STRINGS}:
            return False  # such as awk's own $0
        return value is _Value.PATH and self._is_read_in_text(start, node)

    def _is_read_in_text(self, offset: int, text: "Node") -> bool:
        start = max(self._data.rfind(b"\n", 0, offset) + 1, offset - 300)
        if text.type == "string_content" and text.parent:
            text = text.parent
        if text.type in _WORD_PARTS:
            start = max(start, text.start_byte)
        return bool(_READS_WHAT_FOLLOWS.search(self._data[start:offset].decode(errors="replace")))

    def _is_read(self, node: "Node", value: _Value) -> bool:
        """Follow the value that `node` has to where it is used."""
        is_number, offset = value is _Value.LINE_NUMBER, node.start_byte
        for parent in _ancestors(node):
            kind = parent.type
            if kind in _WORD_PARTS and not is_number and not self._ends_word(node, parent):
                return value is _Value.PATH and self._is_read_in_text(offset, parent)
            is_name_in_word = value is _Value.NAME and kind in _WORD_PARTS
            if is_name_in_word and self._own_folder.search(self._data, parent.start_byte, offset):
                value = _Value.PATH
            if kind in ("variable_assignment", "for_statement"):
                self._assign(_text(parent.named_children[0]), value)
                return False
            if kind == "expansion" and (default := re.match(r"\$\{(\w+):?=", _text(parent))):
                self._assign(default[1], value)
            elif kind == "command":
                return node.type != "command_name" and self._argument_is_read(node, parent, value)
            elif command := _command_past_redirect(node, parent):
                return self._argument_is_read(node, command, value)
            elif kind == "file_redirect":
                return not is_number and ">" not in _text(parent)[: offset - parent.start_byte]
            elif kind == "herestring_redirect" and parent.parent:
                return self._input_is_read(parent.parent, value)
            elif kind in _COMPARISONS or kind.endswith("_command"):
                return False
            elif kind == "heredoc_body":
                return value is _Value.PATH and self._is_read_in_text(offset, parent)
            elif kind == "ERROR":
                return self._is_read_in_text(offset, parent)
            node = parent
        return False

    def _ends_word(self, node: "Node", word: "Node") -> bool:
        """Whether the word may still name the file, unlike `$0.log` and `Usage: $0`."""
        before = self._data[word.start_byte : node.start_byte]
        after = self._data[node.end_byte : word.end_byte]
        is_message = re.search(rb"\s", re.sub(rb"[$`].*", b"", before))
        return after.strip(b"\"'") in (b"", b".sh", b".bash") and not is_message

    def _argument_is_read(self, argument: "Node", command: "Node", value: _Value) -> bool:
        words = [command.child_by_field_name("name"), *command.children_by_field_name("argument")]
        before = [_text(word) for word in words if word and word.start_byte < argument.start_byte]
        before = _without_wrappers(before)
        if not before:
            return self._output_is_read(command, value)  # it runs itself, or is `command -v`
        program = _program(before[0])
        if program in _SHELLS and any(re.fullmatch(r"-\w*c", word) for word in before):
            return value is _Value.PATH and bool(_READS_WHAT_FOLLOWS.search(" ".join(before)))
        if function := self._functions.get(program):
            self._search(r"\$\{?[1-9@*]", value, function)
            if re.search(r"\bfor \w+\s*(;|\n|do\b)", _text(function)):
                return value is _Value.PATH  # the loop takes the arguments without naming them
            return False
        if program == "set":
            self._search(r"\$\{?[1-9@*]", value)
            return False
        if program == "printf" and len(before) > 2 and before[1] == "-v":
            self._assign(before[2], value)
            return False
        if program == "basename":
            return self._output_is_read(command, _Value.NAME)
        if program in _PRINTS_ITS_ARGUMENT:
            return self._output_is_read(command, value)
        if value is _Value.PATH:
            return program not in _LEAVES_UNREAD
        is_first = argument.parent == command and all(map(_IS_FLAG, before[1:]))
        is_pattern = is_first and _TAKES_A_PATTERN.fullmatch(program)
        return _is_reader(program) and not (is_pattern and value is _Value.NAME)

    def _output_is_read(self, command: "Node", value: _Value) -> bool:
        node = command
        for parent in _ancestors(command):
            if parent.type == "pipeline":
                later = [n for n in parent.named_children if n.start_byte > node.start_byte]
                if any(self._runs_with_input(stage, value) for stage in later):
                    return True
                if later and value is _Value.PATH and not re.search("real|link", _text(later[-1])):
                    value = _Value.NAME  # a filter such as sed cuts out its name or its folder
            elif parent.type == "redirected_statement" and _is_sent_away(parent):
                return False
            elif parent.type == "command_substitution":
                return self._is_read(parent, value)
            elif parent.type == "process_substitution":
                readers = (a for a in _ancestors(parent) if a.type == "redirected_statement")
                return any(self._runs_with_input(reader, value) for reader in readers)
            elif parent.type == "function_definition":
                name = re.escape(_text(parent.child_by_field_name("name")))
                self._search(rf"(?<![\w$-]){name}(?![\w-])(?!\s*\(\s*\))", value)
                return False
            node = parent
        return False

    def _input_is_read(self, command: "Node", value: _Value) -> bool:
        return self._runs_with_input(command, value) or self._output_is_read(command, value)

    def _runs_with_input(self, stage: "Node", value: _Value) -> bool:
        """Whether a command that gets the path as its input hands it to one that reads it."""
        text = _text(stage)
        for variable in re.findall(r"\bread(?: +-\w+)* +(\w+)", text):
            self._assign(variable, value)
        return value is _Value.PATH and bool(re.match(r"xargs\b(?!.*\b(dir|base)name\b)", text))


def _command_past_redirect(word: "Node", redirect: "Node") -> "Node | None":
    """The grammar gives the last word of `sed >&2 9q "$0"` to the redirection, not the command."""
    words = redirect.children_by_field_name("destination")[1:]
    if redirect.type == "heredoc_redirect":
        words = redirect.children_by_field_name("argument")
    if word not in words or redirect.parent is None:
        return None
    command = redirect.parent.child_by_field_name("body")
    while command and command.type != "command":
        command = command.named_children[-1] if command.named_children else None
    return command


def _is_sent_away(statement: "Node") -> bool:
    redirects = statement.children_by_field_name("redirect")
    return any(re.match(r"1?>", _text(redirect)) for redirect in redirects)
