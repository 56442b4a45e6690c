import { capitalize, formatFieldName } from "../format.ts";

/** A request that failed, with a message fit to show. Status 0 means that no reply came. */
export class ApiError extends Error {
  /** `field` names the part of the request that was refused, if one was. */
  constructor(readonly status: number, message: string, readonly field?: string) {
    super(message);
  }

  /** Whether the same request may well succeed in a moment. */
  get transient(): boolean {
    return this.status === 0 || this.status >= 500;
  }
}

/** Gets a `signed-out` event whenever the server says that the expected user is not signed in. */
export const loginEvents = new EventTarget();

let expectedUserId: string | undefined;

/** Makes all later requests fail unless it is this user who is signed in. */
export function expectUser(id: string): void {
  expectedUserId = id;
}

/** How the server refuses a field: its name, any path within it, and the rule that it breaks. */
const INVALID_FIELD = /^invalid (?:body|query): (?!it )(\w+)\S* (.+)$/;

const UNREACHABLE = "The server cannot be reached. Check your connection and try again.";

/** How long a GET waits for its reply to begin. A browser would wait for minutes on a dead line. */
const READ_PATIENCE_MS = 30_000;

export interface RequestOptions {
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** Sends the request for whoever is signed in, who may not be the expected user. */
  forAnyone?: boolean;
  /** Takes the place of `fetch`. */
  send?(path: string, init: RequestInit): Promise<Response>;
}

/** Sends a request, and gives its reply if that is a success. */
export async function request(
  method: string,
  path: string,
  { body, headers: given, signal, forAnyone, send = fetch }: RequestOptions = {},
): Promise<Response> {
  const userId = forAnyone ? undefined : expectedUserId;
  const json = JSON.stringify(body);
  const headers = {
    ...given,
    ...userId && { "x-expected-user": userId },
    ...json && { "content-type": "application/json" },
  };
  const overdue = new AbortController();
  const timer = method === "GET" ? setTimeout(() => overdue.abort(), READ_PATIENCE_MS) : undefined;
  const response = await send(path, {
    method,
    headers,
    body: json,
    signal: signal ? AbortSignal.any([signal, overdue.signal]) : overdue.signal,
    cache: "no-store",
  }).catch(connectionLost).finally(() => clearTimeout(timer));
  // A network's or a proxy's sign-in page comes with 200, and must not pass for a receipt.
  if (response.ok && response.headers.get("content-type")?.includes("html")) connectionLost();
  if (response.ok) return response;
  if (response.status === 401 && userId) loginEvents.dispatchEvent(new Event("signed-out"));
  // A proxy's error page is not JSON.
  const { error } = await response.json().catch(() => ({}));
  // Some proxies answer 404 while the server restarts, which must not pass for a deletion.
  if (response.status === 404 && !error) connectionLost();
  const [, field, rule] = INVALID_FIELD.exec(error) ?? [];
  throw field
    ? new ApiError(response.status, `${formatFieldName(field)} ${rule}.`, field)
    : new ApiError(response.status, describeFailure(response, error));
}

/** Reads a JSON route. */
export async function get<T>(path: string, signal?: AbortSignal): Promise<T> {
  return (await request("GET", path, { signal })).json().catch(connectionLost);
}

/** Sends JSON to a route that answers with JSON. */
export async function post<T>(path: string, body: unknown, signal?: AbortSignal): Promise<T> {
  return (await request("POST", path, { body, signal })).json().catch(connectionLost);
}

/** Reads one page of a list, with the path of the next one if there is more. */
export async function getPage<T>(
  path: string,
  signal?: AbortSignal,
): Promise<{ items: T[]; next: string | undefined }> {
  const response = await request("GET", path, { signal });
  const next = response.headers.get("link")?.match(/<([^>]+)>; rel="next"/)?.[1];
  return { items: await response.json().catch(connectionLost), next };
}

/** What to tell the user about something that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Throws the error that stands for a request without a reply. */
export function connectionLost(): never {
  throw new ApiError(0, UNREACHABLE);
}

function describeFailure(response: Response, error: unknown): string {
  if (!error && response.status === 413) return "This is too large for the server's proxy.";
  if (typeof error !== "string") return `The server answered ${response.status}. Try again.`;
  const sentence = `${capitalize(error).replace(/\.$/, "")}.`;
  const wait = Number(response.headers.get("retry-after"));
  if (!wait || /try again/i.test(error)) return sentence;
  return `${sentence} Try again ${describeWait(wait)}.`;
}

function describeWait(seconds: number): string {
  const relative = new Intl.RelativeTimeFormat("en");
  if (seconds < 90) return relative.format(seconds, "second");
  if (seconds < 5400) return relative.format(Math.ceil(seconds / 60), "minute");
  return relative.format(Math.ceil(seconds / 3600), "hour");
}
