"""The `handoff` command."""

import click

from itemise.commands import terminal
from itemise.memory.handoff.page import save
from itemise.workspace.project import project_top
from itemise.workspace.walk import display


@click.command("handoff")
@click.option("--goal", metavar="TEXT", help="What the work is for. It stands until it is changed.")
@click.option("--next", "following", metavar="TEXT", help="What to do next.")
@click.option("--blocked", metavar="TEXT", help="What stands in the way.")
def command(goal: str | None, following: str | None, blocked: str | None) -> None:
    """Save where the work stands: your words, and what git shows since the last handoff.

    The last one moves to an archive. With no words, its words are carried over.
    """

    words = {"Goal": goal, "Next": following, "Blocked": blocked}
    written = save(project_top(), {key: text for key, text in words.items() if text is not None})
    if not written:
        terminal.say("there is nothing new to hand off")
        return
    *archived, latest = map(display, written)
    terminal.out([f"saved {latest}" + "".join(f"; the last one is now {a}" for a in archived)])
