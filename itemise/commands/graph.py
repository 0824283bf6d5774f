"""The `graph` command."""

import click

from itemise.commands import terminal
from itemise.operations.graph import graph
from itemise.reports.graph import definition_diagram, edge_lines, edges_json, files_diagram


@click.command("graph")
@click.argument("words", nargs=-1, metavar="[PATH... | ADDRESS]")
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "json", "mermaid"]),
    default="text",
    help="mermaid draws the files, or what lies round the address. [default: text]",
)
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@terminal.cache_option
@terminal.jobs_option
@terminal.verbose_option
def command(
    words: tuple[str, ...], style: str, as_json: bool, no_cache: bool, jobs: int, verbose: bool
) -> None:
    """Print the calls, imports and other uses that join the code.

    Give files or folders for the edges that start in them, or an address for the edges to and from
    one definition. It works on files that were never itemised.
    """
    with terminal.progress_bar("Reading") as progress:
        edges, unparsed, centre = graph(words, cache=not no_cache, jobs=jobs, progress=progress)
    if as_json or style == "json":
        terminal.out([edges_json(edges, unparsed)])
    elif style == "mermaid":
        terminal.out(definition_diagram(edges) if centre else files_diagram(edges))
    else:
        terminal.out(edge_lines(edges))
    terminal.say_unparsed(unparsed, verbose=verbose)
