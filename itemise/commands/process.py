"""The process's streams, and the one place where errors become exit codes."""

import gc
import io
import os
import sys
from collections.abc import Callable, Iterable

from itemise.core.errors import ItemiseError, UsageError, system_cause
from itemise.core.strings import harmless

_OBJECTS_PER_COLLECTION = 300_000


def run(command: Callable[[], object]) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Source is Unicode whatever the console's code page, and a path may be undecodable.
            stream.reconfigure(encoding="utf-8", errors="replace")
    # A file's model is many small objects that live together and die together.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        command()
    except ItemiseError as error:
        say(error)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except (BrokenPipeError, KeyboardInterrupt):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit flushes it again
        sys.exit(1)
    except OSError as error:
        say(system_cause(error))
        sys.exit(1)
    finally:
        gc.freeze()  # spares the collections that an exit would run


def out(lines: Iterable[str]) -> None:
    sys.stdout.write(harmless("".join(f"{line}\n" for line in lines)))
    sys.stdout.flush()


def say(message: object) -> None:
    print(harmless(str(message)).replace("\n", "\\n"), file=sys.stderr, flush=True)
