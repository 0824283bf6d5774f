"""The sorts of thing that a name can stand for. One word may name a type, a method and a field.

A binding has its sort among its flags. A `NAME` or `MEMBER` expression ends with two more parts:
the sorts that it may mean, and the arguments of its call, its type arguments, or None.
"""

TYPE, NAMESPACE, FUNCTION, VARIABLE, CONSTRUCTOR, MACRO = (1 << bit for bit in range(11, 17))
PATH = TYPE | NAMESPACE  # what may stand before `::`
ANY = PATH | FUNCTION | VARIABLE | MACRO

# More flags of a binding.
REOPENED = 1 << 17  # one part of a type that is declared in several places
ASSIGNED = 1 << 18  # a variable that holds whatever any assignment gives it
BODILESS = 1 << 20  # a prototype
# More that an expression may ask for.
VARIANTS = 1 << 19  # the definitions for every platform, and not only the nearest
DIRECT = 1 << 21  # not through a star import or a `using`, as the path of one is looked up

EITHER = "either"  # an operator: the first of two lookups if it finds a binding, else the second
ELEMENT = "element"  # the member of a container that has the type of what it holds
EACH = "each"  # the member that has the type of a loop's variable
KEY = "key"  # and the member that has the type of its keys
RECEIVER = "this"  # in the scope of an extension method, the type that it extends
PROTOTYPE = "prototype"  # the kind of a declaration whose body or value is elsewhere
