"""Sentences, banner titles and labels, taken from what the author wrote."""

import re
from functools import cache, lru_cache
from itertools import dropwhile

from itemise.core.strings import one_line, shorten
from itemise.parsers.language import Language

_COMMENT_OPENER = re.compile(
    r"\s*(?:#>$|##@(?= )|<?#+:?|//+!?|/\*+!?|\*+(?!/)|<!--|--(?![->])|;+|=begin|=end)?"
)
_CLOSING_ANGLE = re.compile("(?:--|#)>$")
_DOC_MARKUP = re.compile(
    r'</?(?:summary|p|para|code|c|tt|b|i|em|strong)>|<(?:see|\w*paramref) \w+="([^"]*)" ?/>'
)
_DOC_HEADING = re.compile(
    r"(Arg(ument)?s|Parameters|Returns|Raises|Examples?|Attributes):?$|<(param|returns|inheritdoc)"
    r"|\.(?i:description|parameter|example|inputs|outputs|notes|link)\b"
)
_RULE = re.compile(r"([-=*#/~_+;\u2500-\u257f])(?: ?\1){2,}")
_DOC_OPENER = re.compile(r"\s*/\*\*(?!\*)")
_DECORATION = " \t-=*#/~_+<>|;" + "".join(map(chr, range(0x2500, 0x2580)))
_NAMED_BANNER = re.compile(r"(?:#?region\b|MARK:|%%|SECTION:)[\s-]*(.+)")
_FIELD = re.compile(r"@\w|:\w[^:]*:(\s|$)|>>>|\.\. |[A-Z][a-z]+( [a-z]+)?:$|[-*] |\w+ -- ")
_DESCRIPTION_TAG = re.compile(r"[@\\](?:description|desc|summary|classdesc|brief)\s+")
_INLINE_LINK = re.compile(r"\{@(?:link\w*|code)\s+([^}|\s]+)[^}]*\}")
_JAVADOC_GENERIC = re.compile(r"&lt;([\w ,.?]+)&gt;")  # as Javadoc must write List<User>
_NUMBERING = re.compile(r"\d+(\.\d+)*\. ")
_SENTENCE_END = re.compile(r"。|[.!?](?<!\.\..)(?=\s)")
_ABBREVIATION = re.compile(
    r"\b(?:[Ee]\.?g|[Ii]\.?e|[Cc]f|vs|viz|approx|incl|excl|esp|[Ff]ig|Mrs?|Dr|et al"
    r"|a\.k\.a|w\.r\.t|[Nn]\.[Bb]|U\.S)$"
)
# These also end sentences, so the word after them decides.
_SHORTENED_WORD = re.compile(r"\b(?:etc|(?i:no|max|min|sec|vol|pp|misc|ver|ref|resp|eq|inc|std))$")
_INITIAL = re.compile(r"(?:\b[A-Z][a-z]+|\b[A-Z]\.|\bby) [A-Z]$")
_NEW_SENTENCE = re.compile(r"(?:This|These|The|It|If|Note|Returns?|Use|We) [a-z]")
_UNFINISHED = re.compile(r"(?:[^\w)'\"`]|\b(?:an?|the|of|to|in|on|by|for|from|with|and|or|see))$")
_CLOSING_DECORATION = re.compile(r" (?:#+|[-=*/~]{2,})$")
_OPENING_DECORATION = re.compile(r"[-=*~]{2,} ")
_RDOC_HEADING = re.compile(
    r"=+ (?:Description|Synopsis|Overview|Summary)$|:?call-seq:$|\.(?i:synopsis|description)$"
)
_DEPRECATED = re.compile(r"\W*deprecated\W*$", re.IGNORECASE)
_ROLE = re.compile(r"(?::\w+)+:`(?:~(?:\w+\.)*|[.!])?([^`<]+?)(?: ?<[^`]*>)?`|``([^`]+)``")
_DIVIDER = re.compile(r"(?i)(?:public|private|protected|static|[gs]etters)(?: methods)?|\+--.*")
_VERB = re.compile(r"(?!(?:is|as|this) )[a-z]+s ")
_ASIDE = re.compile(
    r"(?i:end(?: of\b|$)|usage:|(?:maintained|written|contributed) by"
    r"|(?:adapted|copied|taken|borrowed) from)|\$\w+:|(?:[Ss]ee:? )?https?://"
)
_REMINDER = re.compile(
    r"(TODO|FIXME|XXX|HACK)\b|Copyright\b|SPDX-|\d+(\.\d+)*\.? SECTION:|end of \d|[\d.]+ \S+\(\)"
)
_CODE = re.compile(
    r"[\w.\[\]'\"]+ [-+|]?= \S|[\w.]+\(.*\);?$|.*[{}]$|.*\);$"
    r"|(def|class|if|for|while|elif) .*[):]:$"
    r"|(def|class) \w+.*:$|(import [\w.]+|from [\w.]+ import .*)$|(const|let|var) \w+ ="
)
_CALL_SHAPE = re.compile(r"[\w.]+\(.*\)\s*(-+>.*)?$|-+> ")
_OPEN_CALL = re.compile(r"[\w.]+\([^)]*,$")
# Our own syntax, editors' modelines, scanners' pragmas and the openers of template tags.
_UNSAFE_ANYWHERE = r"\[calls:|\b(vim?|ex):|-\*-|NOSONAR|@generated|\{[{%#]|<[%?]"
_LONGEST_BANNER = 60


