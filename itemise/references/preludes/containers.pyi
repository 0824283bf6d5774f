# Stand-ins for the standard containers of the languages in `declared/`, through which a project's
# own types pass. Each language says which of its types a class stands for. They share one file, in
# Python's notation, because only the names of their methods differ.

T = TypeVar("T")
K = TypeVar("K")
R = TypeVar("R")
Target = TypeVar("Target")

class Sequence(Generic[T]):
    """A list, an iterator or an optional value."""

    element: T
    each: T
    Value: T
    Result: T
    Current: T
    def get(self) -> T: ...
    def iter(self) -> Self: ...
    def forEach(self, action: Callable[[T], Any]): ...
    def filter(self, test: Callable[[T], Any]) -> Self: ...
    def First(self, test: Callable[[T], Any]) -> T: ...
    def map(self, change: Callable[[T], R]) -> Sequence[R]: ...
    def enumerate(self) -> Sequence[Pair[int, T]]: ...

    getFirst = getLast = poll = peek = orElse = orElseThrow = front = back = at = top = value = get
    unwrap = expect = unwrap_or = unwrap_or_else = unwrap_or_default = Peek = Pop = Dequeue = get
    borrow = borrow_mut = get
    iterator = stream = iter_mut = into_iter = rev = cloned = copied = as_ref = as_mut = iter
    as_deref = as_slice = take = skip = ok = ok_or = ok_or_else = map_err = lock = clone = iter
    findFirst = findAny = sorted = toList = ToList = ToArray = Skip = Take = Distinct = iter
    ifPresent = anyMatch = allMatch = removeIf = for_each = any = all = and_then = forEach
    ForEach = Any = All = Count = SelectMany = flatMap = filter_map = flat_map = forEach
    Where = OrderBy = OrderByDescending = ThenBy = find = filter
    FirstOrDefault = Last = LastOrDefault = Single = SingleOrDefault = Find = First
    Select = map

class Array(Sequence[T], Generic[T]): ...

class Iterator(Sequence[T], Generic[T]):
    def next(self) -> T: ...

class Slice(Sequence[T], Generic[T]):
    """Rust's, whose methods give an optional value."""

    def get(self) -> Sequence[T]: ...
    get_mut = first = last = last_mut = pop = pop_front = pop_back = get

class Pair(Generic[K, T]):
    first: K
    Key: K
    second: T
    Value: T
    def getKey(self) -> K: ...
    def getValue(self) -> T: ...

class Map(Generic[K, T]):
    key: K
    each: Pair[K, T]
    element: T
    Keys: Sequence[K]
    Values: Sequence[T]
    def get(self) -> T: ...
    def keys(self) -> Sequence[K]: ...
    def values(self) -> Sequence[T]: ...
    def entrySet(self) -> Sequence[Pair[K, T]]: ...
    def forEach(self, action: Callable[[K, T], Any]): ...
    at = remove = getOrDefault = computeIfAbsent = get
    keySet = keys

class OptionalMap(Map[K, T], Generic[K, T]):
    def get(self) -> Sequence[T]: ...
    get_mut = remove = get

class Pointer(Generic[Target]):
    """It has the members of what it points to."""

    element: Target
    def new(self, target: R) -> R: ...
    def clone(self) -> Self: ...
    as_ref = as_mut = clone

class Handle(Generic[T]):
    """C++'s, which gives them only after `->` or `*`."""

    pointee: T
    def get(self) -> T: ...
    value = release = lock = get

class Callback(Generic[T]):
    def __call__(self, item: T): ...
