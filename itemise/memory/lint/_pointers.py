"""Pointers to a line of a file, told apart from a host and its port."""

import re
from collections.abc import Iterator

from itemise.memory.lint._entries import Entry
from itemise.memory.lint._fault import Fault
from itemise.memory.lint._offers import file_in_project
from itemise.memory.lint._sentences import before, is_example, without_urls
from itemise.parsers._registry import EXTENSIONS

_ADVICE = "points at a line, which the next edit moves; name the function or section instead"
_OTHER_EXTENSIONS = (
    "astro bat clj cmake conf cshtml dart erb erl ex exs fs gd gql gradle graphql groovy hbs hs j2"
    " jl json jsonc kt kts lua m md mdc mdx mk ml mm nim nix pl pm prisma properties proto ps1 r"
    " razor rst sass scala sol svelte swift tex tf twig txt vb zig zsh"
)
_EXTENSIONS = {suffix[1:] for suffix in EXTENSIONS} | set(_OTHER_EXTENSIONS.split())
_BARE_NAMES = ("Makefile", "Dockerfile", "Gemfile", "Rakefile", "Jenkinsfile", "Justfile")
_ALSO_DOMAINS = ("cc", "java", "md", "mk", "ml", "mm", "pl", "pm", "properties", "py", "rs", "sh")
_LOW_PORTS = (21, 22, 25, 53, 80, 389, 443, 465, 587, 636, 993)
_PRODUCT = re.compile(r"(?i)(?:node|next|nuxt|vue|react|nest|express|three|chart|d3|ember)\.js")

# Not \w, as Chinese and Japanese put no space before a path.
_LETTER = r"[A-Za-z0-9_\u00c0-\u052f./\\~@+-]"
_PATH = rf"(?<!{_LETTER})(?P<path>(?:[A-Z]:\\)?{_LETTER}{{1,300}}+)"
_LINES = r"~?(?P<line>[1-9]\d{0,6})(?:[-\u2013]L?\d{1,7})?"
_END = r"(?![A-Za-z0-9%]|\.\d)"
_FORMS = (
    re.compile(rf"{_PATH}(?P<colon>:){_LINES}(?::\d{{1,4}})?{_END}(?!/[a-z])"),
    re.compile(rf"{_PATH}(?:[#:]|`? \(?)L{_LINES}{_END}"),
    re.compile(rf"{_PATH}\((?P<line>[1-9]\d{{0,6}}), ?\d{{1,4}}\)"),
    re.compile(rf"{_PATH}[`\"]?[,:]? \(?(?:(?:at|on|around|near) )?~?[Ll]ines? {_LINES}{_END}"),
    re.compile(rf"\b[Ll]ines? {_LINES} (?:of|in) (?:the )?(?:file )?`?{_PATH}"),
)
# These take a line as an argument, so the text shows how to call them.
_COMMAND = re.compile(r"`[^`]*\b(?:rspec|(?:mix|rails|playwright) test|vitest|cucumber) [^`]*$")


def pointer_faults(entry: Entry) -> Iterator[Fault]:
    text = without_urls(entry.text)
    found: dict[str, Fault] = {}
    for match in (match for form in _FORMS for match in form.finditer(text)):
        path, line = match["path"].rstrip(".").replace("\\_", "_"), int(match["line"])
        path = path.replace("\\", "/").removeprefix("@")
        name = path.rpartition("/")[2]
        if not _is_file_name(name) or _is_illustration(text, match.start(), path):
            continue
        if "colon" in match.re.groupindex and _could_be_host(path, line):
            continue
        end = match.end() - match[0].endswith(".")
        fault = entry.fault("line-pointer", match.start(), end, _ADVICE, f"{name}:{line}")
        # A link gives one pointer twice, and its target has the fuller path.
        earlier = found.get(fault.name)
        if not (earlier and earlier.pointer and len(earlier.pointer[0]) >= len(path)):
            found[fault.name] = fault._replace(pointer=(path, line))
    return iter(found.values())


def _is_file_name(name: str) -> bool:
    stem, _, extension = name.rpartition(".")
    return name in _BARE_NAMES or (bool(stem) and extension.lower() in _EXTENSIONS)


def _is_illustration(text: str, at: int, path: str) -> bool:
    is_shown = is_example(text, at) or _COMMAND.search(before(text, at)) or "path/to/" in path
    return bool(is_shown) and not file_in_project(path)


def _could_be_host(path: str, number: int) -> bool:
    """Or a product and its version. `deploy.sh:443` is a pointer only if there is such a file."""
    if "/" in path or "_" in path:
        return False
    is_port = number in _LOW_PORTS or number >= 1024
    extension = path.rpartition(".")[2].lower()
    if path.count(".") == 1 and extension in ("py", "java", "md"):
        is_port = number >= 5000  # hardly a host has such a name, but `app.py:8000` may serve one
    is_host = "@" in path or (extension in _ALSO_DOMAINS and is_port)
    return bool(is_host or _PRODUCT.fullmatch(path)) and not file_in_project(path)
