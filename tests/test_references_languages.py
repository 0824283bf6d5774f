"""References in the languages that declare their names, on small projects.

A line that ends in `=> a, b` must have exactly those call edges, in order. A target is written as
its qualified name, with `@file` or `(parameters)` where that is needed, and `?` if it is unsure.
"""

import re
from pathlib import Path

import pytest
from graphs import files_in, symbol

from itemise.references.graph import Graph

GO = """
--- go.mod
module example.com/bank/v2
--- store/store.go
package ledger
type Base struct{}
func (b *Base) Close() {}
func (b Base) Name() string { return "" }
type Deep struct{ Base }
type Near struct{}
func (Near) Name() string { return "" }
type Store struct {
	Deep
	*Near
	Cards map[string]*Card
}
type Card struct{ Limit int }
type Payer interface{ Pay() }
func Open() (*Store, error) { return nil, nil }
--- store/card.go
package ledger
func (c *Card) Pay() {}
func sync() {
	flush() // => flush@a_linux.go?, flush@a_windows.go?
}
--- store/a_linux.go
package ledger
func flush() {}
--- store/a_windows.go
package ledger
func flush() {}
--- main.go
package main
import (
	"os"
	"example.com/bank/v2/store"
)
func Open() {}
func run(p ledger.Payer, x any) {
	s, _ := ledger.Open() // => Open@store.go
	s.Close() // => Base.Close
	s.Name() // => Near.Name
	for _, c := range s.Cards {
		c.Pay() // => Card.Pay
	}
	p.Pay() // => Payer.Pay
	switch v := x.(type) {
	case *ledger.Card:
		v.Pay() // => Card.Pay
	}
	f, _ := os.Open("") // =>
	f.Close() // =>
	Open() // => Open@main.go
	Open := func() {}
	Open() // =>
	_ = ledger.Card{Limit: 1}
	p, ok := &ledger.Card{}, true
	p.Pay() // => Payer.Pay
}
"""

JAVA = """
--- src/bank/Account.java
package bank;
public class Account extends Base<Card> {
    public Account(int n) {}
    public Account(String name) {}
    public void pay(int n) {}
    public void pay(String s) {}
    public void pay(Card c) {}
    @Override public void keep(Card c) {}
    public static Account open() { return null; }
    class Inner {
        void go(int pay) {
            pay(pay); // => Account.pay(int n)
            pay(); // => Base.pay
        }
    }
}
--- src/bank/Base.java
package bank;
public class Base<T> {
    public void pay() {}
    public void keep(T item) {}
    public T held() { return null; }
}
--- src/bank/Card.java
package bank;
public class Card { public void block() {} }
--- src/other/Card.java
package other;
public class Card { public void block() {} }
--- test/app/Main.java
package app;
import static bank.Account.open;
import bank.*;
import java.util.List;
import other.Card;
class Main {
    void run(List<Card> cards, lib.Thing thing) {
        var account = new Account("a"); // => Account.Account(String name)
        account.pay("a" + 1); // => Account.pay(String s)
        account.pay(new bank.Card()); // => Account.pay(Card c), Card@bank/Card.java
        open().held().block(); // => Account.open, Base.held, Card.block@bank/Card.java
        account.keep(null); // => Account.keep
        cards.forEach(card -> card.block()); // => Card.block@other/Card.java
        thing.block(); // =>
        account.pay(x.y); // => Account.pay(int n)?, Account.pay(String s)?, Account.pay(Card c)?
        if (thing instanceof bank.Card spare) spare.block(); // => Card.block@bank/Card.java
        spare.block(); // => Card.block@other/Card.java
    }
    Card spare;
}
"""

CSHARP = """
--- Account.cs
namespace Bank.Core;
public partial class Account {
    public Card Main { get; set; }
    public void Pay(int n) {
        Audit(); // => Bank.Core.Account.Audit
    }
}
public class Card { public void Block() {} }
public class Box { public void Open() {} }
public class Box<T> { public T Open() => default; }
--- Account.Audit.cs
namespace Bank.Core { partial class Account { void Audit() {} } }
--- Extras.cs
namespace Bank { namespace Extras {
    using Core;
    public static class Cards { public static void Renew(this Card card, int years) {} }
} }
namespace Unused { static class Cards { static void Renew(this Bank.Core.Card c, int n) {} } }
--- Usings.cs
global using Bank.Extras;
--- App.cs
using Bank.Core;
using Plastic = Bank.Core.Card;
class App {
    void Run(Account account, List<Plastic> cards, Box<Card> box, Outside outside) {
        account?.Main.Block(); // => Card.Block
        account.Main.Renew(2); // => Bank.Extras.Cards.Renew
        foreach (var card in cards) card.Block(); // => Card.Block
        box.Open().Block(); // => Box.Open() => default, Card.Block
        new Box().Open(); // => Box, Box.Open() {}
        outside.Block(); // =>
        Card.Block(); // => Card.Block
    }
    [Audited] Card Card { get; set; }
}
--- Audited.cs
class AuditedAttribute {}
"""

