"""The project's map, as text and as JSON."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from itertools import groupby

from itemise.core.reference_results import MapEntry, ProjectMap
from itemise.core.strings import count, harmless, shorten
from itemise.reports.json import dump, public_fields
from itemise.sidecars.blanks import without_blank

_WIDEST_SUMMARY = 70


def map_json(found: ProjectMap) -> str:
    return dump(
        folders=[{"path": path, "files": files} for path, files in found.folders],
        files=found.files,
        definitions=list(map(asdict, found.definitions)),
        files_left_out=found.files_left_out,
        definitions_left_out=found.definitions_left_out,
        unparsed=list(map(public_fields, found.unparsed)),
    )


def map_lines(found: ProjectMap) -> Iterator[str]:
    total = count(len(found.files) + found.files_left_out, "file")
    folders = ", ".join(f"{folder} {files:,}" for folder, files in found.folders)
    yield _one_line(f"{total}: {folders}" if len(found.folders) > 1 else total)
    yield "[N] is how many other files use a definition."
    entries: dict[str, list[MapEntry]] = defaultdict(list)
    for entry in sorted(found.definitions, key=lambda entry: entry.line):
        entries[entry.path].append(entry)
    for folder, files in groupby(sorted(found.files, key=folder_line), key=folder_line):
        yield folder
        for file in files:
            yield from (file_line(file), *map(entry_line, entries[file]))
    if found.files_left_out or found.definitions_left_out:
        left = count(found.files_left_out, "file"), count(found.definitions_left_out, "definition")
        yield f"Left out: {' and '.join(left)}. Map a folder, or raise --budget."


def folder_line(file: str) -> str:
    return _one_line(f"{file.rpartition('/')[0] or '.'}/")


def file_line(file: str) -> str:
    return _one_line(f" {file.rpartition('/')[2]}")


def entry_line(entry: MapEntry) -> str:
    number = f"#{entry.address.rpartition('#')[2]}" if entry.address else f"line {entry.line}"
    name = entry.name + "()" * (entry.kind in ("function", "method"))
    used = f" [{entry.used_by:,}]" * bool(entry.used_by)
    summary = shorten(_summary(entry), _WIDEST_SUMMARY)
    return _one_line(f"  {number} {name}{used}" + f" {summary}" * bool(summary))


def _summary(entry: MapEntry) -> str:
    """A generated description repeats the name, and may add only the signature."""
    text = without_blank(entry.description)
    word = entry.name.rpartition(".")[2]
    if re.match(rf"(\S*[.:])?{re.escape(word)}(?!\(\): )[(<\[?]", text):
        return ""
    label, _, rest = text.partition(": ")
    if word not in label or label.count(" ") > 1:
        return text
    return "" if rest.startswith(("(", "<")) else rest


def _one_line(text: str) -> str:
    return harmless(text).replace("\n", "\\n")
