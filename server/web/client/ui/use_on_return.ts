import { useEffect } from "preact/hooks";

/** Calls `catchUp` whenever the tab is shown again, since other devices may have changed things. */
export function useOnReturn(catchUp: () => void): void {
  useEffect(() => {
    const onChange = () => document.hidden || catchUp();
    document.addEventListener("visibilitychange", onChange);
    return () => document.removeEventListener("visibilitychange", onChange);
  }, [catchUp]);
}
