import type { LoginWatch } from "../auth/login_watch.ts";
import { issue } from "../conversations/restoring.ts";
import { Failure, reasonOf } from "../errors.ts";
import type { Generate, Generated, Task } from "../generation/types.ts";
import { type Halt, STOPPED, TOO_SLOW } from "../outcome.ts";
import type { OwnedId } from "../store/conversations.ts";
import type { Database } from "../store/database/database.ts";
import { findTurn } from "../store/leases.ts";
import type { Caller } from "../store/logins.ts";
import { readToolsOff } from "../store/tool_choices.ts";
import type { Surroundings } from "../surroundings.ts";
import { addTokens, NO_TOKENS } from "../token_counts.ts";
import type { ToolUser } from "../tools/session.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import type { Admitted } from "./admission.ts";
import { type Conclusion, EventLog } from "./event_log.ts";
import type { Holding, LeaseKeeper } from "./lease_keeper.ts";
import { conclusionOf } from "./other_replicas.ts";
import type { Report } from "./report.ts";

/** What turns are run with. */
export interface RunnerOptions {
  database: Database;
  generate: Generate;
  leases: LeaseKeeper;
  logins: LoginWatch;
  report: Report;
  toolbox: Toolbox;
  limits: { turnMs: number };
}

/** A turn that this process is running. */
export interface RunningTurn {
  conversation: OwnedId;
  leaseId: string;
  log: EventLog;
  /** Aborted once the turn has been halted. */
  signal: AbortSignal;
  /** Ends the turn early. What it has put out is kept. */
  halt(reason: Halt): void;
  /** Resolves when the turn is over, with whether it is stored. */
  finished: Promise<boolean>;
}

/** Runs an admitted turn: generates its answer into a log, stores it, and concludes the log. */
export type Runner = (caller: Caller, conversation: OwnedId, admitted: Admitted) => RunningTurn;

/** Creates the runner. */
export function createRunner(options: RunnerOptions, { clock, monitor }: Surroundings): Runner {
  const { database, generate, leases, logins, limits, toolbox, report } = options;

  async function lookUpUser({ via }: Caller, conversation: OwnedId): Promise<ToolUser | undefined> {
    const [caller, off] = await Promise.all([
      logins.lookUp(via.tokenHash),
      readToolsOff(database, conversation),
    ]);
    return caller && off && { caller, off };
  }

  return (caller, conversation, { lease, start, task, toolsOff, earlier }) => {
    const turnId = lease.answerId;
    const log = new EventLog(start);
    for (const { part, restricted, createdAt } of earlier?.entries ?? []) {
      log.append(part, restricted, createdAt);
    }
    issue(task.placeholders, log.issued);
    const before = earlier ?? NO_TOKENS;
    const controller = new AbortController();
    const { signal } = controller;
    const halt = (reason: Halt) => controller.abort(reason);

    const ids = { turnId, conversationId: conversation.id, userId: caller.account.id };

    const openTools: Task["openTools"] = (listAnew) =>
      toolbox.open({
        user: { caller, off: toolsOff },
        lookUpUser: () => lookUpUser(caller, conversation),
        ids,
        listAnew,
        signal,
      });

    /** Stores the answer. The tokens that it gives leave out those from before a wait. */
    async function store(holding: Holding, { outcome, pause }: Generated): Promise<Conclusion> {
      const conclusion = await holding.end(outcome, pause);
      if (conclusion) return conclusion;
      // The lease is gone if an ending's reply was lost, or another process has closed the turn.
      const stored = conclusionOf(await findTurn(database, conversation, turnId));
      if (!stored) throw new Failure("another process is closing the turn");
      const promptTokens = Math.max(0, stored.promptTokens - before.promptTokens);
      const completionTokens = Math.max(0, stored.completionTokens - before.completionTokens);
      return { ...stored, promptTokens, completionTokens };
    }

    async function run(): Promise<boolean> {
      const startedAt = clock.elapsed();
      const holding = leases.hold(lease, log, halt);
      const unwatch = logins.watch(caller, () => halt(STOPPED));
      const cancelTimer = clock.after(limits.turnMs, () => halt(TOO_SLOW));
      const hasTools = earlier !== undefined || toolbox.serversFor(caller).length > 0;
      const generated = await generate(
        { ...task, ids, signal, ...hasTools && { openTools } },
        holding,
      );
      cancelTimer();
      unwatch();

      const fields = { turnId, model: holding.model() || undefined };
      try {
        const spent = await store(holding, generated);
        log.conclude({ ...spent, ...addTokens(before, spent) });
        report({ ...spent, startedAt, fields, explanation: generated.explanation });
        return true;
      } catch (error) {
        log.conclude({ status: "failed", cause: "server", ...NO_TOKENS });
        report({ ...log.conclusion!, startedAt, fields, explanation: { reason: reasonOf(error) } });
        return false;
      }
    }

    const facts = { turnId, model: task.model.id, conversationId: conversation.id };
    const finished = monitor.turn(facts, run);
    return { conversation, leaseId: lease.id, log, signal, halt, finished };
  };
}
