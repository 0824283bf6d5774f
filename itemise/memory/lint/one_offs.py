"""References to one piece of work: a pull request, a commit or a branch."""

import re
from collections.abc import Iterator

from itemise.memory.lint.finding import LintFinding
from itemise.memory.lint.markdown import MarkdownBlock
from itemise.memory.lint.sentences import before, is_example, without_urls

_ADVICE = "names one {}, which will soon mean nothing; say what changed and why instead"
_Found = Iterator[tuple[re.Match[str], str, str]]  # with the kind of thing, and its name

_LINK = re.compile(
    r"https?://[\w./-]{1,200}?/(?:(?:pull|pull-requests|merge_requests)/(\d{1,7})"
    r"|commit/([0-9a-f]{7,40}))\b"
)
_REQUEST = re.compile(
    r"(?<![\w/-])(?:(?:PR|MR|(?i:pull request|merge request))s?:? ?(?:[#!]|-(?=\d\d))?"
    r"|(?i:pr|issues?|ticket) ?#)(\d{1,7})"
    r"(?![\w%]|[.,]\d|\+| (?:lines|files|days|hours|min|approvals?|reviewers?|times))"
)
_BARE_NUMBER = re.compile(
    r"(?i)(?:\b(?:in|see|by|on|fix(?:es|ed)?|close[sd]|resolve[sd]|merged|reverted|after) |\("
    r"|^(?=#\d+ (?:fix|add|broke|close|revert)))"
    r"(?P<shown>#(?!0|(\d)\2\2\b)(?P<number>\d{2,5}))(?!\w|[.-]\w)"
)
_COLOUR = re.compile(
    r"(?i)colou?r|background|border|palette|theme|accent|\b(?:gr[ae]y|hex|text|fill|step|rule)\b"
)

_HASH = re.compile(
    r"(?<![\w#/.@=$%+\\-])(?<!\w:)(?!ed25519|\d+e\d+\b)(?=[a-f]{0,39}\d)(?=\d{0,39}[a-f])"
    r"(?:[0-9a-f]{40}|[0-9a-f]{7,12})(?![\w/…-]|\.\w|\.\.\.)"
)
_OF_GIT = re.compile(
    r"(?i)\b(?:commit\w*|sha|HEAD|revert\w*|cherry-pick\w*|merged|rebased|fixed|landed|pushed"
    r"|introduced|broke|bisect\w*|git)\b"
)
_OF_OTHERS = re.compile(
    r"(?i)(?:\b|_)(?:ids?|keys?|token|secret|password|colou?rs?|hex|checksum|digest|fingerprint"
    r"|migration|pin|pinned|pins|container|image|address|account|serial|magic)\b"
)

_NAME = r"\w[\w./-]{0,100}+"
_KINDS = "feature|feat|fix|bugfix|hotfix|chore|refactor|wip|spike|experiment|claude|codex"
_BRANCHES = (
    re.compile(rf"(?<![\w./@-])(?:origin/)?(?P<name>(?:{_KINDS})/{_NAME})(?![<{{\[*$])"),
    re.compile(rf"(?i)\bbranch(?: is|:)? ?`(?P<name>{_NAME})`"),
    re.compile(rf"(?i)(?:\b[io]n (?:the )?branch |\bbranch: ?)(?P<name>{_NAME})(?![<{{\[*$])"),
    re.compile(rf"`(?P<name>{_NAME})` branch\b"),
    re.compile(rf"\b(?:is|are|lives?|[Ww]orking) on the (?P<name>{_NAME}) branch\b"),
)
_LASTING = re.compile(
    r"(?i)(?:origin/|upstream/)?(?:main|master|dev|develop\w*|trunk|stag\w+|prod\w*|pre-?prod\w*"
    r"|gh-pages|docs|releases?|stable|next|canary|lts|v?\d[\d.x]*)(?:[/-].*)?"
)
_STAND_IN = re.compile(
    rf"(?i)[/_-](?:your|my|some|foo|xxx+|xyz|abc|name|slug|desc|description|topic|branch\w*|amazing"
    rf"|ticket|new-feature)\b|/(?:{_KINDS}|bug|docs|test)(?:/|$)|/$|\.[a-z]{{1,5}}$|^your-|^my-(?:feature|branch)"
)
_CONVENTION = re.compile(
    r"(?i)\b(?:nam(?:e[sd]?|ing)|conventions?|prefix\w*|patterns?|format|examples?|branches"
    r"|branching|default|protected|long-lived|always|never|checkout -b|switch -c"
    r"|deploys|publishes)\b"
)
_NAMING = re.compile(r"(?i)\b(?:naming|names|branching|examples?|good|bad|git ?flow|strategy)\b")
_OF_A_BRANCH = re.compile(
    r"(?i)\b(?:branch|checkout|merged?|rebased?|pushed|PR|worktree)\b|\bon `?$"
)


def reference_faults(entry: MarkdownBlock) -> Iterator[LintFinding]:
    text = without_urls(entry.text)
    seen = set()
    for match, kind, name in (*_numbered(text), *_commits(text), *_branches(entry, text)):
        if name not in seen and not is_example(text, match.start()):
            seen.add(name)
            part = next((g for g in ("shown", "name") if g in match.re.groupindex), 0)
            start, end = match.span(part)
            end -= text[end - 1] == "."
            yield entry.fault("one-off", start, end, _ADVICE.format(kind), name)
    for link in _LINK.finditer(entry.text):
        name = f"#{link[1]}" if link[1] else link[2][:7]
        if name not in seen and not is_example(text, link.start()):
            seen.add(name)
            advice = _ADVICE.format("pull request" if link[1] else "commit")
            yield entry.fault("one-off", *link.span(), advice, name)


def _numbered(text: str) -> _Found:
    for match in _REQUEST.finditer(text):
        yield match, "issue" if match[0][0] in "iItT" else "pull request", f"#{match[1]}"
    for match in _BARE_NUMBER.finditer(text):
        if not _COLOUR.search(before(text, match.start())):
            yield match, "pull request or issue", f"#{match['number']}"


def _commits(text: str) -> _Found:
    for match in _HASH.finditer(text):
        words = before(text, match.start())[-50:]
        # Git prints 7 or 40 digits unless asked. Many other things have 8 or 12.
        is_commit = len(match[0]) in (7, 40) or _OF_GIT.search(words)
        is_named = re.search(r"(?i)commit\W{0,3}$", words) and "pin" not in words.lower()
        if is_named or (is_commit and not _OF_OTHERS.search(words)):
            yield match, "commit", match[0][:7]


def _is_labelled(words: str) -> bool:
    return words.lower().rstrip("` ").endswith(("on branch", "in branch", "branch:"))


def _branches(entry: MarkdownBlock, text: str) -> _Found:
    if _NAMING.search(f"{entry.heading} {entry.lead}"):
        return
    for pattern in _BRANCHES:
        for match in pattern.finditer(text):
            name, words = match["name"].rstrip("."), before(text, match.start("name"))
            # One plain word is as likely to be the branch of an `if`.
            if (
                not re.search("[/-]|_" if _is_labelled(words) else "[/-]", name)
                or _LASTING.fullmatch(name)
                or _STAND_IN.search(name)
            ):
                continue
            # `feature/login` is also a folder.
            is_branch = (
                _OF_A_BRANCH.search(words)
                or text.startswith((" branch", "` branch"), match.end("name"))
                or re.match(r"(?!feature/|claude/|codex/|experiment/)\w+/\w+-\w", name)
            )
            if is_branch and not _CONVENTION.search(words):
                yield match, "branch", name
