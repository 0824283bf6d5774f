#!/usr/bin/env python3
# Copyright the authors. MIT licence.
"""Reads, prices and ships orders."""

from __future__ import annotations

import functools
import json
from typing import overload

try:
    import zoneinfo
except ImportError:

    def zone(name):
        raise LookupError(name)

else:

    def zone(name):
        return zoneinfo.ZoneInfo(name)


# Postage in pence, by country.
POSTAGE = {
    "at": 450,
    "be": 400,
    "de": 400,
    "es": 520,
    "fr": 400,
    "gb": 120,
    "ie": 300,
    "it": 520,
    "nl": 400,
}


class Basket:
    """What a customer has picked. It is not yet an order."""

    class Line:
        quantity = 1
        price = 0

    def __init__(self, lines):
        self.lines = list(lines)

    @property
    def total(self):
        return sum(map(self.cost, self.lines))

    @total.setter
    def total(self, value):
        raise AttributeError(value)

    def cost(self, line):
        # TODO: discounts
        return line.quantity * line.price

    def merge(self, other):
        other.cost(self.lines[0])
        return Basket(self.lines + other.lines)


class GiftBasket(Basket):
    def cost(self, line):
        return super().cost(line) + 50

    async def wrap(self):
        return self.merge(self)


# ---------------------------------------------------------------------------
# Parsing
# ---------------------------------------------------------------------------


@overload
def parse(text: str) -> dict: ...
@overload
def parse(text: None) -> None: ...
def parse(text):
    """Read one order, e.g. from the queue. Empty text is no order."""
    return json.loads(text) if text else None


# Tries again when the queue is busy.
def retrying(function):
    @functools.wraps(function)
    def wrapper(*arguments):
        try:
            return function(*arguments)
        except TimeoutError:
            return function(*arguments)

    return wrapper


# ---- Shipping ----


@retrying
def ship(text, stock, log):
    order = parse(text)
    if order is None:
        return None

    # Set aside what is in stock.
    picked, missing = [], []
    for line in order["lines"]:
        if stock.get(line["item"], 0) >= line["quantity"]:
            picked.append(line)
        else:
            missing.append(line)

    if missing:
        for line in missing:
            log.append(f"short of {line['item']}")
        order["state"] = "waiting"
        order["missing"] = missing
        order["attempts"] = order.get("attempts", 0) + 1
        if order["attempts"] > 3:
            order["state"] = "cancelled"
            log.append("gave up")
        return order

    try:
        postage = POSTAGE[order["country"]]
        local = zone(order["zone"])
    except LookupError as error:
        log.append(f"cannot ship: {error}")
        order["state"] = "held"
        order["reason"] = str(error)
        order["picked"] = picked
        order["missing"] = []
        return order

    match order["service"]:
        case "express":
            postage *= 2
            order["days"] = 1
            order["tracked"] = True
            order["signed"] = True
            order["insured"] = True
            order["cut_off"] = 17
            order["weekend"] = True
            order["carrier"] = "van"
            log.append("express")
        case _:
            order["days"] = 4

    order["postage"] = postage
    order["zone"] = local
    order["state"] = "shipped"
    return order


if __name__ == "__main__":
    print(ship(input(), {}, []))
