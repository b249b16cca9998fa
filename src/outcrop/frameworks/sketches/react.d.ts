export type FC<Props> = (props: Props) => unknown;
export type PropsWithChildren<Props> = Props;
export type SetStateAction<T> = T | ((before: T) => T);
export type Dispatch<Action> = (action: Action) => void;
export interface RefObject<T> extends More { current: T }
export interface Context<T> extends More {
  Provider: FC<{ value: T }>;
  Consumer: FC<{ children: (value: T) => unknown }>;
}
interface Wrapped<Inner> extends More { __call__: Inner }

export class Component<Props, State> extends More {
  constructor(props: Props);
  props: Props;
  state: State;
  setState(change: State | ((before: State, props: Props) => State), done?);
}

export function useState<T>(start?: T | (() => T)): [T, Dispatch<SetStateAction<T>>];
export function useReducer<T>(step: (state: T, action) => T, ...start): [T, unknown];
export function useMemo<T>(make: () => T, needs?): T;
export function useCallback<T>(callback: T, needs?): T;
export function useDeferredValue<T>(value: T): T;
export function useRef<T>(start?: T): RefObject<T>;
export function createRef<T>(): RefObject<T>;
export function createContext<T>(fallback?: T): Context<T>;
export function useContext<T>(context: Context<T>): T;
export function memo<T>(component: T, same?): Wrapped<T>;
export function forwardRef<Handle, Props>(render: (props: Props, ref) => unknown): FC<Props>;

export {
  Component as PureComponent,
  FC as ComponentType,
  FC as FunctionComponent,
  RefObject as MutableRefObject,
};