RUST = """
--- core/Cargo.toml
[package]
name = "bank-core"
--- core/src/lib.rs
mod cards;
pub use cards::{Card as Plastic, open};
pub trait Pay { fn pay(&self); fn twice(&self) {} }
--- core/src/cards/mod.rs
mod more;
pub struct Card { pub limit: u8 }
pub enum Kind { Credit(Card) }
pub fn open() -> Option<Box<Card>> { None }
impl Card { pub fn new() -> Self { Card { limit: 1 } } }
--- core/src/cards/more.rs
use super::*;
impl Card { pub fn limit(&self) {} }
impl crate::Pay for Card { fn pay(&self) {} }
fn check(kind: Kind) {
    match kind {
        Kind::Credit(card) => card.limit(), // => Card.limit@more.rs
    }
}
--- app/src/main.rs
use bank_core::{open, Pay, Plastic};
fn run<T: Pay>(payer: T, text: String) {
    let card = Plastic::new(); // => Card.new
    card.twice(); // => Pay.twice
    assert!(card.pay()); // => Card.pay
    payer.pay(); // => Pay.pay
    if let Some(card) = open() { // => open
        card.pay(); // => Card.pay
    }
    if let Some(payer) = open() {} else { payer.pay(); } // => open, Pay.pay
    text.pay(); // =>
    let open = || 1;
    open(); // =>
}
mod tests {
    fn go() {
        run(); // =>
        super::run(); // => run
    }
}
"""

PHP = r"""
--- src/Account.php
<?php
namespace Bank;
trait Logs { function log() {} }
class Base { function log() {} static function open(): static {} }
class Card { function block() {} }
function fee() {}
class Account extends Base {
    use Logs;
    private $spare;
    function __construct(public Card $card) { $this->spare = new Card(); }
    /** @return Card[] */
    function card() {
        $this->log(); // => Logs.log
        parent::log(); // => Base.log
        $this->spare->block(); // => Card.block@Account.php
    }
}
--- src/Other.php
<?php
namespace Other;
class Card { function block() {} }
--- app.php
<?php
namespace App;
use Bank\{Account as Purse};
use Other;
use function Bank\fee;
function run(Other\Card $card, \Outside $outside) {
    $account = Purse::open(); // => Base.open
    $account->card->block(); // => Card.block@Account.php
    foreach ($account->card() as $each) { // => Account.card
        $each->block(); // => Card.block@Account.php
    }
    $card->block(); // => Card.block@Other.php
    $outside->block(); // =>
    fee(); // => fee
    new Card(); // =>
}
"""

RUBY = """
--- lib/bank.rb
module Bank
  module Logs
    def log; end
  end
  module Finder
    def find_one; end
  end
  def self.fee; end
end
--- lib/bank/account.rb
module Bank
  class Account
    include Logs
    extend Finder
    attr_accessor :limit
    def self.pay; end
    def pay(audit)
      audit # =>
      log # => Bank.Logs.log
      fee # =>
    end
  end
end
--- lib/bank/audit.rb
class Bank::Account
  def audit
    self.limit = 1 # => Bank.Account.limit
  end
end
--- app.rb
account = Bank::Account.new # => Bank.Account@account.rb
account.audit # => Bank.Account.audit
account.pay(1) # => Bank.Account.pay(audit)
Bank::Account.pay # => Bank.Account.pay; end
Bank::Account.find_one # => Bank.Finder.find_one
Account.new # =>
def run(thing)
  thing.audit # => Bank.Account.audit?
end
"""

C = """
--- include/bank/card.h
typedef struct card { int limit; } card_t;
int card_pay(card_t *card);
#define TWICE(x) (2 * (x))
--- src/card.c
#include "bank/card.h"
static int check(void) { return 0; }
int EXPORT card_pay(card_t *card) {
    return check() + card->limit; // => check@card.c
}
--- src/main.c
#include <bank/card.h>
static int check(void) { return 1; }
int run(struct card *card, int (*other)(void)) {
    card_pay(card); // => card_pay@card.c
    TWICE(check()); // => TWICE, check@main.c
    int (*check)(void) = other;
    return check(); // =>
}
--- src/lone.c
int lone(void) {
    return check(); // =>
}
"""

CPP = """
--- account.hpp
namespace bank {
struct Card { void block(); void reset() {} };
class Base { public: virtual void audit() = 0; };
class BANK_API Account : public Base {
 public:
  Account(int n);
  void pay(int n, int fee = 0);
  BANK_API void pay(Card card) BANK_NOEXCEPT;
  std::unique_ptr<Card> card;
};
}
--- account.cpp
#include "account.hpp"
namespace bank {
Account::Account(int n) {}
void Card::block() {}
void Account::pay(int n, int fee) {
  audit(); // => bank.Base.audit
  card->block(); // => bank.Card.block@account.cpp
  card.reset(); // =>
}
void Account::pay(Card card) {}
}
--- main.cpp
#include "account.hpp"
using namespace bank;
void run(int n, std::vector<Card> cards) {
  Account account(1); // => bank.Account.Account@account.cpp
  account.pay(n); // => bank.Account.pay(int n, int fee) {
  account.pay(cards[0]); // => bank.Account.pay(Card card) {}
  for (auto& card : cards) card.reset(); // => bank.Card.reset
}
"""

