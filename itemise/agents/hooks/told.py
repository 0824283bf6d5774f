"""What an agent has been told already, remembered in the cache folder."""

import hashlib
import time
from contextlib import suppress

from itemise.agents.hooks.events import HookEvent
from itemise.workspace.cache import cache_folder

# After this long it has probably left the agent's context.
_REMEMBERED_SECONDS = 3600


def is_first_time(event: HookEvent, *subject: object) -> bool:
    """Raises OSError if it cannot be remembered."""
    folder = cache_folder() / "told"
    folder.mkdir(exist_ok=True)
    for old in folder.iterdir():
        with suppress(FileNotFoundError):
            if abs(time.time() - old.stat().st_mtime) > _REMEMBERED_SECONDS:
                old.unlink()
    name = hashlib.blake2s(repr((event.reader, *subject)).encode()).hexdigest()
    try:
        (folder / name).touch(exist_ok=False)
    except FileExistsError:
        return False
    return True
