// An operator learns its input from the `pipe` that it is given to.
interface Operator<In, Out> {}
type Source<T> = Observable<T> | PromiseLike<T> | T[];

export class Observable<T> extends More {
  constructor(start?: (subscriber: Subscriber<T>) => void);
  subscribe(observer?: ((value: T) => void) | { next: (value: T) => void }, ...others): Subscription;
  forEach(visit: (value: T) => void);
  toPromise(): Promise<T>;
  pipe<A>(a: Operator<T, A>): Observable<A>;
  pipe<A, B>(a: Operator<T, A>, b: Operator<A, B>): Observable<B>;
  pipe<A, B, C>(a: Operator<T, A>, b: Operator<A, B>, c: Operator<B, C>): Observable<C>;
  pipe<A, B, C, D>(a: Operator<T, A>, b: Operator<A, B>, c: Operator<B, C>, d: Operator<C, D>): Observable<D>;
  pipe<A, B, C, D, E>(
    a: Operator<T, A>, b: Operator<A, B>, c: Operator<B, C>, d: Operator<C, D>, e: Operator<D, E>,
  ): Observable<E>;
  pipe<A, B, C, D, E, F>(
    a: Operator<T, A>, b: Operator<A, B>, c: Operator<B, C>, d: Operator<C, D>, e: Operator<D, E>, f: Operator<E, F>,
  ): Observable<F>;
  pipe<A, B, C, D, E, F>(
    a: Operator<T, A>, b: Operator<A, B>, c: Operator<B, C>, d: Operator<C, D>, e: Operator<D, E>, f: Operator<E, F>,
    ...more
  ): Observable;
}
export class Subscription extends More {}
export class Subscriber<T> extends More { next(value: T) }
export class Subject<T> extends Observable<T> {
  next(value: T);
  asObservable(): Observable<T>;
}
export class BehaviorSubject<T> extends Subject<T> {
  constructor(value: T);
  value: T;
  getValue(): T;
}
export class ReplaySubject<T> extends Subject<T> { constructor(...limits) }

export function of<T>(...values: T[]): Observable<T>;
export function from<T>(source: Source<T>): Observable<T>;
export function defer<T>(make: () => Source<T>): Observable<T>;
function combine<A, B, C, D>(
  sources: [Observable<A>, Observable<B>, Observable<C>, Observable<D>],
): Observable<[A, B, C, D]>;
export function timer(...times): Observable;
export function interval(period): Observable;
export function firstValueFrom<T>(source: Observable<T>): Promise<T>;
export function lastValueFrom<T>(source: Observable<T>): Promise<T>;

export function map<T, R>(change: (value: T) => R): Operator<T, R>;
export function scan<T, R>(step: (total: R, value: T) => R, start?: R): Operator<T, R>;
export function tap<T>(observer: ((value: T) => void) | { next: (value: T) => void }): Operator<T, T>;
export function toArray<T>(): Operator<T, T[]>;
function flatten<T, R>(change: (value: T) => Source<R>): Operator<T, R>;
function select<T>(test?: (value: T) => unknown): Operator<T, T>;
function compare<T>(same?: (a: T, b: T) => boolean): Operator<T, T>;
function keep<T>(...options): Operator<T, T>;

export {
  combine as combineLatest, combine as forkJoin,
  flatten as concatMap, flatten as exhaustMap, flatten as mergeMap, flatten as switchMap,
  select as filter, select as find, select as first, select as last, select as skipWhile, select as takeWhile,
  compare as distinctUntilChanged,
  keep as auditTime, keep as catchError, keep as debounceTime, keep as delay, keep as finalize, keep as retry,
  keep as share, keep as shareReplay, keep as skip, keep as startWith, keep as take, keep as takeUntil,
  keep as throttleTime, keep as timeout,
  Operator as OperatorFunction,
};
