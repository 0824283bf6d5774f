"""Preise, von Ren�."""

# ---- Größen und Maße ----

EINHEIT = "m²"


def volume(box):
    """Größe des Pakets."""
    return box.width * box.height


def price(box):
    """Gebühr für die Größe."""
    return f"{volume(box)} à 5 Öre"


class Van:
    """Fährt über die Straße."""

    def load(self, box):
        """Lädt ein Paket."""
        self.boxes.append(box)
        return "schön"
