"""Small helpers for text that is shown to people."""

import re

# For `bytes.translate`: all but ASCII letters, digits and underscores become spaces.
ONLY_WORDS = bytes(b if bytes([b]).isalnum() or b == ord("_") else ord(" ") for b in range(256))
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f]")


def one_line(text: str) -> str:
    """Drop line breaks, control characters and direction overrides."""
    text = " ".join(text.split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))


def shorten(text: str, width: int) -> str:
    if len(text) <= width:
        return text
    head = text[: width - 2]
    whole_words = head.rpartition(" ")[0]
    return (whole_words if len(whole_words) > width // 2 else head[:-1]).rstrip(" ,;:.") + "..."


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def harmless(text: str) -> str:
    """File names and descriptions are other people's text, and must not steer the terminal."""
    return _CONTROL.sub("\ufffd", text)


def line_ranges(runs: list[range], most: int = 8) -> str:
    """Runs of 0-based rows, as in "lines 4, 10-12"."""
    names = [f"{run.start + 1}" + f"-{run.stop}" * (len(run) > 1) for run in runs[:most]]
    more = f" and {count(sum(map(len, runs[most:])), 'other')}" if runs[most:] else ""
    return f"line{'s' * (sum(map(len, runs)) > 1)} {', '.join(names)}{more}"


def without_brackets(text: str) -> str:
    return " ".join(re.sub(r"[()\[\]{}]", " ", text).split())


def dotted_name(word: str) -> str:
    """A name as the code spells it, such as `Box<T>::get`, as it stands in an address."""
    if "::" in word and not any(map(str.isalnum, word)):  # an operator of Scala's
        return word
    found = re.search(
        r"(?:(?<![\w$])operator ?(?:\(\)|\[\]|[^\w\s.:\[(]+)|operator \w+ ?\[\]|^\[\]=?)$", word
    )
    path, operator = (word[: found.start()], found[0]) if found else (word, "")
    path = re.sub(r"(?<=\w)(?<!operator)<.*?>(?=::|$)", "", path).replace("::", ".")
    path = without_brackets(path.replace("[", ".").replace("]", "").strip("."))
    return ".".join(filter(None, (path, operator)))
