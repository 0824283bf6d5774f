// 1. SECTION: class Kettle
class Kettle {
  /**
   * Heat the water until it bubbles.
   */

  // 1.1 boil()
  boil(litres) {
    this.hot = litres;
  }
  // end of 1.1
}
// end of 1
