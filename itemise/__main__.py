import sys


def _main() -> None:
    arguments = sys.argv[1:]
    # What an agent runs all the time goes round click, which is slow to import. It also exits 2 on
    # a flag that it does not know, which a hook must never do.
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        from itemise.agents.hooks.dispatch import run_hook

        run_hook(arguments[1:])
    elif arguments[1:] and arguments[0] == "show" and not any(a[:1] == "-" for a in arguments):
        from itemise.commands.process import run
        from itemise.commands.show_output import print_excerpts

        run(lambda: print_excerpts(arguments[1:]))
    else:
        from itemise.commands.main import main

        main()


if __name__ == "__main__":
    _main()
