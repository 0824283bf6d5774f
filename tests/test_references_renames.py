"""What a rename needs in the languages that declare their names.

In each project, `refs` is asked for the first definition of `pay`, or of `Pay`. Every line that
spells it must be listed, but for those that end in `unrelated`, which must be left out.
"""

import re

import pytest
from graphs import graph_of, symbol, uses_of

PROJECTS = {
    "a Rust trait that is implemented for types from outside": """
        --- lib.rs
        trait Payer { fn pay(&self); }
        struct Card;
        impl Payer for Card { fn pay(&self) {} }
        impl Payer for u8 { fn pay(&self) {} }
        impl Payer for Box<Card> { fn pay(&self) {} }
        impl<T: Payer> Payer for (T, T) { fn pay(&self) {} }
        trait Debt { fn pay(&self); } // unrelated
        impl Debt for Card { fn pay(&self) {} } // unrelated
        impl Card { fn pay(&self) {} } // unrelated
        """,
    "a Rust trait, from its implementation for a type from outside": """
        --- lib.rs
        impl Payer for u8 { fn pay(&self) {} }
        trait Payer { fn pay(&self); }
        impl Payer for str { fn pay(&self) {} }
        fn run(payer: &dyn Payer) { payer.pay() }
        """,
    "an associated type in Rust": """
        --- lib.rs
        trait Payer { type Pay; }
        struct Card;
        impl Payer for Card {
            type Pay = u8;
            fn owed() -> Self::Pay { 0 }
        }
        """,
    "the other types that fit a Go interface": """
        --- bank.go
        package bank
        type Card struct{}
        func (Card) Pay() {}
        func (Card) Owe() {}
        type Payer interface { Pay(); Owe() }
        type Cash struct{}
        func (Cash) Pay() {}
        func (Cash) Owe() {}
        type Wage struct{}
        func (Wage) Pay() {} // unrelated
        func run(cash Cash) { cash.Pay() }
        """,
    "an array that overrides Java's varargs": """
        --- Payer.java
        interface Payer { void pay(String... cards); }
        class Card implements Payer {
            public void pay(String[] cards) {}
            public void pay(String card) {} // unrelated
        }
        """,
    "a boxed argument in Java": """
        --- Card.java
        class Card {
            void pay(Object amount) {}
            void pay(int amount) {} // unrelated
            void run(Integer amount) { pay(amount); }
        }
        """,
    "the two names of a C# type": """
        --- Card.cs
        interface IPayer { void Pay(int amount, string card); }
        class Card : IPayer { public void Pay(Int32 amount, System.String card) {} }
        """,
    "C# overloads in a class with a base from outside": """
        --- Card.cs
        enum Coin { Penny }
        class Card : IDisposable {
            void Pay(Coin coin) {}
            void Pay(object thing) {} // unrelated
            void Pay(Coin coin, int count) {} // unrelated
            void Run(Unknown count) {
                Pay(Coin.Penny);
                Pay(Coin.Penny, count.Value); // unrelated
            }
        }
        """,
    "`with` and a typed `from` in C#": """
        --- Card.cs
        record Card(int Pay);
        class Wallet {
            public int Pay; // unrelated
            void Run(Card card, List<Wallet> all) {
                var copy = card with { Pay = 1 };
                var paid = from Card each in all select each.Pay;
            }
        }
        """,
    "the result of a C++ method that is defined outside its class": """
        --- card.cpp
        using pay = int;
        struct Card {
            using pay = long; // unrelated
            long owed();
        };
        pay Card::owed() { return 0; }
        """,
    "the spellings of a C++ number": """
        --- card.cpp
        struct Payer { virtual void pay(unsigned amount, long count); };
        struct Card : Payer { void pay(unsigned int amount, long int count) override; };
        """,
    "a prototype inside a C function": """
        --- card.c
        int pay(int amount) { return amount; }
        --- main.c
        int main(void) {
            int pay(int);
            return pay(1);
        }
        """,
    "Ruby's fields, factories and blocks with another self": """
        --- card.rb
        class Card; def pay; end; end
        class Cash; def pay; end; end # unrelated
        class Till < Cash
          attr_accessor :payer
          def initialize; @payer = Cash.new; end
          def make; Cash.new; end
          def from_field; @payer.pay; end
          def from_factory; make.pay; end
          def from_block; Card.new.instance_eval { pay }; end
          Gift = Class.new(Card) do
            def spend; pay; end
          end
          def own; pay; end # unrelated
          def fresh; Cash.new.pay; end # unrelated
        end
        class CardTill < Till; def make; Card.new; end; end
        """,
    "PHP's untyped properties and shared variables": """
        --- Card.php
        <?php
        class Card { function pay() {} }
        class Cash { function pay() {} } // unrelated
        class Till {
            public $payer;
            private Cash $cash;
            function __construct() { $this->payer = new Cash; }
            function a() { $this->payer->pay(); }
            function b() { $x = new Cash; $x ??= new Card; $x->pay(); }
            function c() { $x = new Cash; run(function () use (&$x) {}); $x->pay(); }
            function d() { global $x; if (!$x) $x = new Cash; $x->pay(); }
            function e(string $class) { $class::pay(); }
            function f() { $this->cash->pay(); } // unrelated
            function g() { $x = new Cash; $x->pay(); } // unrelated
        }
        """,
    "a promoted parameter in PHP": """
        --- Card.php
        <?php
        class Card {
            function __construct(private int $pay) {
                check($pay);
            }
            function other($pay) { check($pay); } // unrelated
        }
        """,
}

