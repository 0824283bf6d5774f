"""Changes that a remembered walk must notice, though no folder's entries change."""

import time

from project import BANK


def assert_seen(project, change):
    time.sleep(0.06)
    project.run("list", "-v", status=None)
    change()
    warm, fresh = (project.run("list", "-v", *f, status=None) for f in ([], ["--no-cache"]))
    assert (warm.stdout, warm.stderr) == (fresh.stdout, fresh.stderr)


def test_a_users_file_of_git_rules_that_is_named_like_a_document(project):
    project.git("init")
    project.write("bank.py", BANK)
    project.git("config", "core.excludesFile", str(project.write("../ignore.md", "other.py\n")))
    assert_seen(project, lambda: project.write("../ignore.md", "bank.py\n"))


def test_a_sidecar_that_is_a_link_gets_its_target(project):
    project.write("a.min.js", "function a() {}\n")
    (project.folder / "a.min.js.index.md").symlink_to("../elsewhere")
    assert_seen(project, lambda: project.write("../elsewhere", ""))
