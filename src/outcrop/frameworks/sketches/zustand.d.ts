type Setter<State> = (change: State | ((before: State) => State)) => void;
export type StateCreator<State> = (set: Setter<State>, get: () => State) => State;

interface Store<State> extends More {
  (): State;
  <Part>(select: (state: State) => Part): Part;
  getState(): State;
  setState(change: State | ((before: State) => State));
}

export function create<State>(make: StateCreator<State>): Store<State>;
export function create<State>(): (make: StateCreator<State>) => Store<State>;
