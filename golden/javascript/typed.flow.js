/**
 * @flow strict
 */

import type {Item} from './Item';

export type Line = $ReadOnly<{|
  +item: Item,
  count?: number,
|}>;

export default class Basket<+T: Line> {
  +lines: Array<T> = [];

  /** Add up what is in the basket. */

  total(price: (Item) => number): number {
    return this.lines.reduce((sum, line): number => sum + price((line.item: any)), 0);
  }
}
