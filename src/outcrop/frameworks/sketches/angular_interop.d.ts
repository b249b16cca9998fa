export function takeUntilDestroyed<T>(destroyed?): rxjs.OperatorFunction<T, T>;
export function toSignal<T>(source: rxjs.Observable<T>, options?): () => T;
export function toObservable<T>(source: () => T, options?): rxjs.Observable<T>;
