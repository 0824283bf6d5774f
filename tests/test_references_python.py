"""Where the references in Python lead."""

from graphs import assert_edges


def test_imports():
    assert_edges("""
        --- src/shop/__init__.py
        from . import tax
        from .money import *
        from .money import _round as rounded
        from .cart import cart
        --- src/shop/money.py
        __all__ = ["add"]  # => src/shop/money.py:add
        def add(): ...
        def unlisted(): ...
        def _round(): ...
        --- src/shop/cart.py
        def cart(): ...
        --- src/shop/tax/rates.py
        from ..money import add as plus
        def rate():
            plus()  # -> src/shop/money.py:add
        --- tests/helpers.py
        def build(): ...
        --- tests/test_shop.py
        import shop.tax.rates
        import shop.money as money
        from shop import *
        from helpers import build
        shop.tax.rates.rate()  # -> src/shop/tax/rates.py:rate
        shop.add()  # -> src/shop/money.py:add
        shop.unlisted()  # -> nothing
        shop.cart()  # -> src/shop/cart.py:cart
        money.unlisted()  # -> src/shop/money.py:unlisted
        rounded()  # -> src/shop/money.py:_round
        build()  # -> tests/helpers.py:build
        def test():
            from shop.tax import rates
            rates.rate()  # -> src/shop/tax/rates.py:rate
    """)


def test_packages_of_a_monorepo_and_of_one_namespace():
    assert_edges("""
        --- libs/one/src/acme/one/__init__.py
        def first(): ...
        --- libs/two/src/acme/two.py
        def second(): ...
        --- libs/log/log/__init__.py
        def write(): ...
        --- libs/log/log/json.py
        import json
        def dumps():
            json.dumps()  # -> nothing
        --- apps/a/util.py
        def helper(): ...
        --- apps/b/util.py
        def helper(): ...
        --- apps/b/main.py
        import log, util
        from acme import one, two
        one.first()  # -> libs/one/src/acme/one/__init__.py:first
        two.second()  # -> libs/two/src/acme/two.py:second
        log.write()  # -> libs/log/log/__init__.py:write
        util.helper()  # -> apps/b/util.py:helper
    """)


def test_receivers_and_bases():
    assert_edges("""
        --- base.py
        class Base:
            def save(self): return self
            def check(self): ...
            @classmethod
            def make(cls): return cls()
        class Left(Base): ...
        class Right(Base):
            def check(self): ...
        --- user.py
        import base
        class User(base.Left, base.Right):  # => base.py:Left, base.py:Right
            def save(this):
                this.check()  # -> base.py:Right.check
                super().save().greet()  # -> base.py:Base.save, user.py:User.greet
            def greet(self): ...
            @staticmethod
            def other(self):
                self.check()  # -> base.py:Base.check?
        User.make().greet()  # -> base.py:Base.make, user.py:User.greet
        User()  # -> user.py:User
    """)


PETS = """
        --- pets.py
        class Cat:
            def speak(self): ...
            def __enter__(self): return Dog()
        class Dog:
            def speak(self): ...
"""


def test_annotations():
    assert_edges(f"""{PETS}
        --- a.py
        import typing as t
        from collections.abc import Callable, Mapping
        if t.TYPE_CHECKING:
            from pets import Cat, Dog
        Pet = t.Union[Cat, Dog]
        T = t.TypeVar("T")
        class Box(t.Generic[T]):
            def take(self) -> T: ...
        class CatBox(Box[Cat]): ...
        def each(visit: Callable[[Dog], None]): ...
        def make(kind: type[T]) -> T: ...
        def quoted(a: "list[Cat]"): ...  # => pets.py:Cat
        def run(a: "Cat", b: t.Optional["Dog"], c: Pet, d: Mapping[str, list[Cat]], e: CatBox,
                f: tuple[Cat, Dog] | None, *rest: Dog):
            a.speak()  # -> pets.py:Cat.speak
            b.speak()  # -> pets.py:Dog.speak
            c.speak()  # -> pets.py:Cat.speak, pets.py:Dog.speak
            for _, cats in d.items():
                [cat.speak() for cat in sorted(cats)]  # -> pets.py:Cat.speak
            e.take().speak()  # -> a.py:Box.take, pets.py:Cat.speak
            _, dog = f
            dog.speak(), rest[0].speak()  # -> pets.py:Dog.speak
            each(lambda dog: dog.speak())  # -> a.py:each, pets.py:Dog.speak
            make(Dog).speak()  # -> a.py:make, pets.py:Dog.speak
            t.cast(Dog, a).speak()  # -> pets.py:Dog.speak
            if isinstance(c, Dog):
                c.speak()  # -> pets.py:Dog.speak
            match c:
                case Cat():
                    c.speak()  # -> pets.py:Cat.speak
    """)


