class Account:
    def withdraw(self, amount):
        """Take money out."""
        self.require(amount)
        self.balance -= amount

    def require(self, amount):
        """Raise unless the money is there."""
        if amount > self.balance:
            raise ValueError(amount)
