"""The audit as GitHub annotations and as SARIF."""

import json
from collections.abc import Iterator
from functools import cache
from urllib.parse import quote

from itemise._version import __version__
from itemise.core.finding_codes import MEANINGS, WARNINGS
from itemise.core.results import Audit, Finding
from itemise.reports.text import REFUSED, errors_first
from itemise.workspace.git import repository_of
from itemise.workspace.walk import resolved

_MOST_RESULTS = 25_000  # code scanning rejects a run with more
_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
_RULES = MEANINGS | {REFUSED: "An itemised file cannot be read or parsed"}
_top_of = cache(repository_of)


def _from_the_top(shown: str) -> str:
    """Both formats place a path from the top of the repository, wherever we were run."""
    path = resolved(shown)
    top = _top_of(path.parent)
    return path.relative_to(top).as_posix() if top else shown


def annotation_lines(audit: Audit) -> Iterator[str]:
    for finding in errors_first(audit):
        properties = {
            "file": _from_the_top(finding.path),
            "line": str(finding.line),
            "endLine": str(finding.line),
            "title": f"{finding.code} {finding.number or ''}".rstrip(),
        }
        listed = ",".join(f"{k}={v.translate(_IN_PROPERTY)}" for k, v in properties.items())
        yield f"::{finding.severity} {listed}::{finding.message.translate(_IN_MESSAGE)}"
    for note in audit.notes:
        yield f"::notice title=itemise::{note.translate(_IN_MESSAGE)}"


def sarif(audit: Audit) -> str:
    findings, notes = errors_first(audit), list(audit.notes)
    if len(findings) > _MOST_RESULTS:
        notes.append(f"only the first {_MOST_RESULTS:,} of {len(findings):,} findings are here")
    driver = {"name": "itemise", "version": __version__, "rules": list(map(_rule, _RULES))}
    notifications = [{"level": "note", "message": {"text": note}} for note in notes]
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": list(map(_result, findings[:_MOST_RESULTS])),
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1)


def _rule(code: str) -> dict[str, object]:
    return {
        "id": code,
        "shortDescription": {"text": _RULES[code]},
        "fullDescription": {"text": f"{_RULES[code]}, so the index may mislead its readers."},
        "help": {"text": "Each result's message says how to fix it."},
        "defaultConfiguration": {"level": "warning" if code in WARNINGS else "error"},
    }


def _result(finding: Finding) -> dict[str, object]:
    place = {
        "artifactLocation": {"uri": quote(_from_the_top(finding.path), errors="surrogateescape")},
        "region": {"startLine": finding.line},
    }
    # In a SARIF message, brackets make links and braces make placeholders.
    text = f"{finding.number}: {finding.message}" if finding.number else finding.message
    text = text.replace("](", "\\](").replace("{", "{{").replace("}", "}}")
    return {
        "ruleId": finding.code,
        "ruleIndex": list(_RULES).index(finding.code),
        "level": finding.severity,
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
    }
