import { useLayoutEffect, useState } from "preact/hooks";

/** State that lives outside components, and tells those that show it when it changes. */
export class Store<State> {
  readonly #listeners = new Set<() => void>();

  constructor(public state: State) {}

  set(change: Partial<State>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.#listeners) listener();
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}

/** A store's state. The component renders again when it changes. */
export function useStore<State>(store: Store<State>): State {
  const [, setSeen] = useState(store.state);
  useLayoutEffect(() => {
    setSeen(store.state);
    return store.subscribe(() => setSeen(store.state));
  }, [store]);
  return store.state;
}
