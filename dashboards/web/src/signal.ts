import { useLayoutEffect, useState } from "preact/hooks";

/** Something outside the component tree that components must be drawn again for. */
export class Signal {
  private count = 0;
  private listeners = new Set<(count: number) => void>();

  raise() {
    this.count++;
    for (const listener of this.listeners) listener(this.count);
  }

  listen(listener: (count: number) => void) {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  get raised() {
    return this.count;
  }
}

/** How often the signal has been raised. */
export function useSignal(signal: Signal): number {
  const [, setCount] = useState(signal.raised);
  useLayoutEffect(() => signal.listen(setCount), [signal]);
  return signal.raised;
}
