"""Java: a type is found by its package, wherever its file lies."""

from typing import ClassVar

from itemise.references.declared import sorts as s
from itemise.references.declared.namespaces import PRELUDE_FILE, Namespaces, words
from itemise.references.rules import Rules
from itemise.references.values import Outcome


class JavaPackages(Namespaces):
    declaration = r"\b(?:class|interface|enum|record)\s+(?=(\w+))"
    containers: ClassVar = {
        "Sequence": "Iterable Collection List ArrayList LinkedList Set HashSet LinkedHashSet "
        "TreeSet SortedSet EnumSet Queue Deque ArrayDeque BlockingQueue PriorityQueue Stack Vector "
        "Stream Optional Supplier Future CompletableFuture ThreadLocal AtomicReference "
        "WeakReference SoftReference ImmutableList ImmutableSet",
        "Iterator": "Iterator ListIterator",
        "Map": "Map HashMap LinkedHashMap TreeMap SortedMap EnumMap ConcurrentMap "
        "ConcurrentHashMap IdentityHashMap WeakHashMap ImmutableMap",
        "Pair": "Entry",
        "Callback": "Consumer Predicate Function UnaryOperator",
    }
    implicit_self = inherits_overloads = hides_fields = True

    def outermost(self, path: str, word: str, sorts: int) -> list[Outcome]:
        """A type of `java.lang`, which the project may itself be, or the start of a package."""
        found = self.member(path, "java.lang", word, sorts & s.TYPE)
        return found or self.member(path, "", word, sorts & s.NAMESPACE)


JAVA = Rules(
    family="java",
    reader="java_reader:JavaReader",
    modules=JavaPackages,
    prelude=PRELUDE_FILE,
    declared=True,
    overloads=True,
    builtins=words("java javax String Object Integer Long Boolean Math StringBuilder"),
    common_members=words(
        "toString equals hashCode getClass clone wait notify notifyAll values valueOf name "
        "ordinal compareTo size isEmpty get set put add addAll remove clear contains containsKey "
        "iterator next hasNext length append close read write flush run call apply accept test "
        "stream map filter forEach collect getKey getValue getName getMessage getCause build of"
    ),
)
