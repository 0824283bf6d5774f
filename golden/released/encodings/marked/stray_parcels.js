// Maße für den Versand, von Ren�.

// 1. SECTION: Functions from grö�e() on
// 1.1 grö�e()
/** Gibt die Größe des Pakets zurück. */
export function größe(paket) {
  return paket.länge * paket.höhe;
}
// end of 1.1

// 1.2 prüfe()
/** Prüft das Übergewicht. */
export function prüfe(paket) {
  return größe(paket) > 100 ? "zu groß" : "";
}
// end of 1.2
// end of 1

// 2. SECTION: class Träger
export class Träger {
  // 2.1 trägt() [calls: 1.2]
  /** Trägt es über die Straße. */
  trägt(paket) {
    return prüfe(paket) || "schön";
  }
  // end of 2.1
}
// end of 2
