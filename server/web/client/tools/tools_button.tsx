import { useState } from "preact/hooks";
import type { Thread } from "../chat/state/thread.ts";
import { ToolsDialog } from "../lazy/stand_ins.tsx";
import { navigate, useAddress, withQuery } from "../router.ts";
import { IconButton } from "../ui/icon.tsx";

/** Opens the list of tool servers. So does coming back from a server's sign-in. */
export function ToolsButton({ thread }: { thread: Thread }) {
  const returned = useAddress().searchParams.get("tools");
  const [isOpen, setOpen] = useState(returned !== null);

  function close() {
    setOpen(false);
    if (returned) navigate(withQuery({ tools: "" }), { replace: true });
  }

  return (
    <>
      <IconButton icon="tool" label="Tools" onClick={() => setOpen(true)} />
      {isOpen && <ToolsDialog thread={thread} hasFailed={returned === "failed"} onClose={close} />}
    </>
  );
}
