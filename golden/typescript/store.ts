import type { Logger } from "./log";
export type * from "./types";

/** Something that can be stored. */
export interface Item {
  id: string;
  size: number;
}

export enum Mode {
  Read,
  Write,
}

export type Result<T> =
  { ok: true; value: T } | { ok: false; reason: string; retry: boolean };

/** Find an item by its id or its position. */
export function find(items: Item[], id: string): Item;
export function find(items: Item[], position: number): Item;
export function find(items: Item[], key: string | number): Item {
  return typeof key === "number" ? items[key] : items.filter(has(key))[0];
}

const has =
  (id: string) =>
  (item: Item): boolean =>
    item.id === id;

@sealed
export abstract class Store<T extends Item> {
  constructor(private readonly log: Logger) {
    this.clear();
  }

  abstract clear(): void;

  @traced()
  get(items: T[], id: string): Item {
    return find(items, id);
  }

  onChange = (item: T): void => {
    this.get([item], item.id);
  };
}

export namespace Sizes {
  export function total(items: Item[]): number {
    return items.reduce((sum, item) => sum + item.size, 0);
  }
}
