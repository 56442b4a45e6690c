import { type ErrorFields, errorFrom } from "../../../runtime/worker.ts";

/** What one call of a group gave, or why it failed. */
export type Outcome<Item> = Item[] | ErrorFields;

/** Sends calls to a worker, one group at a time. */
export interface Groups<Call, Item> {
  send(call: Call): Promise<Item[]>;
  /** Resolves when every call made so far has been answered. */
  settled(): Promise<void> | undefined;
}

/** Lets the calls that are made together, or while a group is away, travel as one group. */
export function inGroups<Call, Item>(
  sendGroup: (calls: Call[]) => Promise<Outcome<Item>[]>,
): Groups<Call, Item> {
  const waiting: (PromiseWithResolvers<Item[]> & { call: Call })[] = [];
  let sending: Promise<void> | undefined;

  async function sendWaiting(): Promise<void> {
    while (waiting.length > 0) {
      const group = waiting.splice(0);
      try {
        const outcomes = await sendGroup(group.map(({ call }) => call));
        outcomes.forEach((outcome, index) => {
          if (Array.isArray(outcome)) group[index]!.resolve(outcome);
          else group[index]!.reject(errorFrom(outcome));
        });
      } catch (error) {
        for (const { reject } of group) reject(error);
      }
    }
    sending = undefined;
  }

  return {
    send(call) {
      const { promise, resolve, reject } = Promise.withResolvers<Item[]>();
      waiting.push({ call, promise, resolve, reject });
      // Begun a microtask later, so that calls which are made together are all in the group.
      sending ??= Promise.resolve().then(sendWaiting);
      return promise;
    },
    settled: () => sending,
  };
}
