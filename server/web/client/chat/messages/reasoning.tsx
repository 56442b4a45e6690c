import { Icon } from "../../ui/icon.tsx";
import { Fold } from "./fold.tsx";

const PREVIEW_LENGTH = 200;

/** The model's reasoning. While it grows, its latest words run along the folded line. */
export function Reasoning({ text, growing }: { text: string; growing: boolean }) {
  const summary = (
    <>
      {growing ? <span class="spinner" /> : <Icon name="bulb" />}
      <span>Reasoning</span>
      {growing && (
        <small class="preview" aria-hidden="true">
          <span>{text.slice(-PREVIEW_LENGTH)}</span>
        </small>
      )}
    </>
  );
  return (
    <Fold kind="reasoning" summary={summary}>
      <p class="verbatim" dir="auto">{text.trim()}</p>
    </Fold>
  );
}
