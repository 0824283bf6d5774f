// Maße für den Versand, von René.

/** Gibt die Größe des Pakets zurück. */
export function größe(paket) {
  return paket.länge * paket.höhe;
}

/** Prüft das Übergewicht. */
export function prüfe(paket) {
  return größe(paket) > 100 ? "zu groß" : "";
}

export class Träger {
  /** Trägt es über die Straße. */
  trägt(paket) {
    return prüfe(paket) || "schön";
  }
}
