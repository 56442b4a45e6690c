import { useState } from "preact/hooks";
import { get, messageOf } from "./http.ts";

interface LaterPages<Page> {
  /** The latest page, with the messages of all pages so far. */
  loaded: Page;
  error: string;
  loadLater(): Promise<void>;
}

/** Adds pages of messages to a first one. `pathAfter` gives the path of the next. */
export function useLaterPages<Page extends { messages: unknown[] }>(
  first: Page,
  pathAfter: (loaded: Page) => string,
): LaterPages<Page> {
  const [loaded, setLoaded] = useState(first);
  const [error, setError] = useState("");

  async function loadLater() {
    setError("");
    try {
      const page = await get<Page>(pathAfter(loaded));
      const longer = { ...page, messages: [...loaded.messages, ...page.messages] };
      // After a double click, the same page arrives twice.
      setLoaded((latest) => latest === loaded ? longer : latest);
    } catch (error) {
      setError(messageOf(error));
    }
  }

  return { loaded, error, loadLater };
}
