"""The `handoff` and `brief` commands."""

import click

from itemise._project import project_top
from itemise.commands import _terminal as terminal


@click.command()
@click.option("--goal", metavar="TEXT", help="What the work is for. It stands until it is changed.")
@click.option("--next", "following", metavar="TEXT", help="What to do next.")
@click.option("--blocked", metavar="TEXT", help="What stands in the way.")
def handoff(goal: str | None, following: str | None, blocked: str | None) -> None:
    """Save where the work stands: your words, and what git shows since the last handoff.

    The last one moves to an archive. With no words, its words are carried over.
    """
    from itemise._walk import display
    from itemise.memory._handoff import save

    words = {"Goal": goal, "Next": following, "Blocked": blocked}
    written = save(project_top(), {key: text for key, text in words.items() if text is not None})
    if not written:
        terminal.say("there is nothing new to hand off")
        return
    *archived, latest = map(display, written)
    terminal.out([f"saved {latest}" + "".join(f"; the last one is now {a}" for a in archived)])


@click.command()
def brief() -> None:
    """Print the latest handoff, the decisions, what is uncommitted and the rows to review.

    It takes at most 4,000 characters, and says what it left out.
    """
    from itemise.memory._brief import brief

    if text := brief(project_top()):
        terminal.out([text.removesuffix("\n")])
    else:
        terminal.say("there is no handoff, decision, uncommitted change or row to review")