def test_assignments_and_results():
    assert_edges(f"""{PETS}
        --- a.py
        from contextlib import contextmanager
        from pets import Cat, Dog
        class Home:
            def __init__(self):
                self.cat = None
            def adopt(self):
                self.cat = Cat()
            @property
            def dog(self): return Dog()
            async def call(self) -> Dog: ...
            @contextmanager
            def visit(self):
                yield self.cat
        async def run(home: Home, flag):
            home.cat.speak()  # -> pets.py:Cat.speak
            home.dog.speak()  # -> pets.py:Dog.speak
            (await home.call()).speak()  # -> a.py:Home.call, pets.py:Dog.speak
            with Cat() as entered, home.visit() as visitor:
                entered.speak()  # -> pets.py:Dog.speak
                visitor.speak()  # -> pets.py:Cat.speak
            pet = Cat()
            pet = Dog()
            if flag:
                pet = Cat()
            else:
                pet.speak()  # -> pets.py:Dog.speak
            pet.speak()  # -> pets.py:Cat.speak, pets.py:Dog.speak
            try: ...
            except Cat as error:
                error.speak()  # -> pets.py:Cat.speak
    """)


def test_what_does_not_resolve():
    assert_edges("""
        --- log.py
        def write(): ...
        class Log:
            def rotate(self): ...
            def close(self): ...
            def write(self):
                write()  # -> log.py:write
        --- a.py
        import logging
        from log import write
        def shadowed(write):
            write()  # -> nothing
        def assigned_later():
            write()  # -> nothing
            write = 1
        [write() for write in []]  # -> nothing
        logging.getLogger(__name__).rotate()  # -> nothing
        class Handler(logging.Handler):
            def emit(self):
                self.rotate()  # -> nothing
        def guessed(thing):
            thing.rotate()  # -> log.py:Log.rotate?
            thing.close()  # -> nothing
    """)


def test_circles_end():
    assert_edges("""
        --- a.py
        from b import *
        from b import loop, B
        class A(B):
            def run(self):
                self.next = self.next.next
                return self.run().next  # -> a.py:A.run
        loop()  # -> nothing
        --- b.py
        from a import *
        from a import loop, A
        class B(A): ...
        B().absent()  # -> b.py:B
    """)


def test_types_in_docstrings_and_receivers_named_after_their_class():
    assert_edges(f"""{PETS}
        --- a.py
        from pets import Cat, Dog
        def feed(first, second, dog, pet):
            '''
            :param Cat first: is fed first
            :type second: :class:`Dog`
            :rtype: Cat
            '''
            first.speak()  # -> pets.py:Cat.speak
            second.speak()  # -> pets.py:Dog.speak
            dog.speak()  # -> pets.py:Dog.speak?
            pet.speak()  # -> nothing
        feed().speak()  # -> a.py:feed, pets.py:Cat.speak
    """)


def test_pytest_fixtures():
    assert_edges(f"""{PETS}
        --- conftest.py
        import pets, pytest
        @pytest.fixture
        def pet(): return pets.Dog()
        --- cats/conftest.py
        import pets, pytest
        @pytest.fixture(scope="module")
        def pet():
            yield pets.Cat()
        --- cats/test_cats.py
        def test_it(pet, tmp_path):  # => cats/conftest.py:pet
            pet.speak()  # -> pets.py:Cat.speak
        @pytest.mark.parametrize("pet", [])
        def test_each(pet):  # => nothing
            pet.speak()  # -> nothing
        --- test_dogs.py
        def test_it(pet):
            pet.speak()  # -> pets.py:Dog.speak
    """)


def test_a_table_of_classes_and_arguments_passed_in_the_same_file():
    assert_edges(f"""{PETS}
        --- a.py
        from pets import Cat, Dog
        KINDS = {{{"0: Cat, " * 20}1: Dog}}
        KINDS[1]().speak()  # -> pets.py:Cat.speak, pets.py:Dog.speak
        class Walk:
            def __init__(self, led):
                led.speak()  # -> pets.py:Dog.speak
                self.meet(other=Cat())
            def meet(self, other):
                other.speak()  # -> pets.py:Cat.speak
        Walk(Dog())
    """)
