// What the resolver needs to know of the standard library: how values pass through its containers.
// A member that is not listed here is external, and its result unknown.

export interface Iterable<T> { __element__: T }
export interface Iterator<T> extends Iterable<T> { next(): { value: T } }
export interface ArrayLike<T> extends Iterable<T> { [index: number]: T }
export interface Record<K, V> { [key: string]: V }
export interface PromiseLike<T> { __awaited__: T }
/** What a function returns whose type is `x is T`. */
export interface Guard<T> { guarded: T }

export class Array<T> implements ArrayLike<T> {
  static from<T>(items: Iterable<T>): T[];
  static from<T, U>(items: Iterable<T>, change: (item: T) => U): U[];
  static isArray(value): value is unknown[];
  at(index): T;
  push(...items: T[]);
  unshift(...items: T[]);
  pop(): T;
  shift(): T;
  slice(...bounds): T[];
  splice(start, count?, ...items: T[]): T[];
  concat(...others: (T | T[])[]): T[];
  fill(item: T, ...bounds): T[];
  reverse(): T[];
  toReversed(): T[];
  sort(compare?: (a: T, b: T) => number): T[];
  toSorted(compare?: (a: T, b: T) => number): T[];
  filter(test: (item: T) => boolean): T[];
  find(test: (item: T) => boolean): T;
  findLast(test: (item: T) => boolean): T;
  findIndex(test: (item: T) => boolean);
  findLastIndex(test: (item: T) => boolean);
  some(test: (item: T) => boolean);
  every(test: (item: T) => boolean);
  forEach(visit: (item: T) => void);
  map<U>(change: (item: T) => U): U[];
  flatMap<U>(change: (item: T) => U | U[]): U[];
  reduce<U>(step: (total: U, item: T) => U, start?: U): U;
  values(): Iterator<T>;
  entries(): Iterator<[number, T]>;
  join(separator?): string;
}

export class Set<T> implements Iterable<T> {
  constructor(items?: Iterable<T>);
  add(item: T);
  forEach(visit: (item: T) => void);
  keys(): Iterator<T>;
  values(): Iterator<T>;
}

export class Map<K, V> implements Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  get(key): V;
  set(key: K, value: V);
  forEach(visit: (value: V, key: K) => void);
  keys(): Iterator<K>;
  values(): Iterator<V>;
  entries(): Iterator<[K, V]>;
}

export class Promise<T> implements PromiseLike<T> {
  constructor(start: (resolve: (value: T) => void) => void);
  static resolve<T>(value?: T | PromiseLike<T>): Promise<T>;
  static all<T>(values: Iterable<T | PromiseLike<T>>): Promise<T[]>;
  then<U>(next: (value: T) => U | PromiseLike<U>, failed?): Promise<U>;
  catch(failed): Promise<T>;
  finally(done): Promise<T>;
}

export class WeakRef<T> { deref(): T }

export class Object {
  static keys(record): string[];
  static values<T>(record: Record<string, T>): T[];
  static entries<T>(record: Record<string, T>): [string, T][];
  static freeze<T>(value: T): T;
  static create<T>(prototype: T, properties?): T;
  static assign<A, B>(target: A, source: B, ...more): A | B;
}

export class String {
  split(...how): string[];
  slice(...bounds): string;
  substring(...bounds): string;
  replace(...parts): string;
  replaceAll(...parts): string;
  trim(): string;
  toLowerCase(): string;
  toUpperCase(): string;
}

export class Number {}

export {
  Array as ReadonlyArray,
  Set as ReadonlySet,
  Set as WeakSet,
  Map as ReadonlyMap,
  Map as WeakMap,
  Iterator as IterableIterator,
  Iterator as Generator,
  Iterable as AsyncIterable,
  Iterator as AsyncIterator,
  Iterator as AsyncIterableIterator,
  Iterator as AsyncGenerator,
};

export type Partial<T> = T;
export type Required<T> = T;
export type Readonly<T> = T;
export type NonNullable<T> = T;
export type Pick<T, K> = T;
export type Omit<T, K> = T;
export type Exclude<T, U> = T;
export type Extract<T, U> = T;
