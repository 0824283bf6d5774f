"""Sentences that were true when they were written: task state, short-lived facts, dated status."""

import re
from collections.abc import Iterator

from itemise.memory.lint.finding import LintFinding, PhraseCode
from itemise.memory.lint.markdown import MarkdownBlock
from itemise.memory.lint.sentences import before, sentences, spoken

_ADVICE = {
    "dated-status": "gives a status that will go stale; record the decision and its reason instead",
    "task-state": "is the state of a task; put it in a handoff or the tracker, or state the rule",
    "short-lived": "will soon be untrue; state the lasting rule, or how to look the fact up",
}


def _any_of(*patterns: str) -> re.Pattern[str]:
    """Whole words. <START> is a sentence's start, with any emoji; <LABEL> is a label's end."""
    joined = "|".join(patterns).replace("<START>", r"^[^\w¤]{0,8}+")
    joined = joined.replace("<LABEL>", r"(?= ?(?:\([^()]{1,40}\) ?)?(?::|[—\u2013]|- ))")
    return re.compile(rf"(?<![\w/.-])(?:{joined})(?![\w/]|-\w|\.\w)", re.IGNORECASE)


_MONTH = (
    r"(?:january|february|march|april|may|june|july|august|september|october|november|december"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = (
    rf"(?:20\d\d[-/]\d\d?(?:[-/]\d\d?)?|\d\d?/\d\d?/(?:20)?\d\d|\d\d?\.\d\d?\.20\d\d"
    rf"|{_DAY} {_MONTH},? 20\d\d|{_MONTH} (?:{_DAY},? )?20\d\d|{_MONTH} {_DAY}"
    rf"|{_DAY} (?!may){_MONTH}|Q[1-4] 20\d\d)"
)
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_STATUS = (
    r"(?:done|completed?|finished|merged|deployed|shipped|passing|failing|green|broken|blocked"
    r"|pending|in progress)"
)
_DATED = _any_of(
    rf"as (?:of|at) (?:{_DATE}|20\d\d|{_WEEKDAY}|today|now|yesterday|this \w+)",
    rf"(?:status|state|progress|session(?: work| notes| log| summary)?)(?: on|:| [-—])? \(?{_DATE}",
    rf"<START>(?:update:? \(?{_DATE}|updated (?:on )?{_DATE}(?=: \w))",
    rf"<START>{_DATE}[ T]\d\d:\d\d",
    rf"<START>(?:on )?{_DATE}\b.{{0,80}}?\b"
    rf"(?:{_STATUS}|fixed|failed|started|still|tests? (?:pass|fail))",
    rf"{_STATUS}(?: to \w{{1,12}})?(?: on|:)? \(?{_DATE}",
)
_REASONED = re.compile(
    r"(?i)\b(?:cho[so]?se|decided|decision|agreed|adopted|because|why|so that|incident|lesson)\b"
)

_WORK = (
    r"(?:next (?:steps?|up|actions?|tasks?|session)|up next|to-?dos?|wip|(?:work )?in[ -]progress"
    r"|current (?:tasks?|status|focus|work|phase|sprint|progress|priorit(?:y|ies)|blockers?)"
    r"|(?:remaining|pending|open|outstanding) (?:work|tasks|items)|(?:still|left) to do"
    r"|(?:last|this|previous) session|resume (?:point|here)|session log|done so far"
    r"|recent (?:work|changes|progress))"
)
_FINISHED = r"(?:merged|implemented|started|done|deployed|pushed|committed|fixed|built)"
_TASK = _any_of(
    rf"<START>(?:{_WORK}|next)<LABEL>",
    r"<START>(?:next,? (?:I|we)(?:'ll| will| need to)|next steps?(?= \w)|WIP on)",
    r"<START>(?:just|recently) (?:finished|fixed|added|merged|pushed|migrated|moved|switched)",
    r"(?:in )?(?:this|last) session,? (?:I|we)|needs (?:investigation|investigating)",
    r"(?:fix|work|migration|refactor|rewrite) in progress(?=:|$)|(?:commit|merge|deploy) pending",
    rf"<START>status: \W{{0,4}}(?:{_STATUS}|wip|not started|waiting|on hold)(?! ?[,/→]| or)",
    r"(?<!\bas )(?<!\bwith )(?<!\buse )(?-i:TODO|FIXME|WIP)(?=: \w)",
    r"<START>(?-i:TODO|FIXME)(?= (?:add|check|finish|fix|implement|remove|test|update|write) )",
    r"next steps? (?:is|are|will be|would be)(?= to\b|:| \w+ing\b)",
    r"(?:I|we)(?:'m|'re| am| are| was| were) (?:now |still )?(?:working on|in the middle of"
    r"|about to|halfway|debugging|investigating|migrating|refactoring|waiting (?:on|for))",
    r"<START>(?:(?:now|still) (?:working on|debugging|investigating|waiting|need to|have to)"
    r"|working on(?=:|(?!.{0,80}(?::|,|\b(?:requires|needs|means|is)\b)))"
    r"|half-?way through|in the middle of \w+ing|need to finish)",
    r"(?:I|we)(?:'ve| have)? (?:just (?:finished|fixed|added|merged|pushed)|still need to)",
    r"(?:I|we) left off|<START>left off|(?:yet|remains?) to be (?:done|written|implemented|fixed)",
    rf"still needs? (?:to be (?:{_FINISHED}|written|tested)|doing|fixing|tests|review|work)",
    r"(?:is|are|still) (?:in progress|under ?way|half[ -]done)|(?-i:in progress)(?=\))",
    rf"(?:not|[a-z]{{2,4}}n't) (?:been )?{_FINISHED} yet",
    rf"(?:(?<=is )|(?<=are )|(?<=has )|(?<=have )|(?<=[,:—] )|^)not yet (?:been )?{_FINISHED}",
    r"(?:<START>|(?:I'm|we're|we are|still) )blocked (?:on|until)",
    r"(?:<START>|(?:is|are|still) )(?:waiting (?:on|for)|awaiting|pending|blocked on)"
    r" (?:\w+ ){0,2}(?:review|approval|sign-?off|merge|reply|feedback|verdict)",
    r"<START>waiting (?:on|for)(?= (?-i:[A-Z])\w+ (?:\w+ )?to\b)",
    r"(?:phase|milestone|sprint) \d[\d.]{0,4} (?:is )?(?:complete|done|finished|in progress)",
    r"\d{1,4}(?: of |/)\d{1,4} (?:\w+ )?(?:are )?(?:done|completed?|migrated|converted|finished)",
    r"\d{1,3}% (?:done|complete)",
)
_TASK_HEADING = re.compile(
    rf"(?i)(?:^\W{{0,8}}(?:(?:phase|sprint) \d+:? )?){_WORK}(?=\W{{0,8}}$| \()"
)
_BOX = re.compile(
    r"\[[xX]\](?= )|\[ \](?= (?i:add|build|finish|fix|implement|investigate|migrate|port|refactor"
    r"|remove|rename|replace|set up|ship|upgrade|wire|write)\b)"
)
_CHECKLIST = re.compile(
    r"(?i)\b(?:check|before|after|when|every|each|review|verif|criteria|definition of|template"
    r"|requirement|rules|standards|adding|creating|how to)"
)

_SHORT_LIVED = _any_of(
    r"for now|for the (?:time being|moment)|right now|at present|until further notice",
    r"at the moment(?! (?:of|when|that|the|an?|it|you|they)\b)",
    r"<START>at the moment(?! (?:of|when))",
    r"(?:<START>|(?:is|are|been|we|I) |(?<=\())temporarily (?!unavailable)\w+ed",
    r"(?:<START>|(?:is|as) a )temporary (?:workaround|fix|hack)",
    r"(?:this|it) is (?:only )?temporary|<START>temporary(?=:)|(?-i:PID) \d{3,7}",
    rf"(?:until|due|by(?= \d)|deadline(?: is|:)?) {_DATE}",
    rf"(?:until|next|this) {_WEEKDAY}",
    r"(?:I|we|was|were)(?: have|'ve)? recently",
    r"\d[\d,]{0,6}\+?(?:/\d{1,6})? (?:\w+ )?(?:tests?|specs?) (?:are |still |now |all )?"
    r"(?:pass|fail)(?:s|es|ing)?",
    r"\d{1,6}(?:/\d{1,6})? (?:passing|failing)|\d{1,6} passed, \d{1,6} (?:failed|skipped)",
    r"(?:CI|build|tests?|suite|pipeline|main|staging|prod(?:uction)?|server|service|database)"
    r" (?:is|are) (?:still |now )?"
    r"(?:failing|red|broken|down)(?!:| (?:if|when|unless|without|into|by)\b)",
    r"(?:is|are) still (?:failing|broken|down|red)",
    r"coverage (?:is|now|is now|is at|at) ~?\d{1,3}(?:\.\d+)?%",
    r"(?:latest|current) (?:version|release)(?: is|:) v?\d[\d.]{0,12}(?<!\.)",
)

# With capitals they are a screen's labels.
_RELATIVE_DAY = _any_of(
    r"(?=(?-i:[a-z])|^)(?:today|yesterday|tomorrow|tonight|(?:this|last|next) (?-i:week|sprint)"
    r"|this (?:morning|afternoon)|last night)(?!'s)"
)

_CURRENTLY = _any_of("currently|presently")
_CLAUSE = re.compile(r"[,:(—\u2013]| - | but | so ")
# A condition, a question or an order: a rule about a state, not a report of one.
_RULE = re.compile(
    r"(?i)\b(?:if|when|whenever|unless|until|while|whether|once|before|after|what|whatever"
    r"|whichever|where|how|any|anything|never|always|avoid|ensure|make sure|must|should"
    r"|means?|e\.g|such as|expected)\b|(?<!note )(?<!remember )\bthat\b|\w (?:which|who|whose)\b"
    r"|^\W*(?:don't|do not)\b"
)
_DESCRIBES = re.compile(
    r"(?i)\b(?:return|show|list|display|print|hold|store|track|report|count|get|highlight"
    r"|indicate|contain|mark|select|filter|default)s? (?!(?:is|are|was|were|has|have)\b)\S"
)
_QUALIFIES = re.compile(r"(?i)\b(?:the|an?|all|its|their|your|of|for|to|on|in|from|only|'s) +$")
_RUNTIME_STATE = re.compile(
    r"(?i) +(?:selected|active|focused|(?:logged|signed)[ -]in|authenticated|visible|displayed"
    r"|shown|playing|highlighted|hovered|executing|loaded|held|checked[ -]out|viewing)\b"
)
# "The file currently in use" has no verb before the word, as "the file is currently in use" has.
_ENDS_IN_NOUN = re.compile(
    r"(?i)\b(?!(?:is|are|am|was|were|not|and|we|it|they) )[a-z]{2,} $(?<!'re )"
)
_MODIFIES = re.compile(r" (?:in|within|being|open|available|(?!work)[a-z]+ing)\b")
_COUNTS = re.compile(r"(?i)\b(?:number|count|list|set) of\b")


def phrase_faults(entry: MarkdownBlock) -> Iterator[LintFinding]:
    """At most one for a sentence, as one rewrite mends it."""
    said = spoken(entry.text)
    for start, end in sentences(said):
        start = end - len(said[start:end].lstrip())
        found = list(_signs(entry, said[start:end], is_first=start == 0))
        if found and said[end : end + 1] != "?":
            code, match = found[0]
            left = start + match.start() + len(re.split(r"[\w\[]", match[0])[0])
            fault = entry.fault(code, left, start + match.end(), _ADVICE[code])
            lines, passage = entry.lines_of(start, end), entry.text[start:end]
            yield fault._replace(lines=lines, passage=passage, signs=len(found))


def _signs(
    entry: MarkdownBlock, sentence: str, *, is_first: bool
) -> Iterator[tuple[PhraseCode, re.Match[str]]]:
    if not _REASONED.search(sentence):
        yield from (("dated-status", match) for match in _reports(_DATED, sentence))
    if is_first and (opening := _task_opening(entry, sentence)):
        yield "task-state", opening
    for match in _reports(_CURRENTLY, sentence):
        if not _describes_behaviour(match):
            yield "task-state", match
    # A table's cell that says "in progress" or "today" is as often a value that the program uses.
    if entry.kind != "row" or len(sentence.split()) > 2:
        yield from (("task-state", match) for match in _reports(_TASK, sentence))
        days = list(_reports(_RELATIVE_DAY, sentence))
        # Several in one sentence are a list of choices, or a rule that relates them.
        for match in (*_reports(_SHORT_LIVED, sentence), *days * (len(days) == 1)):
            if not _DESCRIBES.search(_clause(match)):
                yield "short-lived", match


def _task_opening(entry: MarkdownBlock, sentence: str) -> re.Match[str] | None:
    if entry.kind == "heading":
        return _TASK_HEADING.match(sentence)
    box = _BOX.match(sentence)
    return None if box and _CHECKLIST.search(f"{entry.heading} {entry.lead}") else box


def _reports(pattern: re.Pattern[str], sentence: str) -> Iterator[re.Match[str]]:
    return (match for match in pattern.finditer(sentence) if not _RULE.search(_clause(match)))


def _clause(match: re.Match[str]) -> str:
    return _CLAUSE.split(before(match.string, match.start()))[-1]


def _describes_behaviour(currently: re.Match[str]) -> bool:
    """As in "the currently selected tab", or "lists the jobs currently queued"."""
    clause = _clause(currently)
    following = currently.string[currently.end() : currently.end() + 40]
    return bool(
        _RUNTIME_STATE.match(following)
        or (_ENDS_IN_NOUN.search(clause) and _MODIFIES.match(following))
        or any(pattern.search(clause) for pattern in (_QUALIFIES, _DESCRIBES, _COUNTS))
    )
