"""Which language a file is written in."""

from pathlib import PurePath

from itemise.parsers._javascript import JAVASCRIPT, TSX, TYPESCRIPT
from itemise.parsers._language import Language
from itemise.parsers._python import PYTHON, PYTHON_STUB

LANGUAGES = (PYTHON, PYTHON_STUB, JAVASCRIPT, TYPESCRIPT, TSX)
EXTENSIONS = {extension: language for language in LANGUAGES for extension in language.extensions}


def language_of(path: PurePath) -> Language | None:
    return EXTENSIONS.get(path.suffix.lower())
