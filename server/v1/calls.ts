import { finishesWithin } from "../../runtime/timing.ts";
import { refuseKey } from "../auth/keys.ts";
import type { LoginWatch } from "../auth/login_watch.ts";
import type { ChatLimits } from "../config/config.ts";
import { reasonOf } from "../errors.ts";
import { outcomeOf } from "../generation/outcome_of.ts";
import { InferenceError } from "../models/failure.ts";
import { chargeFor, type Model } from "../models/model.ts";
import { type Halt, type Outcome, SHUTTING_DOWN, TOO_SLOW } from "../outcome.ts";
import { readUserFacts } from "../store/allowance.ts";
import { insertCall, saveFindings } from "../store/calls.ts";
import type { Database } from "../store/database/database.ts";
import type { Caller } from "../store/logins.ts";
import type { Surroundings } from "../surroundings.ts";
import { NO_TOKENS } from "../token_counts.ts";
import type { Report } from "../turns/report.ts";
import { ADMISSION_TRIES, FLOODED, HANG_UP_GRACE_MS, Occupied, roomOf } from "../turns/rules.ts";
import type { Chunk, ChunkSink } from "./chunks.ts";
import { KEY_ENDED } from "./errors.ts";
import { Exchange } from "./exchange.ts";
import { startCallKeeper } from "./keeper.ts";
import { type ChatRequest, estimatePrompt } from "./request.ts";
import type { ScreenCall } from "./screening/screen_call.ts";

/** The life of calls to `/v1/chat/completions`. A call is a turn that has no conversation. */
export interface Calls {
  /** Admits a call, and starts to pass its reply to `sink`. */
  begin(order: CallOrder, sink: ChunkSink): Promise<RunningCall>;
  /** Resolves when the calls now running have ended. */
  drain(): Promise<void>;
  /** Fails the calls still running, and counts their usage. */
  close(): Promise<void>;
}

/** A call that someone asks for. */
export interface CallOrder {
  id: string;
  caller: Caller;
  model: Model;
  request: ChatRequest;
}

/** A call that this process is running. */
export interface RunningCall {
  user: number;
  halt(reason: Halt): void;
  /** Resolves once its usage is stored: with the chunk that tells of that, or with what went wrong. */
  finished: Promise<{ usage: Chunk } | { error: unknown }>;
}

/** What calls are admitted and run with. */
export interface CallsOptions {
  database: Database;
  logins: LoginWatch;
  screenCall: ScreenCall;
  report: Report;
  limits: ChatLimits;
}

const ENDINGS: Record<string, "cut" | "filtered"> = { length: "cut", content_filter: "filtered" };

/** Creates the owner of this process's calls. */
export function createCalls(options: CallsOptions, surroundings: Surroundings): Calls {
  const { database, logins, screenCall, report, limits } = options;
  const { clock, log, metrics, monitor } = surroundings;
  const keeper = startCallKeeper(database, surroundings);
  const running = new Set<RunningCall>();
  metrics.observe("chat_calls_running", "gauge", "Calls to /v1 in progress.", () => running.size);

  async function admit({ id, caller, model }: CallOrder): Promise<void> {
    const call = { id, charge: chargeFor(model, NO_TOKENS) };
    for (let tries = 0; tries < ADMISSION_TRIES; tries++) {
      const user = await readUserFacts(database, caller.user) ?? refuseKey("unknown");
      const admissionsBelow = user.admissions + roomOf(user, limits, clock.now(), model);
      if (await insertCall(database, caller, call, admissionsBelow)) return;
    }
    throw FLOODED;
  }

  async function admitPatiently(order: CallOrder): Promise<void> {
    try {
      await admit(order);
    } catch (error) {
      if (!(error instanceof Occupied)) throw error;
      const theirs = [...running].filter(({ user }) => user === order.caller.user);
      const anyEnd = Promise.race(theirs.map(({ finished }) => finished));
      await finishesWithin(anyEnd, HANG_UP_GRACE_MS, clock);
      await admit(order);
    }
  }

  async function run(
    { id, caller, request }: CallOrder,
    exchange: Exchange,
    sink: ChunkSink,
    controller: AbortController,
  ): RunningCall["finished"] {
    const { signal } = controller;
    const startedAt = clock.elapsed();
    const countUsage = keeper.hold(id, () => exchange.charge());
    const unwatch = logins.watch(caller, () => controller.abort(KEY_ENDED));
    const cancelTimer = clock.after(limits.turnMs, () => controller.abort(TOO_SLOW));
    const userId = caller.account.id;
    let outcome: Outcome;
    let error: unknown;
    try {
      const finish = await screenCall({
        ids: { turnId: id, conversationId: id, userId },
        request,
        signal,
        sink,
        ask: (...asked) => exchange.hold(...asked),
        record: (findings) => saveFindings(database, caller.user, findings),
      });
      outcome = typeof finish === "string" ? { status: ENDINGS[finish] ?? "whole" } : finish;
    } catch (thrown) {
      error = signal.aborted ? signal.reason : thrown;
      outcome = outcomeOf(error);
    }
    cancelTimer();
    unwatch();

    await countUsage();
    const { model, ...tokens } = exchange.charge();
    const fix = error instanceof InferenceError ? error.fix : undefined;
    const fields = { turnId: id, model, via: "key", userId };
    const explanation = { reason: reasonOf(error), fix };
    report({ ...tokens, status: outcome.status, startedAt, fields, explanation });
    return error ? { error } : { usage: exchange.usageChunk() };
  }

  async function drain(): Promise<void> {
    await Promise.all([...running].map(({ finished }) => finished));
  }

  return {
    async begin(order, sink) {
      const { id, caller: { user }, model, request } = order;
      const promptTokens = estimatePrompt(request);
      await admitPatiently(order);
      const maxAnswerLength = limits.answerLength;
      const exchange = new Exchange(model, {
        id,
        promptTokens,
        maxAnswerLength,
        clock,
        log,
        monitor,
      });
      const controller = new AbortController();
      const finished = monitor
        .turn({ turnId: id, model: model.id }, () => run(order, exchange, sink, controller))
        .finally(() => running.delete(call));
      const call: RunningCall = { user, halt: (reason) => controller.abort(reason), finished };
      running.add(call);
      return call;
    },
    drain,
    async close() {
      for (const call of running) call.halt(SHUTTING_DOWN);
      await drain();
      await keeper.close();
    },
  };
}
