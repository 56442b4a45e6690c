import { useEffect } from "preact/hooks";
import { useSession } from "../session.ts";
import { useStore } from "../store.ts";
import { Notice } from "../ui/states.tsx";

const RECHECK_MS = 15_000;

/** Says what to do for as long as no model is reachable. */
export function ModelNotice() {
  const { me, status, models, refreshStatus } = useSession();
  const unreachable = useStore(status).model === null;

  const hasNone = useStore(models).offers?.length === 0;

  useEffect(() => {
    if (!unreachable) return;
    const timer = setInterval(() => document.hidden || refreshStatus(), RECHECK_MS);
    return () => clearInterval(timer);
  }, [unreachable]);

  if (!unreachable) return null;
  return (
    <Notice tone="warning" role="status" actions={{ "Check again": refreshStatus }}>
      <b>No model is reachable.</b> {me.isAdmin
        ? (
          <>
            Start the server of your models, such as Ollama, or correct its address.{" "}
            <a href="/admin/doctor">The doctor</a> says what is wrong, and where to fix it.
          </>
        )
        : hasNone
        ? "None is open to your account just now. Tell an administrator if it lasts."
        : "Try again in a moment, and tell an administrator if it lasts."}
    </Notice>
  );
}
