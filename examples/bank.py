import decimal


class Account:
    """Holds one customer's balance."""

    def withdraw(self, amount):
        """Take money out, refusing an overdraft."""
        self.require(amount)
        self.balance -= decimal.Decimal(amount)

    def require(self, amount):
        if amount > self.balance:
            raise ValueError("not enough money")
