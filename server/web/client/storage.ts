type Area = "localStorage" | "sessionStorage";

// Browsers refuse storage when it is full or switched off. What is kept here is only a convenience.
function attempt<T>(area: Area, use: (storage: Storage) => T): T | undefined {
  try {
    return use(globalThis[area]);
  } catch {
    return undefined;
  }
}

/** A remembered value, or `""`. */
export function recall(area: Area, key: string): string {
  return attempt(area, (storage) => storage.getItem(key)) ?? "";
}

/** Remembers a value. `""` forgets it. */
export function remember(area: Area, key: string, value: string): void {
  attempt(area, (storage) => value ? storage.setItem(key, value) : storage.removeItem(key));
}

export function forgetAll(area: Area): void {
  attempt(area, (storage) => storage.clear());
}