PROJECTS = {"go": GO, "java": JAVA, "csharp": CSHARP, "rust": RUST, "php": PHP, "ruby": RUBY}
PROJECTS |= {"c": C, "cpp": CPP}


def graph_of(project, saved=str.encode):
    files = {path: saved(text) for path, text in files_in(project).items()}
    return Graph.of_files(Path("/project"), files)


def is_described(graph, edge, expected):
    name, rest, unsure = re.fullmatch(r"([\w.]+)(.*?)(\??)", expected).groups()
    target = edge.target
    line = graph.lines(target.path)[target.line - 1][target.column + len(target.word) :]
    is_there = target.path.endswith(rest[1:]) if rest.startswith("@") else line.startswith(rest)
    return target.name == name and is_there and edge.sure != bool(unsure)


@pytest.mark.parametrize("language", PROJECTS)
def test_calls_lead_where_the_language_says(language):
    graph, wrong, checked = graph_of(PROJECTS[language]), [], 0
    for path in graph.paths:
        for number, line in enumerate(graph.lines(path), 1):
            if note := re.search(r"(?://|#) =>(.*)", line):
                expected = re.split(r", (?![^(]*\))", note[1].strip()) if note[1] else []
                calls = [e for e in graph.edges_from(path, number, number) if e.kind == "call"]
                checked += 1
                if len(calls) != len(expected) or not all(
                    is_described(graph, *pair) for pair in zip(calls, expected, strict=True)
                ):
                    wrong.append((line.strip(), [(*e.target[:2], e.sure) for e in calls]))
    assert (wrong, graph.unparsed()) == ([], [])
    assert checked >= 5


@pytest.mark.parametrize("language", PROJECTS)
def test_asking_for_one_definition_gives_its_share_of_all_the_edges(language):
    whole = graph_of(PROJECTS[language])
    edges = list(whole.edges())
    for target in {edge.target for edge in edges}:
        graph = whole.with_files({})
        expected = [edge for edge in edges if edge.target == target]
        assert graph.edges_to(target) == expected
        assert {edge[:3] for edge in expected} <= {use[:3] for use in graph.uses(target)}


@pytest.mark.parametrize("language", PROJECTS)
def test_a_bom_and_crlf_change_no_edge(language):
    saved = graph_of(PROJECTS[language], lambda x: x.replace("\n", "\r\n").encode("utf-8-sig"))
    assert list(saved.edges()) == list(graph_of(PROJECTS[language]).edges())


@pytest.mark.parametrize(
    ("project", "path", "name", "expected"),
    [
        (C, "src/card.c", "card_pay", "card.h:2 card.c:3 main.c:4"),
        (C, "include/bank/card.h", "card_pay", "card.h:2 card.c:3 main.c:4"),
        (C, "src/card.c", "check", "card.c:2 card.c:4 lone.c:2?"),
        (GO, "store/store.go", "Card.Limit", "main.go:24 store.go:13"),
        (GO, "store/a_linux.go", "flush", "a_linux.go:2 a_windows.go:2? card.go:4"),
        (GO, "store/store.go", "Base.Name", "store.go:4"),
        (JAVA, "src/bank/Base.java", "Base.keep", "Account.java:8 Base.java:4 Main.java:12"),
        (JAVA, "src/bank/Base.java", "Base.pay", "Account.java:13 Base.java:3"),
        (
            CSHARP,
            "Account.Audit.cs",
            "Bank.Core.Account",
            "Account.Audit.cs:1 Account.cs:2 App.cs:4",
        ),
        (RUST, "core/src/cards/mod.rs", "Card.limit", "mod.rs:2 mod.rs:5"),
        (RUBY, "lib/bank/account.rb", "Bank.Account.limit", "account.rb:5 audit.rb:3"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_rename_gets_every_declaration_and_no_namesake(project, path, name, expected):
    graph = graph_of(re.sub(r" (//|#) =>.*", "", project))
    uses = graph.uses(symbol(graph, f"{path}:{name}"))
    found = [f"{Path(use.path).name}:{use.line}{'' if use.sure else '?'}" for use in uses]
    assert " ".join(found) == expected


def test_renaming_a_class_reaches_its_constructors():
    graph = graph_of(JAVA)
    uses = graph.uses(symbol(graph, "src/bank/Account.java:Account"))
    assert {3, 4} <= {use.line for use in uses if use.sure and "Account" in use.path}


def test_only_the_files_that_a_question_needs_are_read():
    broken = "--- src/bank/Broken.java\npackage bank;\nclass Broken { Card card( }\n"
    graph = graph_of(JAVA + broken)
    assert graph.edges_to(symbol(graph, "src/bank/Card.java:Card.block"))
    assert graph.unparsed() == []
    assert list(graph.edges())
    assert [message.path for message in graph.unparsed()] == ["src/bank/Broken.java"]
