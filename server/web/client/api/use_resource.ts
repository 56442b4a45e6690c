import { useEffect, useState } from "preact/hooks";
import { get, messageOf } from "./http.ts";

export interface Resource<T> {
  /** The latest reply. It stays while another loads, so that a filtered list does not flicker. */
  data?: T;
  error?: string;
  reload(): void;
}

/** Reads a JSON route, and again whenever `path` changes. */
export function useResource<T>(path: string): Resource<T> {
  const [result, setResult] = useState<{ data?: T; error?: string }>({});
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    const controller = new AbortController();
    get<T>(path, controller.signal)
      .then((data) => ({ data }), (error) => ({ error: messageOf(error) }))
      .then((result) => controller.signal.aborted || setResult(result));
    return () => controller.abort();
  }, [path, attempt]);

  return { ...result, reload: () => setAttempt((count) => count + 1) };
}
