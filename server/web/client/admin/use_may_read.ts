import { useSession } from "../session.ts";
import { useSelected } from "../store.ts";

/** Whether the user may see the administration. It is `undefined` until the server has said. */
export function useMayRead(): boolean | undefined {
  const { me, status } = useSession();
  const isAuditor = useSelected(status, ({ isAuditor }) => isAuditor);
  return me.isAdmin || isAuditor;
}
