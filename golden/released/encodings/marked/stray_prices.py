"""Preise, von Ren�."""

# 1. SECTION: Grö�en und Ma�e
# ---- Größen und Maße ----

EINHEIT = "m²"


# 1.1 volume()
def volume(box):
    """Größe des Pakets."""
    return box.width * box.height


# end of 1.1


# 1.2 price() [calls: 1.1]
def price(box):
    """Gebühr für die Größe."""
    return f"{volume(box)} à 5 Öre"


# end of 1.2
# end of 1


# 2. SECTION: class Van
class Van:
    """Fährt über die Straße."""

    # 2.1 load()
    def load(self, box):
        """Lädt ein Paket."""
        self.boxes.append(box)
        return "schön"

    # end of 2.1


# end of 2
