import sys


def _main() -> None:
    arguments = sys.argv[1:]
    # The hook goes round click, which is slow to import and exits 2 on a flag it does not know.
    if arguments[:1] == ["hook"] and not {"-h", "--help"} & set(arguments):
        from itemise.agents._hook import run_hook

        run_hook(arguments[1:])
    else:
        from itemise.commands._main import main

        main()


if __name__ == "__main__":
    _main()
