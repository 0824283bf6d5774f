import sys


def _main() -> None:
    arguments = sys.argv[1:]
    # What an agent runs all the time goes round click, which is slow to import. It also exits 2 on
    # a flag that it does not know, which a hook must never do.
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        from itemise.agents._hook import run_hook

        run_hook(arguments[1:])
    elif arguments[1:] and arguments[0] == "show" and not any(a[:1] == "-" for a in arguments):
        from itemise.commands._excerpts import print_excerpts
        from itemise.commands._process import run

        run(lambda: print_excerpts(arguments[1:]))
    else:
        from itemise.commands._main import main

        main()


if __name__ == "__main__":
    _main()