def safe_label(title: str, language: Language, width: int | None = None) -> str:
    """A label that cannot end the comment, continue the line or speak to a tool."""
    label = one_line(title)
    if hazard := _hazard_in(language).search(label):
        label = label[: hazard.start()].rstrip() + "..."
    return (shorten(label, width) if width else label).rstrip("\\ ") or "..."


@cache
def _hazard_in(language: Language) -> re.Pattern[str]:
    return re.compile(f"{language.unsafe_in_label}|{_UNSAFE_ANYWHERE}")


def is_doc_comment(comment: str) -> bool:
    return bool(_DOC_OPENER.match(comment))


def comment_summary(
    comment: list[str], language: Language, *, banners: bool = False, past_headings: bool = False
) -> str:
    """The first sentence of a run of comment lines, or nothing if they are not prose."""
    comment = language.plain_comment(comment)
    docs = [row for row, line in enumerate(comment) if _DOC_OPENER.match(line)]
    if docs:
        comment = comment[docs[-1] :]
    else:
        # A banner heads many definitions, so only what follows it speaks of this one.
        rules = [row for row, line in enumerate(comment) if _is_ruled(line)]
        below = comment[rules[-1] + 1 :] if rules else comment
        comment = below if any(map(_comment_text, below)) or not banners else comment
    lines = [
        text.strip(_DECORATION) if _RULE.match(text) else text
        for text in map(_comment_text, comment)
        if not re.match(language.pragma, text)
    ]
    opening = next(filter(None, lines), "")
    if _is_not_prose(opening):
        return ""
    return _sentence_past_heading(lines) if past_headings else _first_sentence(lines)


def doc_summary(doc: str) -> str:
    lines = list(map(str.strip, doc[:2000].replace("\\\n", "").lstrip().split("\n")))
    return _sentence_past_heading(lines)


def _sentence_past_heading(lines: list[str]) -> str:
    """Documentation may open with the way to call it, or a heading, before it says anything."""
    lines = list(dropwhile(lambda line: not line or _RDOC_HEADING.match(line), lines))
    if lines and _DEPRECATED.match(lines[0]):
        return f"Deprecated: {_first_sentence(lines[1:])}".rstrip(": ")
    rest = list(dropwhile(_CALL_SHAPE.match, lines))
    if lines and len(rest) == len(lines) and _OPEN_CALL.match(lines[0]):
        rest = list(dropwhile(bool, lines))
    return _first_sentence(rest) or _first_sentence(lines[:1])


def says_more(summary: str, name: str) -> bool:
    """Whether it is about the definition, and is more than its name."""
    return summary.rstrip("()") != name and not _DIVIDER.fullmatch(summary)


def without_roles(text: str) -> str:
    return _ROLE.sub(lambda found: found[1] or found[2], text) if "`" in text else text


def plain_summary(summary: str, name: str) -> str:
    """Without Sphinx's markup, or the name that a Go comment opens with."""
    summary = without_roles(summary)
    first, _, rest = summary.partition(" ")
    return rest[0].upper() + rest[1:] if first == name and _VERB.match(rest) else summary


