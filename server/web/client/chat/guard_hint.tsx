import { useEffect, useState } from "preact/hooks";
import type { GuardPreview, PreviewRequest } from "../../../api/guard.ts";
import { post } from "../api/http.ts";
import { useSession } from "../session.ts";
import { useStore } from "../store.ts";
import { describeOutlook, HiddenValues } from "./hidden_values.tsx";

const PAUSE_MS = 400;

/**
 * Says what the guard will keep from the model. It asks the server when typing pauses, because only
 * the server knows the operator's patterns and what the conversation has hidden before.
 */
export function GuardHint({ text, conversationId }: PreviewRequest) {
  const { guard } = useStore(useSession().status);
  const [seen, setSeen] = useState<GuardPreview & { text: string }>();

  useEffect(() => {
    if (!guard) return;
    const controller = new AbortController();
    const timer = setTimeout(async () => {
      try {
        const body = { text, conversationId };
        setSeen({
          text,
          ...await post<GuardPreview>("/api/guard/preview", body, controller.signal),
        });
      } catch {
        // The guard works without the hint, so a failure only takes a stale one away.
        if (!controller.signal.aborted) setSeen(undefined);
      }
    }, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [guard, text, conversationId]);

  return (
    <div class="guard-hint" aria-live="polite">
      {seen && <HiddenValues {...seen} lead={describeOutlook(seen)} />}
    </div>
  );
}
