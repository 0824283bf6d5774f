"""HTML and XML. Sections are the significant regions, never anything in running text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from xml.parsers import expat

from itemise.core.errors import syntax_error
from itemise.core.model import Role
from itemise.parsers.language import ANGLES, LARGE_BLOCK, Block, Language, Scanned, declared_by
from itemise.parsers.languages.markup_elements import Element, read_elements
from itemise.parsers.limits import SizeLimit

_LANDMARKS = {"head", "body", "header", "nav", "main", "section", "article", "aside", "footer"}
_LANDMARKS |= {"form", "dialog"}
_IDENTIFIERS = ("id", "name", "key", "match", "x:Name", "x:Key", "Name", "aria-label")
_NAMING_CHILDREN = re.compile(r"(?i)h[1-6]|title|caption|legend|summary|name|id|artifactId")
_FRONT_MATTER = re.compile(r"---\n(?:.*\n)*?---(?=\n)")
_TEMPLATE_TAG = re.compile(r"\{[{%].*?[%}]\}|<[%?].*?>", re.DOTALL)
_HEAD = re.compile(r"<[?!]|\{%-? *(extends|load)|<%@")
_NAMED_LINES = 4
_CHARSET_WINDOW = 1024


def regions(
    parent: Element,
    source: str,
    scanned: Scanned,
    allowed: Callable[[Element, Element], bool],
    describe: Callable[[Element, str], Block] | None = None,
) -> Iterator[Block]:
    """The regions in `parent`, looking through the elements that are not worth a number."""
    if parent.tag.lower() in ("pre", "listing") or parent.attributes.get("xml:space") == "preserve":
        scanned.closed.append((parent.start, parent.stop))
        return
    for element in filter(lambda child: child.tag, parent.children):
        inner = list(regions(element, source, scanned, allowed, describe))
        block = (describe or region)(element, source)
        size = source.count("\n", element.start, element.stop) + 1
        is_wrapper = block.title == element.tag and len(element.children) == len(inner) == 1
        is_slight = size < block.least_lines and inner
        is_dull = is_slight or (is_wrapper and element.tag not in _LANDMARKS)
        if size == 1 or is_dull or parent.has_text or not allowed(parent, element):
            yield from inner
        else:
            block.children = inner
            yield block


def region(element: Element, source: str) -> Block:
    attributes, tag = element.attributes, element.tag
    key = next((key for key in _IDENTIFIERS if attributes.get(key, "").strip()), "")
    classes = _TEMPLATE_TAG.sub("?", attributes.get("class", "")).split()
    classes = [name for name in classes if re.fullmatch(r"[\w-]+", name)]
    heading = next((c for c in element.children if _NAMING_CHILDREN.fullmatch(c.tag)), None)
    heading_text = source[heading.inner_start : heading.inner_stop] if heading else ""
    summary = re.sub(r"<[^>]*>", "", heading_text)
    word = attributes.get(key, "")
    if key:
        title = f"{tag}#{word}" if key == "id" else f'{tag} "{word}"'
    elif heading and heading.tag in ("name", "id", "artifactId") and summary.strip():
        word, summary = summary.strip(), ""
        title = f'{tag} "{word}"'
    else:
        title = ".".join([tag, *classes[:1]])
    least = 2 if tag in _LANDMARKS else _NAMED_LINES if word else 2 * LARGE_BLOCK
    if classes or tag in ("table", "script", "style"):
        least = min(least, LARGE_BLOCK)
    return Block(
        element.start, element.stop, "element", title, word, Role.PART, least, summary=summary
    )


def _scan(source: str, *, html: bool) -> Scanned:
    scanned = Scanned()
    front = _FRONT_MATTER.match(source) if html else None
    scanned.blocks += [Block(0, front.end(), "head")] if front else []
    document = read_elements(source, scanned, html=html, start=front.end() if front else 0)
    has_regions = False
    for element in document.children:
        block = Block(element.start, element.stop)
        if element.tag:
            block = replace(region(element, source), role=Role.DEFINITION, top=True, least_lines=2)
            block.children = list(regions(element, source, scanned, lambda parent, child: True))
            for child in () if html else block.children:  # the parts of a document
                child.least_lines = min(child.least_lines, _NAMED_LINES)
            has_regions = True
        elif _HEAD.match(source[element.start : element.start + 20]):
            block.kind = "head"
        line_start = source.rfind("\n", 0, element.start) + 1
        if block.children and source[line_start : element.start].strip():
            # No marker fits above a root that shares the declaration's line.
            scanned.blocks += [Block(element.start, element.inner_start, "head"), *block.children]
        else:
            scanned.blocks.append(block)
    # Running text at the top level is bound to what stands on each side of it.
    for index, element in enumerate(document.children):
        if element.has_text and not element.tag and not source.startswith("{{", element.start):
            neighbours = document.children[max(0, index - 1) : index + 2]
            scanned.closed.append((neighbours[0].stop - 1, neighbours[-1].start + 1))
    return scanned if has_regions else replace(scanned, blocks=[])


class _Browser:
    def validate(self, source: str) -> None:
        """Anything is HTML."""

    def fingerprint(self, source: str) -> object:
        """A browser looks only so far for the encoding."""
        return re.findall(rb"(?i)<meta[^>]*charset[^>]*>", source.encode()[:_CHARSET_WINDOW])


class _Expat:
    def validate(self, source: str) -> None:
        self.fingerprint(source)

    def fingerprint(self, source: str) -> object:
        events: list[object] = []
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.UseForeignDTD(True)  # an entity may be declared in a file that we do not read
        parser.DefaultHandler = lambda text: None  # and none is expanded
        parser.StartElementHandler = lambda *start: events.append(start)
        parser.EndElementHandler = events.append
        parser.CharacterDataHandler = lambda text: events.append(text) if text.strip() else None
        try:
            parser.Parse(source, True)
        except expat.ExpatError as error:
            raise syntax_error(expat.ErrorString(error.code), error.lineno) from None
        return events


HTML = Language(
    name="html",
    comments=(ANGLES,),
    structure=partial(_scan, html=True),
    pragma=r"prettier-ignore|eslint-|htmlmin|\[if |#(include|if)|/?ko\b|(end)?build|suppress ",
    next_line_pragma=r"prettier-ignore|disable-next|<!-- ?(suppress|display:|@vue-)",
    unsafe_in_label=r"(?<=-)-|[<>]|\$\{",
    head=r"(?:<\?[^>]*>\s*)*(?:<!(?i:doctype)[^>\[]*>)?",
    plain="Markup",
    validator=_Browser(),
    size_limit=SizeLimit(6_000_000),
)
XML = replace(
    HTML,
    name="xml",
    structure=partial(_scan, html=False),
    declared_encoding=declared_by(rb"""<\?xml[^>]*encoding\s*=\s*["']([-\w]+)"""),
    validator=_Expat(),
)
