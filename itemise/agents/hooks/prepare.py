"""The hook that tells an agent, with each prompt, where `context` would start."""

import re
import signal
from contextlib import suppress

from itemise.core.strings import harmless, shorten
from itemise.search.synonyms import FILLER
from itemise.search.words import stem, words

_MOST_BYTES = 1400  # the client's own words round them make it 1,500
_MOST_SECTIONS = 5
_MOST_JUDGED = 10_000  # characters of a prompt
_MOST_SECONDS = 8  # the index is saved as it grows, so a later prompt finds the rest done
_HEADING = "itemise: the likeliest code for this request. `itemise show ADDRESS` prints a section."
# What people say to an agent whatever the code is about.
_SMALL_TALK = """
    yes no not never ok okay sure thanks please hello hi sorry good great fine nice perfect right
    wrong better go ahead continue proceed again try now look done stop start finish wait keep let
    undo revert commit push pull merge branch diff git github pr review run rerun test fix change
    make add remove use read write show tell give see check double think know want need mean mind
    say ask get put take leave left clean work explain summarize summary sounds still just too also
    all everything anything something nothing else same other both one first second last next step
    option more less much many only very here before after back off down way thing time file code
    error problem issue output result agent sub don didn doesn isn won ll ve re m d
"""
_NAME = r"\w_\w|[a-z](?!Hub|Lab)[A-Z]|\w\(\)|`\w|\w\.\w+[#:]\w|\w\w\.[a-z]{1,4}\b"


def starting_points(prompt: str) -> str:
    """Nothing if no match is good, or if the prompt is not about code."""
    prompt = prompt.strip()
    if re.match(r"/[\w:-]+(\s|$)", prompt):  # a command of the client
        return ""
    meant = _stems(prompt[:_MOST_JUDGED]) - _stems(_SMALL_TALK)
    has_name = bool(re.search(_NAME, prompt))
    if len(meant) < 2 and not has_name:
        return ""
    from itemise.operations.context import starting_sections
    from itemise.operations.find import MAX_CHARACTERS
    from itemise.sidecars.blanks import without_blank
    from itemise.workspace.project import project_top
    from itemise.workspace.walk import display

    lines, room, is_about_code = [_HEADING], _MOST_BYTES - len(_HEADING), has_name
    with suppress(_TooSlow):
        _set_alarm(_MOST_SECONDS)
        top = display(project_top())
        for each in starting_sections(prompt[:MAX_CHARACTERS], top, _MOST_SECTIONS):
            name, said = each.section.name, without_blank(each.section.description)
            # Any words at all are somewhere in a large project's code, so they must say what it is.
            is_about_code |= bool(meant & _stems(name)) or len(meant & _stems(said)) > 1
            said = shorten(said or name, 120)
            if said.startswith(name.rpartition(".")[2] + "("):
                said = name + said[said.index("(") :]
            said = said if name in said else f"{name}: {said}"
            line = harmless(f"{each.address} lines {each.section.start}-{each.section.end} {said}")
            if (room := room - len(line.encode(errors="replace")) - 2) >= 0:
                lines.append(line)
    _set_alarm(0)
    return "\n".join(lines) if lines[1:] and is_about_code else ""


def _stems(text: str) -> set[str]:
    return set(map(stem, set(words(text)) - FILLER))


class _TooSlow(BaseException):
    """Not an Exception, which would be taken for the fault of one file."""


def _set_alarm(seconds: int) -> None:
    def give_up(*_: object) -> None:
        raise _TooSlow

    if hasattr(signal, "alarm"):  # elsewhere the client's own time limit ends the hook
        signal.signal(signal.SIGALRM, give_up)
        signal.alarm(seconds)
