"""The public `update`, which also keeps the scope on the same code through a renumbering."""

from contextlib import ExitStack
from functools import partial

from itemise.core.dates import today
from itemise.core.errors import UsageError
from itemise.core.results import Report
from itemise.operations.update import update_found
from itemise.refresh.options import Options
from itemise.workspace.project import project_top
from itemise.workspace.walk import Paths, walk
from itemise.workspace.workers import Progress


def update(
    paths: Paths,
    *,
    dry_run: bool = False,
    markers: bool | None = None,
    remove_markers: bool = False,
    renumber: bool = False,
    prune: bool = False,
    adopt: bool = False,
    skip_dirty: bool = False,
    as_walked: bool = False,
    cache: bool = True,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Report:
    """Insert or refresh the markers and sidecars of the named files and folders.

    `markers=False` writes sidecars alone; None follows the settings. `remove_markers` also takes
    out the markers that are there. With `as_walked`, a named file counts only if a folder walk
    would take it. `progress` is called with the number of files done and the total. A file that is
    refused is reported, not raised.
    """
    if markers and remove_markers:
        raise UsageError("--markers and --remove-markers contradict each other")
    options = Options(
        today(),
        markers=markers,
        renumber=renumber,
        prune=prune,
        adopt=adopt,
        remove_markers=remove_markers,
    )
    found = walk(paths, as_walked=as_walked)
    with ExitStack() as upkeep:
        if renumber and not dry_run:
            from itemise.memory.scope.follow import scope_kept

            folders = {target.path.parent for target in found.targets}
            for top in {project_top(), *map(project_top, folders)}:
                upkeep.enter_context(scope_kept(top))
        run = partial(update_found, cache=cache, jobs=jobs, progress=progress)
        return run(found, options, dry_run=dry_run, skip_dirty=skip_dirty)
