import type { Handler } from "../../runtime/serve.ts";
import type { EndStatus, ScanSource, ScanSubject } from "../api/messages.ts";

/**
 * Watches the steps of a request, for histograms and traces. It runs each step and gives its
 * result. It is told names, ids and numbers, and never any text.
 */
export interface Monitor {
  /** Wraps the server's handler. */
  requests(handler: Handler): Handler;
  /** Says which route has answered the current request. */
  answered(route: string, requestId: string): void;
  /** A turn or a call to `/v1`, until it is stored. */
  turn<T>(turn: TurnFacts, run: () => Promise<T>): Promise<T>;
  /** Says how a turn has ended, before its step is over. */
  ended(turnId: string, ending: Ending): void;
  /** One request to a provider, until its reply has ended. */
  model(
    model: ModelFacts,
    reply: ReplyFacts,
    stream: (onFirstToken?: () => void) => Promise<void>,
  ): Promise<void>;
  /** The guard or one scanner, on one text. For `/v1` the guard takes the whole request at once. */
  scan<T extends object>(scan: ScanFacts, judge: () => T | Promise<T>): T | Promise<T>;
  /** One call of a tool. `call` gets the `_meta` that makes its server's spans part of the trace. */
  tool<T extends { failed: boolean }>(
    tool: ToolFacts,
    call: (meta?: { traceparent: string }) => Promise<T>,
  ): Promise<T>;
}

/** A turn, with the id of the model that it asks for. A call to `/v1` has no conversation. */
export interface TurnFacts {
  turnId: string;
  model: string;
  conversationId?: string;
}

/** How a turn has ended. `outcome` is its status, with every kind of answer as `done`. */
export interface Ending {
  status: EndStatus;
  outcome: string;
}

/** A model. `id` is what callers ask for, and `name` what its provider calls it. */
export interface ModelFacts {
  id: string;
  name: string;
  provider: { id: string };
}

/** A reply, which has the provider's counts by the time that it ends. */
export interface ReplyFacts {
  reported: { prompt_tokens?: number | undefined; completion_tokens?: number | undefined };
}

/** A scan. Its `turnId` is that of no turn where a tool's definition or instructions are judged. */
export interface ScanFacts {
  turnId: string;
  source: ScanSource;
  subject: ScanSubject;
}

/** A tool, by the name that its server has listed. */
export interface ToolFacts {
  turnId: string;
  server: string;
  tool: string;
}

/** The monitor of a server that has neither metrics nor traces. */
export const NO_MONITOR: Monitor = {
  requests: (handler) => handler,
  answered() {},
  turn: (_turn, run) => run(),
  ended() {},
  model: (_model, _reply, stream) => stream(),
  scan: (_scan, judge) => judge(),
  tool: (_tool, call) => call(),
};
