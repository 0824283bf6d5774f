import sys

TYPE_CHECKING = False  # importing typing would slow every hook
if TYPE_CHECKING:
    from collections.abc import Callable


def _main() -> None:
    arguments = sys.argv[1:]
    # What an agent runs all the time goes round click, which is slow to import. It also exits 2 on
    # a flag that it does not know, which a hook must never do.
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        from itemise.agents.hooks.dispatch import run_hook

        run_hook(arguments[1:])
    elif answer := _plain_question(arguments):
        from itemise.commands.process import run

        run(answer)
    else:
        from itemise.commands.main import main

        main()


def _plain_question(arguments: list[str]) -> "Callable[[], None] | None":
    if not arguments or arguments[0] not in ("context", "find", "map", "refs", "show"):
        return None
    from itemise.commands.answers import plain_question

    return plain_question(arguments[0], arguments[1:])


if __name__ == "__main__":
    _main()
