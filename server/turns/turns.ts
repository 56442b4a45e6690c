import { finishesWithin } from "../../runtime/timing.ts";
import { notFound, Refusal } from "../errors.ts";
import type { Catalogue } from "../models/catalogue.ts";
import { InferenceError } from "../models/failure.ts";
import { failingModel } from "../models/model.ts";
import { SHUTTING_DOWN, STOPPED } from "../outcome.ts";
import type { OwnedId } from "../store/conversations.ts";
import { findTurn, requestStop } from "../store/leases.ts";
import type { Caller } from "../store/logins.ts";
import type { Acting } from "../store/record.ts";
import { findDecision } from "../store/waiting_calls.ts";
import type { Surroundings } from "../surroundings.ts";
import { type AdmissionOptions, admit, type Admitted } from "./admission.ts";
import { admitDecision, type DecisionOrder } from "./decision.ts";
import { awaitTurn, mirrorTurn } from "./other_replicas.ts";
import { forOwner, type OwnersLog } from "./owners_log.ts";
import { HANG_UP_GRACE_MS, Occupied, type TurnOrder } from "./rules.ts";
import { createRunner, type RunnerOptions, type RunningTurn } from "./runner.ts";

/** The life of turns, in this process and in any other that shares the database. */
export interface Turns {
  /** Stores the question and starts to answer it. An order that is repeated gets the same turn. */
  begin(caller: Caller, conversationId: string, order: TurnOrder): Promise<BegunTurn>;
  /** Takes the owner's word on a call that waits, and has its turn go on. It is safe to repeat. */
  decide(acting: Acting, caller: Caller, order: DecisionOrder): Promise<void>;
  /** The log of the turn with this id, or without one of the turn in progress, if there is one. */
  follow(conversation: OwnedId, turnId?: string): Promise<OwnersLog | undefined>;
  /** Stops the turn that runs or waits, or only the one with this id, and waits until it is stored. */
  stop(conversation: OwnedId, turnId?: string): Promise<void>;
  /** Waits for a turn that is ending, or whose process has died, to leave its text. */
  settle(conversation: OwnedId): Promise<void>;
  /** Resolves when the turns now running have ended. */
  drain(): Promise<void>;
  /** Fails the turns still running, keeping their text. */
  close(): Promise<void>;
}

/** A turn that has begun. */
export interface BegunTurn {
  log: OwnersLog;
  /** Stops it, if this call is the one that began it. */
  stop(): void;
}

/** What turns are admitted and run with. */
export type TurnsOptions = AdmissionOptions & RunnerOptions & { catalogue: Catalogue };

/** Creates the owner of this process's turns. */
export function createTurns(options: TurnsOptions, surroundings: Surroundings): Turns {
  const { database, catalogue, toolbox } = options;
  const { clock, metrics } = surroundings;
  const run = createRunner(options, surroundings);
  /** By the id of their conversation. */
  const running = new Map<string, RunningTurn>();
  metrics.observe("chat_turns_running", "gauge", "Turns in progress.", () => running.size);

  function findRunning({ id, user }: OwnedId): RunningTurn | undefined {
    const turn = running.get(id);
    return turn?.conversation.user === user ? turn : undefined;
  }

  async function settle(conversation: OwnedId): Promise<void> {
    const local = findRunning(conversation);
    if (!local) return void await awaitTurn(database, conversation, { untilRenewed: true });
    await finishesWithin(local.finished, HANG_UP_GRACE_MS, clock);
    if (local.signal.aborted) await local.finished;
  }

  async function awaitHangUp(user: number): Promise<void> {
    const theirs = [...running.values()].filter(({ conversation }) => conversation.user === user);
    const anyEnd = Promise.race(theirs.map(({ finished }) => finished));
    await finishesWithin(anyEnd, HANG_UP_GRACE_MS, clock);
  }

  async function admitPatiently(
    conversation: OwnedId,
    tryToAdmit: () => Promise<Admitted | undefined>,
  ): Promise<Admitted | undefined> {
    try {
      return await tryToAdmit();
    } catch (error) {
      if (!(error instanceof Occupied)) throw error;
      await (error.what === "streams" ? awaitHangUp(conversation.user) : settle(conversation));
      return tryToAdmit();
    }
  }

  function start(caller: Caller, conversation: OwnedId, admitted: Admitted): RunningTurn {
    const { id } = conversation;
    const turn = run(caller, conversation, admitted);
    running.set(id, turn);
    turn.finished.then(() => running.get(id) === turn && running.delete(id));
    return turn;
  }

  async function decide(acting: Acting, caller: Caller, order: DecisionOrder): Promise<void> {
    const conversation = { id: order.conversationId, user: caller.user };
    const tryToAdmit = () =>
      admitPatiently(conversation, () => admitDecision(options, acting, caller, order));
    // A client sees the call a moment before its turn is stored as waiting.
    const admitted = await tryToAdmit() ?? await settle(conversation).then(tryToAdmit);
    if (admitted) return void start(caller, conversation, admitted);
    const decision = await findDecision(database, conversation, order.callId);
    if (decision === undefined) notFound("conversation");
    if (decision === null) notFound("call");
    if (decision.allow !== order.allow) {
      throw new Refusal(409, `this call has been ${decision.allow ? "approved" : "declined"}`);
    }
  }

  async function follow(conversation: OwnedId, turnId?: string): Promise<OwnersLog | undefined> {
    const turn = await findTurn(database, conversation, turnId);
    if (turn === undefined) notFound("conversation");
    if (turn === null) return undefined;
    // The lease decides, because a process that was frozen may still run a turn that was closed.
    const local = findRunning(conversation);
    const isLocal = local?.leaseId === turn.leaseId;
    return forOwner(isLocal ? local.log : await mirrorTurn(database, conversation, turn));
  }

  async function drain(): Promise<void> {
    await Promise.all([...running.values()].map(({ finished }) => finished));
  }

  return {
    async begin(caller, id, order) {
      const conversation = { id, user: caller.user };
      const model = await catalogue.resolve(caller.groups, order.model).catch(async (error) => {
        // A provider that is down must not cost the question. The turn will report it.
        if (error instanceof InferenceError) return failingModel(error);
        // A repeated order gets its turn, even if the model has been withdrawn since.
        if (!await findTurn(database, conversation, order.id)) throw error;
      });
      const hasTools = toolbox.serversFor(caller).length > 0;
      const admitted = model && await admitPatiently(
        conversation,
        () => admit(options, conversation, order, { model, hasTools }),
      );
      if (!admitted) {
        return { log: await follow(conversation, order.id) ?? notFound("turn"), stop() {} };
      }
      const turn = start(caller, conversation, admitted);
      return { log: forOwner(turn.log), stop: () => turn.halt(STOPPED) };
    },
    decide,
    follow,
    async stop(conversation, turnId) {
      const found = findRunning(conversation);
      const local = !turnId || found?.log.start.messageId === turnId ? found : undefined;
      if (local) local.halt(STOPPED);
      else if (!await requestStop(database, conversation, turnId)) return;
      if (!await (local?.finished ?? awaitTurn(database, conversation, { turnId }))) {
        throw new Refusal(503, "the answer's text cannot be stored just now", 5);
      }
      // The turn may have come to a call that waits before it heard of the stop.
      const mayWait = !local || local?.log.conclusion?.status === "waiting";
      if (mayWait) await requestStop(database, conversation, turnId);
    },
    settle,
    drain,
    close() {
      for (const turn of running.values()) turn.halt(SHUTTING_DOWN);
      return drain();
    },
  };
}
