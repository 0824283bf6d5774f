"""Every file under golden/, through the real command.

After a change that is meant, run `pytest tests/test_golden.py -n0 --snapshot-update` and read
the diff.
"""

import shutil

import pytest
from project import GOLDEN
from syrupy.extensions.single_file import SingleFileSnapshotExtension

INPUTS = sorted(
    path.relative_to(GOLDEN).as_posix()
    for path in GOLDEN.rglob("*")
    if path.is_file()
    and not path.name.endswith(".index.md")
    and {"migrations", "released"}.isdisjoint(path.relative_to(GOLDEN).parts)
)


@pytest.mark.parametrize("golden", INPUTS, ids=lambda name: name.replace("/", "."))
def test_golden(project, snapshot, golden):
    source = GOLDEN / golden
    for path in source.parent.glob(f"{source.name}*"):
        shutil.copy(path, project.folder)
    original = project.files()
    project.run(source.name)
    marked = project.files()
    snapshot = snapshot.use_extension(SingleFileSnapshotExtension)
    hint = "if this change is meant: pytest tests/test_golden.py -n0 --snapshot-update"
    assert marked[source.name] == snapshot(name="source"), hint
    assert marked[f"{source.name}.index.md"] == snapshot(name="index"), hint

    project.run(source.name, days_later=1)
    assert project.files() == marked
    assert project.findings(status=0) == []
    if not golden.startswith("legacy/"):
        project.run("strip", ".")
        assert project.files() == original
