"""The places that a pasted text points at: the frames of tracebacks, and paths with lines."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

# A path starts after a space or a quote, so that a long line is not searched from each character.
_PATH = r"(?<![\w./\\@~+-])(?P<path>[\w./\\@~+-]{0,300}\.\w{1,6})"
_LINE = r"(?P<line>\d{1,7})"
_INNERMOST_LAST = (
    rf'File "(?P<path>[^"\n]{{1,300}})", line {_LINE}(?:, in (?P<name>[\w.<>]+))?',  # Python
    rf"{_PATH}:{_LINE}[:,] in (?P<name>[\w.<>]+)",  # pytest, and IPython 8
    rf"{_PATH}(?P<line>) in (?P<name>[\w.<>]+)\(",  # IPython 7
    # pytest's long style prints the function, and then where it is.
    rf"^ +(?:async )?def (?P<name>\w+)\(.*\n(?:(?:[ >E].*)?\n){{0,200}}?{_PATH}:{_LINE}: ?\w*$",
)
_INNERMOST_FIRST = (
    # Node.js and Chrome
    rf"\bat (?:async )?(?P<name>(?:new )?[\w$.#<>]+)(?: \[as \w+\])? \((?P<path>[^\n(]{{1,300}}?)"
    rf"(?:\?[^\s:]*)?:{_LINE}:\d+\)",
    rf"\bat (?P<name>)(?P<path>[^\s(]{{1,300}}):{_LINE}:\d+",
    rf"(?<![\w$.])(?P<name>[\w$.]+)@(?P<path>\S{{1,300}}?):{_LINE}:\d+",  # Firefox and Safari
    rf"\bat (?:[\w.@-]*/){{0,2}}(?P<name>[\w$.<>]+)\((?P<path>[\w$]+\.\w+):{_LINE}\)",  # Java
    rf"^[ \t]*(?P<name>[^\s(]\S{{0,300}})\([^()\n]*\)\r?\n\s+(?P<path>\S+\.go):{_LINE}",  # Go
)
_MENTION = rf'{_PATH}(?P<name>)(?:(?::|#L|\(|"?,? (?:at |on )?line ){_LINE})?'
_MOST_LINES_BETWEEN = 12  # frames that are further apart belong to different tracebacks
_NEXT_FRAME = "_ _ _ _"  # as pytest parts them
_MARKED = re.compile(r"(?m)^>(.*)")  # the line that ran, in pytest's long style
_NEXT_ERROR = re.compile(r"Caused by: |Error(?::| \[)")  # its frames follow it
_UNNAMED = re.compile(r"<\w+>|func\d+|lambda|\d+|Object|exports|module|prototype|static")


class Frame(NamedTuple):
    path: tuple[str, ...]  # its folders and its name, perhaps on another machine
    line: int  # 0 if none is given
    name: tuple[str, ...]  # the parts of the function's qualified name, if it is given
    code: str  # in Python's tracebacks, the line that ran


def tracebacks(text: str) -> Iterator[list[Frame]]:
    """Each with its innermost frame first. A path that is only mentioned is one by itself."""
    for patterns in (_INNERMOST_LAST, _INNERMOST_FIRST, [_MENTION]):
        found: list[re.Match[str]] = []
        for pattern in patterns:
            matches = list(re.finditer(pattern, text, re.MULTILINE))
            text = re.sub(pattern, lambda m: re.sub(".", " ", m[0]), text, flags=re.MULTILINE)
            found += matches
        runs: list[list[Frame]] = []
        end = 0
        for match in sorted(found, key=re.Match.start):
            between = text[end : match.start()]
            is_apart = between.count("\n") > _MOST_LINES_BETWEEN and _NEXT_FRAME not in between
            is_next = patterns is _INNERMOST_FIRST and _NEXT_ERROR.search(between)
            if not runs or is_apart or is_next or _MENTION in patterns:
                runs.append([])
            runs[-1].append(_frame(match))
            end = match.end()
        yield from (run[::-1] if patterns is _INNERMOST_LAST else run for run in runs)


def _frame(match: re.Match[str]) -> Frame:
    path = re.split(r"[/\\]+", match["path"])
    written = (match["name"] or "").rpartition("/")[2]
    name = re.findall(r"<\w+>|#?\w+", re.sub(r"\[.*\]", "", written))
    if match["path"].endswith(".java"):
        # The package gives the folders.
        path = [*(part for part in written.split(".")[:-2]), *path]
        name = [path[-1].removesuffix(".java") if part == "<init>" else part for part in name]
    if name[:1] == ["new"]:
        name = [*name[1:], "constructor"]
    below = "".join(match.string[match.end() : match.end() + 300].split("\n")[1:2])
    ran = _MARKED.findall(match[0]) or [below]
    named = tuple(part for part in name if not _UNNAMED.fullmatch(part))
    return Frame(tuple(path), int(match["line"] or 0), named, ran[-1].strip())


def lines_meant(frames: Iterable[Frame], path: str, lines: Mapping[int, str]) -> set[int]:
    """Which of these lines of a file the frames stand on. Their code counts before their number."""
    finder, found = PathFinder([path]), set()
    for frame in frames:
        if frame.line and finder.files(frame.path):
            same = [n for n, line in lines.items() if frame.code and line.strip() == frame.code]
            found.add(min(same, key=lambda n: abs(n - frame.line), default=frame.line))
    return found & lines.keys()


class PathFinder:
    """Finds the project's file for a path that may start anywhere."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            self._by_name[_stem(path.rpartition("/")[2])].append(path)

    def files(self, given: tuple[str, ...]) -> list[str]:
        """Those that share the longest ending with it."""
        shared = {
            path: _shared(given, path.split("/"))
            for path in self._by_name.get(_stem(given[-1]), ())
        }
        most = max(shared.values(), default=0)
        return [path for path, count in shared.items() if count == most and count]


def _stem(name: str) -> str:
    """A traceback names the JavaScript that TypeScript became."""
    return re.sub(r"\.[cm]?[jt]sx?$", ".js", name)


def _shared(given: tuple[str, ...], own: list[str]) -> int:
    count = 1
    while count < min(len(given), len(own)) and given[-count - 1] == own[-count - 1]:
        count += 1
    # Another library's `utils.py` is not this project's.
    is_installed = {"site-packages", "dist-packages", "node_modules", "mod"}.intersection(given)
    library = is_installed or any(re.fullmatch(r"python[\d.]*|Lib", part) for part in given)
    return 0 if library and count == 1 and len(own) > 1 and not {*given} & {*own[:-1]} else count
