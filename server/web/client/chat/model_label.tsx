import { useSession } from "../session.ts";
import { useSelected } from "../store.ts";

/** What the page calls a model. One that is no longer offered goes by its id. */
export function ModelLabel({ model }: { model: string }) {
  const offer = useSelected(
    useSession().models,
    ({ offers }) => offers?.find(({ id }) => id === model),
  );
  return <>{offer?.label ?? model}</>;
}

/** Names an answer's model, if that is known. */
export function WrittenBy({ model }: { model: string | null }) {
  if (!model) return null;
  return (
    <small class="written-by" title="Model">
      <ModelLabel model={model} />
    </small>
  );
}
