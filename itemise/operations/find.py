"""`find`: the sections most likely to answer a question, or to be behind a bug report."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from itemise.core.errors import UsageError
from itemise.core.find_results import Found, Match
from itemise.core.show_results import Section
from itemise.search.load import SearchIndex
from itemise.search.pasted import PastedText, is_pasted
from itemise.search.query import Query
from itemise.search.rank import rank
from itemise.workspace.project import is_true_top
from itemise.workspace.walk import Paths, Target, path_list
from itemise.workspace.walked_files import WalkedFiles, snapshot_for
from itemise.workspace.workers import Progress

if TYPE_CHECKING:
    from itemise.operations.project_graph import ProjectGraph

MAX_CHARACTERS = 200_000


def find(
    words: str,
    paths: Paths = ".",
    *,
    limit: int = 10,
    cache: bool = True,
    jobs: int = 1,
    progress: Progress | None = None,
    _with_skipped: bool = True,  # there may be thousands, which few callers print
) -> Found:
    """The sections that best match a question, a name or a pasted report, best first.

    The files need not be itemised. Nothing is written but a cache in the user's cache folder.
    """
    require_words(words)
    if limit < 1:
        raise UsageError(f"limit must be at least 1, not {limit}")
    with Search(words, paths, cache=cache, jobs=jobs, progress=progress) as search:
        return search.found(limit, with_skipped=_with_skipped)


def require_words(words: str) -> None:
    if not words.strip():
        raise UsageError("there are no words to find; say what the code does, or give its name")
    if len(words) > MAX_CHARACTERS:
        raise UsageError(f"the text is too long: the limit is {MAX_CHARACTERS:,} characters")


class Search(ExitStack):
    """One request, and the part of each file's index that bears on it."""

    def __init__(
        self, words: str, paths: Paths, *, cache: bool, jobs: int, progress: Progress | None
    ) -> None:
        super().__init__()
        self._jobs, self._progress = jobs, progress
        self.query = PastedText(words) if is_pasted(words) else Query(words)
        paths = path_list(paths)
        self._snapshot = snapshot = self.enter_context(snapshot_for(paths, cache=cache))
        self._cache = cache
        # A report is about code, and its prose would match the manual best.
        self.walked = WalkedFiles(paths, snapshot, reading=isinstance(self.query, Query))
        self._index = SearchIndex(self.walked, snapshot, jobs, progress)
        hits, shown = self._index.hits(self.query.terms), self.walked.shown
        self.files = {shown[file]: each for file, each in hits.items()}
        snapshot.cache.save()  # for whoever reads the records next

    def found(self, limit: int, *, with_skipped: bool) -> Found:
        return Found(
            results=tuple(self.best(limit)),
            searched=len(self.files),
            refused=tuple(sorted(self.walked.refused, key=str)),
            skipped=tuple(sorted(self.walked.skipped(), key=str)) if with_skipped else (),
            _unread=tuple(sorted(self._index.unread, key=str)),
        )

    def target(self, shown: str) -> Target:
        return self.walked.target(self.walked.shown.index(shown))

    def best(self, limit: int) -> list[Match]:
        if isinstance(self.query, Query):
            return rank(self.query, self.files, limit)
        return self._suspects(self.query, limit) if self.files else []

    @cached_property
    def project(self) -> "ProjectGraph":
        from itemise.operations.project_graph import MOST_FILES_UNASKED, ProjectGraph

        return self.enter_context(
            ProjectGraph(
                self.walked.paths,
                most_files=MOST_FILES_UNASKED,
                snapshot=self._snapshot,
                cache=self._cache,
                jobs=self._jobs,
                progress=self._progress,
            )
        )

    def _suspects(self, text: PastedText, limit: int) -> list[Match]:
        from itemise.operations.neighbours import runs_its_target
        from itemise.search.suspects import suspects

        walked = zip(self.walked.shown, self.walked.paths, strict=True)
        paths = {each: self.project.path_of(path) for each, path in walked if each in self.files}
        # A file is judged by its path in the project, wherever the user stands.
        is_project = all(paths.values()) and is_true_top(self.project.top)
        shown = {(is_project and path) or each: each for each, path in paths.items()}
        names = {paths[each]: name for name, each in shown.items()}

        def callees(name: str, section: Section) -> Iterator[tuple[str, int]]:
            if path := paths[shown[name]]:
                for edge in self.project.graph.edges_from(path, section.start, section.end):
                    if runs_its_target(edge) and edge.target.path in names:
                        yield names[edge.target.path], edge.target.line

        found = suspects(text, {name: self.files[shown[name]] for name in shown}, limit, callees)
        return [replace(match, path=shown[match.path]) for match in found]
