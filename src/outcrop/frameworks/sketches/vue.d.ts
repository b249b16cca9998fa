// The plug-in also says what the functions that make refs give, since Nuxt supplies them with no import.
export interface Ref<T> extends More { value: T }
export type PropType<T> = () => T;

export function ref<T>(value?: T): Ref<T>;
export function computed<T>(get: (() => T) | { get: () => T; set: (value: T) => void }): Ref<T>;
export function reactive<T>(value: T): T;
export function watch<T>(source: Ref<T> | (() => T), changed: (value: T, before: T) => void, options?);
export function inject<T>(key, fallback?: T): T;
export function toRaw<T>(value: T): T;
export function markRaw<T>(value: T): T;

export { Ref as ComputedRef, Ref as ShallowRef, Ref as WritableComputedRef, ref as shallowRef };
