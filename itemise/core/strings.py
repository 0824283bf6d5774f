"""Small helpers for text that is shown to people."""

import re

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