def is_heading(banner: str) -> bool:
    """A credit or the end of a part sets code apart as a banner does, but is no title for it."""
    return bool(banner) and not _ASIDE.match(banner)


def banner_title(comment: list[str], language: Language, *, detached: bool) -> str:
    """The title of a comment that heads a part of the file, or nothing for any other comment."""
    comment = language.plain_comment(comment)
    lines = [_comment_text(line) for line in comment]
    named = next(filter(None, map(_NAMED_BANNER.match, lines)), None)
    words = [text for line in lines if (text := line.strip(_DECORATION))]
    if named:
        return one_line(named[1].strip(_DECORATION))
    if not words or re.match(language.pragma, words[0]) or _is_not_prose(words[0]):
        return ""
    if re.match(language.lone_doc, "\n".join(comment)):
        return ""
    first = comment[0].strip()
    ruled = _RULE.search(first) or (len(comment) > 1 and _RULE.fullmatch(lines[1]))
    if first.startswith("/**") and not _RULE.search(first[3:]):
        return ""
    if first.startswith("///") and not _RULE.search(first[3:]):
        return ""
    framed = len(lines) > 2 and not lines[0] and not lines[-1]
    brief = len(words) == 1 and len(words[0]) <= _LONGEST_BANNER
    if ruled and (detached or brief or _RULE.fullmatch(lines[min(2, len(lines) - 1)])):
        inside = [line.strip(_DECORATION) for line in lines]
        return _first_sentence(inside if detached else words[:1])
    if detached and (framed or brief):
        return _first_sentence(lines)
    return ""


def _is_not_prose(text: str) -> bool:
    return bool(_CODE.match(text) or _REMINDER.match(text))


def _is_ruled(line: str) -> bool:
    text = _comment_text(line)
    is_gap = line.strip() == "///"  # between the paragraphs of a doc comment
    return not is_gap and bool(_RULE.match(text) or _RULE.fullmatch(line.strip()))


@lru_cache(maxsize=256)  # each line is asked about several times over
def _comment_text(line: str) -> str:
    text = _COMMENT_OPENER.sub("", line[:500], count=1).rstrip()
    text = text[:-1].rstrip("*") if text.endswith("*/") else _CLOSING_ANGLE.sub("", text)
    return (_DOC_MARKUP.sub(r"\1", text) if "<" in text else text).strip()


def _first_sentence(lines: list[str]) -> str:
    paragraph: list[str] = []
    for line in lines:
        if "@" in line or "\\" in line:
            line = _DESCRIPTION_TAG.sub("", line)
        if not line or (not line[0].isalnum() and _RULE.fullmatch(line)):
            if paragraph:
                break
        elif _DOC_HEADING.match(line) or (_FIELD.match(line) and (paragraph or line[0] in "@:>.")):
            break
        elif paragraph and _NEW_SENTENCE.match(line) and not _UNFINISHED.search(paragraph[-1]):
            break  # the line above lacks only its full stop
        else:
            paragraph.append(_CLOSING_DECORATION.sub("", line))
    text = one_line(" ".join(paragraph))
    if "{@" in text or "&lt;" in text:
        text = _JAVADOC_GENERIC.sub(r"<\1>", _INLINE_LINK.sub(r"\1", text))
    numbering = _NUMBERING.match(text)
    stops = _SENTENCE_END.finditer(text, numbering.end() if numbering else 0)
    end = next((stop.end() for stop in stops if _ends_sentence(text, stop.start())), len(text))
    opening = _OPENING_DECORATION.match(text)
    sentence = text[opening.end() if opening else 0 : end].rstrip(".:。 ")
    return sentence if any(map(str.isalpha, sentence)) else ""


def _ends_sentence(text: str, stop: int) -> bool:
    before, following = text[max(0, stop - 20) : stop], text[stop + 2 : stop + 3]
    if text[stop] != ".":
        return True
    if _SHORTENED_WORD.search(before):
        return following.isupper()
    if following.isupper() and _INITIAL.search(before):
        return bool(_NEW_SENTENCE.match(text, stop + 2))
    return not _ABBREVIATION.search(before)
