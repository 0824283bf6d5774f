class Kettle {
  /**
   * Heat the water until it bubbles.
   */

  boil(litres) {
    this.hot = litres;
  }
}
