import { setImmediate } from "node:timers/promises";

/** Lets waiting timers and sockets have their turn. A timer of 0 would idle for a millisecond or two. */
export function giveWay(): Promise<void> {
  return setImmediate();
}
