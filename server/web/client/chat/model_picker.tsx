import { useEffect } from "preact/hooks";
import { useSession } from "../session.ts";
import { useSelected, useStore } from "../store.ts";

/** Shows the model of a conversation's next turn, and lets the user change it if there are others. */
export function ModelPicker({ conversationId }: { conversationId: string }) {
  const { models, conversations, status } = useSession();
  const { offers = [] } = useStore(models);
  const reachable = useSelected(status, ({ model }) => model);
  useStore(conversations);
  useEffect(() => void models.refresh(), [reachable]);

  const chosen = models.chosenFor(conversationId);
  if (offers.length === 0) return null;
  if (offers.length === 1) return <span class="badge model" title="Model">{offers[0]!.label}</span>;
  return (
    <select
      class="model"
      aria-label="Model"
      value={chosen}
      onChange={({ currentTarget }) => models.choose(conversationId, currentTarget.value)}
    >
      {offers.map(({ id, label }) => <option key={id} value={id}>{label}</option>)}
    </select>
  );
}
