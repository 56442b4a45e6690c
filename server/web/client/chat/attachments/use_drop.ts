import { useEffect, useState } from "preact/hooks";
import { useSession } from "../../session.ts";
import { COMPOSER } from "../state/drafts.ts";

/**
 * Takes files that are dropped anywhere on the page into the chat's composer, or into the editor
 * that they are dropped on. Says whether any are being dragged over the page.
 */
export function useDrop(chatId: string): boolean {
  const { uploads } = useSession();
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    function follow(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // Otherwise the browser would leave the page to show the file.
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type !== "drop") return;
      const box = (event.target as Element).closest(".question:has(.editor)")?.id ?? COMPOSER;
      uploads.add({ chatId, box }, event.dataTransfer.files);
    }
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      document.addEventListener(type, follow, { signal: listening.signal });
    }
    return () => listening.abort();
  }, [chatId]);
  return isOver;
}
