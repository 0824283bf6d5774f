"""PHP: a class or a function is found by its namespace, whatever loads its file."""

from itemise.references import values as v
from itemise.references.declared.namespaces import PRELUDE_FILE, Namespaces, words
from itemise.references.rules import Rules


class PhpNamespaces(Namespaces):
    # A method is told from a function by the word before it, where it has one.
    declaration = (
        r"(?i)\b(?:class|interface|trait|enum)\s+(?=(\w+))|\b(?:public|protected|private)\s[\w ]*"
        r"|\bfunction\s+&?(\w+)|\bconst\s+(\w+)"
    )
    lacking_member = v.ANYTHING  # a subclass, the class that uses a trait, or `__call` may have it


PHP = Rules(
    family="php",
    reader="php_reader:PhpReader",
    modules=PhpNamespaces,
    prelude=PRELUDE_FILE,
    declared=True,
    constructors=("__construct",),
    common_members=words(
        "get set has add count current next key valid rewind format getName getMessage getCode "
        "getIterator getValue getType getFile getLine"
    ),
)
