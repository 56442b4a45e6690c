import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useAddress } from "../router.ts";
import type { Turn } from "./turns.ts";

const TURNS_AT_A_TIME = 25;

/**
 * A long conversation opens with its last turns only, or from the message that the address's
 * fragment names. `first` is the index of the earliest turn to show.
 */
export function useShownTurns(turns: Turn[]): { first: number; showEarlier(): void } {
  const linkedId = useAddress().hash.slice(1);
  const [asked, setAsked] = useState(turns.length - TURNS_AT_A_TIME);
  const readersPlace = useRef<string>(undefined);
  const linked = useMemo(
    () =>
      turns.findIndex(({ prompt, answers }) =>
        [prompt, ...answers].some(({ id }) => id === linkedId)
      ),
    [turns, linkedId],
  );
  const first = Math.max(0, linked < 0 ? asked : Math.min(asked, linked));

  useLayoutEffect(() => {
    document.getElementById(readersPlace.current ?? "")?.scrollIntoView({ block: "center" });
  }, [asked]);

  return {
    first,
    showEarlier() {
      readersPlace.current = turns[first]?.prompt.id;
      setAsked(first - TURNS_AT_A_TIME);
    },
  };
}
