// The parts of the standard library through which a project's own types pass. The resolver reads
// this like any other file. `__element` is what a loop gets, `__index` what brackets give, and
// `__awaited` what `await` gives.

class Array<T> {
  __element: T;
  __index: T;
  constructor(items: Array<T>);
  static from<U>(items: Array<U>): Array<U>;
  at(): T;
  pop(): T;
  shift(): T;
  slice(): this;
  splice(): this;
  concat(): this;
  reverse(): this;
  values(): Array<T>;
  keys(): Array<T>;
  entries(): Array<[number, T]>;
  next(): { value: T };
  sort(order: (a: T, b: T) => any): this;
  filter(test: (item: T) => any): this;
  find(test: (item: T) => any): T;
  findLast(test: (item: T) => any): T;
  findIndex(test: (item: T) => any): number;
  some(test: (item: T) => any): boolean;
  every(test: (item: T) => any): boolean;
  forEach(visit: (item: T) => any): void;
  map<U>(change: (item: T) => U): Array<U>;
  flatMap<U>(change: (item: T) => Array<U>): Array<U>;
  reduce<U>(step: (sum: any, item: T) => any, first: U): U;
}
class ReadonlyArray<T> extends Array<T> {}
class ArrayLike<T> extends Array<T> {}
class Set<T> extends Array<T> {}
class ReadonlySet<T> extends Array<T> {}
type Iterable<T> = Array<T>;
type Iterator<T> = Array<T>;
type IterableIterator<T> = Array<T>;
type AsyncIterable<T> = Array<T>;
type AsyncIterableIterator<T> = Array<T>;
type Generator<T> = Array<T>;
type AsyncGenerator<T> = Array<T>;

class Map<K, V> {
  __element: [K, V];
  get(): V;
  keys(): Array<K>;
  values(): Array<V>;
  entries(): Array<[K, V]>;
  forEach(visit: (value: V, key: K) => any): void;
}
class ReadonlyMap<K, V> extends Map<K, V> {}
class WeakMap<K, V> extends Map<K, V> {}
class WeakRef<T> {
  constructor(target: T);
  deref(): T;
}

class Promise<T> {
  __awaited: T;
  static resolve<U>(value: U): Promise<U>;
  static all<U>(values: Array<Promise<U>>): Promise<Array<U>>;
  then<U>(next: (value: T) => U | Promise<U>): Promise<U>;
  catch(): this;
  finally(): this;
}
type PromiseLike<T> = Promise<T>;

interface Record<K, V> {
  __index: V;
}
class Object {
  static freeze<T>(value: T): T;
  static seal<T>(value: T): T;
  static values<V>(table: Record<any, V>): Array<V>;
  static entries<V>(table: Record<any, V>): Array<[string, V]>;
  static keys(): Array<string>;
}
class String {}

type Partial<T> = T;
type Required<T> = T;
type Readonly<T> = T;
type NonNullable<T> = T;
type Pick<T> = T;
type Omit<T> = T;
type Exclude<T> = T;
type Extract<T> = T;