C_WITH_MACROS = """
--- card.h
int pay(int amount) CHECKED((format(printf, 1, 2))) PURE;
typedef int (WINAPI *payer)(int);
--- card.c
#include "card.h"
#define LIMIT 5
int pay(int amount) { return (int)LIMIT; }
void run(va_list cards) {
    printf("%" PRIu64, pay(va_arg(cards, int)));
    struct card *card = container_of(cards, struct card, link);
    for_each_card(card, cards) {
        pay(1);
    }
}
--- card.cpp
using Payer = int(int, const char *);
struct Card { Card(Card &&) NOEXCEPT = default; };
"""


@pytest.mark.parametrize("case", PROJECTS)
def test_a_rename_gets_the_lines_that_it_needs(case):
    graph = graph_of(PROJECTS[case])
    definitions = (each for path in graph.paths for each in graph.definitions(path))
    target = next(each for each in definitions if each.word.lower() == "pay")
    needed = [
        line
        for path in graph.paths
        for line in graph.lines(path)
        if re.search(rf"\b{target.word}\b", line) and not line.endswith("unrelated")
    ]
    assert [use.text for use in graph.uses(target)] == needed
    assert graph.unparsed() == []


def test_common_macros_in_c_cost_no_edges():
    graph = graph_of(C_WITH_MACROS)
    assert uses_of(graph, "card.c:pay") == [
        *("card.c:3 definition", "card.c:5 call", "card.c:8 call", "card.h:1 definition")
    ]
    assert [edge.line for edge in graph.edges_to(symbol(graph, "card.c:LIMIT"))] == [3]
    graph.load()
    assert graph.unparsed() == []


FILES = {
    "card.h": "int charge(int amount);\nextern int fee;\nstruct Card { void pay(); };\n",
    "card.cpp": (
        '#include "card.h"\nint fee = 1;\nint charge(int amount) { return fee; }\n'
        "void Card::pay() { charge(1); }\nvoid run(Card card) { card.pay(); }\n"
    ),
    "Till.cs": (
        "namespace Shop {\nclass Till {\nTill() {}\nvoid Add(int n) {}\nvoid Add(string s) {}\n"
        'void Run() {\nAdd(1);\nAdd("");\nAdd(Outside.Value);\nnew Till();\n}\n}\n}\n'
    ),
    "bank.rb": "module Bank\n  def self.open?; end\nend\n",
    "bank/audit.rb": "module Bank\nend\nBank.open?\n",
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("address", "lines"),
    [
        ("charge", "card.cpp:4"),
        ("fee", "card.cpp:3"),
        ("Card::pay", "card.cpp:5"),
        ("Till", "Till.cs:3 Till.cs:10"),
        ("Till.Add", "Till.cs:7 Till.cs:8 Till.cs:9"),
        ("Till.cs#L5", "Till.cs:8 Till.cs:9"),
        ("Bank", "bank/audit.rb:3"),
        ("Bank.open?", "bank/audit.rb:3"),
    ],
)
def test_a_name_stands_for_all_its_declarations(project, address, lines):
    write_files(project)
    found = project.json("refs", address)["references"]
    assert " ".join(f"{use['path']}:{use['line']}" for use in found) == lines


def test_a_prototype_is_no_caller(project):
    write_files(project)
    callers = re.search("called by: .*", project.run("show", "card.cpp#charge").stdout)[0]
    assert "Card.pay" in callers
    assert "card.h" not in callers


def write_files(project):
    for path, text in FILES.items():
        project.write(path, text)
