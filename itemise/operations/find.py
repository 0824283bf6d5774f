"""`find`: the sections most likely to answer a question."""

from contextlib import closing

from itemise.core.errors import UsageError
from itemise.core.results import Found
from itemise.core.show_results import Message
from itemise.search.index_format import IndexReader
from itemise.search.load import gather
from itemise.search.query import Query
from itemise.search.rank import rank
from itemise.workspace.cache import Cache
from itemise.workspace.walk import Paths, walk
from itemise.workspace.workers import Progress

_MAX_CHARACTERS = 2000


def find(
    words: str,
    paths: Paths = ".",
    *,
    limit: int = 10,
    cache: bool = True,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Found:
    """The sections that best match a question or a name, best first, itemised or not.

    Nothing is written but a cache in the user's cache folder.
    """
    if not words.strip():
        raise UsageError("there are no words to find; say what the code does, or give its name")
    if len(words) > _MAX_CHARACTERS:
        raise UsageError(
            f"the question is too long: {len(words):,} characters,"
            f" and the limit is {_MAX_CHARACTERS:,}"
        )
    if limit < 1:
        raise UsageError(f"limit must be at least 1, not {limit}")
    query, found = Query(words), walk(paths)
    project = found.targets[0].settings.root if cache and found.targets else None
    reader, files = IndexReader(query.terms), {}
    with closing(Cache(project, "find")) as store:
        for target, index in gather(found.targets, store, jobs, progress):
            if isinstance(index, Message):
                found.refused.append(index)
            elif index is None:
                found.skipped.append(target.say("is minified"))
            else:
                files[target.shown] = reader.look_up(index)
    return Found(
        results=tuple(rank(query, files, limit)),
        searched=len(files),
        refused=tuple(sorted(found.refused, key=str)),
        skipped=tuple(sorted(found.skipped, key=str)),
    )
