"""Von Ren�."""

# Größen, Maße und Gebühren für Päckchen über dreißig Kilo

import os

LIMIT = 30


class Van:
    def load(self):
        return os.sep
