/** A JSON object whose fields the service leaves open. */
export type JsonObject = Record<string, unknown>;

/** One of the known values, or one that the service has added since. */
export type Open<Known extends string> = Known | (string & Record<never, never>);

/** The last argument of every operation. */
export interface RequestOptions {
  /** Cancels the call, which then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** How long the whole call may take, retries included. Default: the client's. */
  timeoutMs?: number | undefined;
  /** How often to repeat a failed request, from 0 to 5. Default: the client's. */
  numRetries?: number | undefined;
}

/** What every client can be given. */
export interface ClientOptions {
  /** How often to repeat a failed request, from 0 to 5. Default: 5. */
  numRetries?: number | undefined;
  /** How long a call may take, retries included. Default: 2 minutes. */
  timeoutMs?: number | undefined;
  /** Replaces the global `fetch`. */
  fetch?: typeof fetch | undefined;
  /** Accepts `http:` addresses beyond loopback, where credentials travel in the clear. */
  allowInsecureHttp?: boolean | undefined;
}

/** How to wait for work that the service does in the background. */
export interface WaitOptions<Progress> {
  /** Ends the wait, which then rejects with the signal's reason. The work goes on. */
  signal?: AbortSignal | undefined;
  /** How long to wait in all. Each method states its default. */
  timeoutMs?: number | undefined;
  /** The pause between two looks. Each method states its default. */
  intervalMs?: number | undefined;
  /** Called after each look, the last included. */
  onProgress?: ((progress: Progress) => void) | undefined;
}

/**
 * A list that comes in pages. `await` it for the page that was asked for, or loop over it with
 * `for await` for every row from there on. Later pages are fetched as the loop reaches them.
 */
export interface Paged<Page, Row> extends Promise<Page>, AsyncIterable<Row> {}

/** Which page of a model-security or red-team list to get. */
export interface SkipOptions {
  /** How many rows to pass over. Default: 0. */
  skip?: number;
  /** The most rows in a page. Most lists allow up to 100. */
  limit?: number;
}

/** The size of a model-security or red-team list. */
export interface Pagination {
  /** The number of rows on all pages together, if the service counted them. */
  total_items?: number | null;
}
