/** What a span may hold: names, ids and numbers. Never a secret, a header or anyone's text. */
export type SpanAttributes = Record<string, string | number | boolean | undefined>;

/** One step of a trace, while it runs. */
export interface TraceSpan {
  /** The W3C header that makes another program's spans the children of this one. */
  traceparent(): string;
  /** Adds attributes, and with `name` renames the span. */
  describe(attributes: SpanAttributes, name?: string): void;
  /** Marks the step as failed. `type` is a word from a fixed set, never an error's message. */
  fail(type: string): void;
}

/** How a span begins. */
export interface SpanStart {
  /** What trace viewers call the step. */
  name: string;
  /** Whether it answers another program, calls one, or does neither. */
  kind: "server" | "client" | "internal";
  /** What is known at the start. */
  attributes: SpanAttributes;
  /** For a server's span, which is never a child of the current one: its caller's W3C header. */
  traceparent?: string | null;
}

/** Makes the spans of one process. */
export interface Tracer {
  /** Runs `work` in a new span, a child of the current one. The span ends when `work` settles. */
  span<T>(start: SpanStart, work: (span: TraceSpan) => Promise<T>): Promise<T>;
  /** The span that the calling code runs in. */
  current(): TraceSpan | undefined;
}
