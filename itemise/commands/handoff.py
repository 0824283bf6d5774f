"""The `handoff` command."""

import click

from itemise.commands import terminal
from itemise.memory.handoff.page import save
from itemise.workspace.project import project_top
from itemise.workspace.walk import display


@click.command("handoff")
@click.option("--goal", metavar="TEXT", help="What the work is for. Kept until you change it.")
@click.option("--next", "following", metavar="TEXT", help="What to do next.")
@click.option("--blocked", metavar="TEXT", help="What stands in the way.")
def command(goal: str | None, following: str | None, blocked: str | None) -> None:
    """Save where the work stands, for whoever continues it.

    It also lists what has changed in git. With no options, it repeats the last handoff's text.
    """
    words = {"Goal": goal, "Next": following, "Blocked": blocked}
    written = save(project_top(), {key: text for key, text in words.items() if text is not None})
    if not written:
        terminal.say("there is nothing new to hand off")
        return
    *archived, latest = map(display, written)
    terminal.out([f"saved {latest}" + "".join(f"; the previous one is now {a}" for a in archived)])
