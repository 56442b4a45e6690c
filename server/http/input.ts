import * as v from "valibot";
import { readBody } from "../../runtime/body.ts";
import { integer } from "../../runtime/settings.ts";
import { finishesWithin } from "../../runtime/timing.ts";
import { unlessAborted } from "../../sdk/core/time.ts";
import { notFound, Refusal } from "../errors.ts";

const BODY_TIMEOUT_MS = 30_000;
/** How long a server that is stopping waits for the rest of a body. */
export const DRAIN_PATIENCE_MS = 3_000;

const jsonSchema = v.pipe(v.string(), v.parseJson());

/** A UUID, in lower case. */
export const uuid: v.GenericSchema<unknown, string> = v.pipe(
  v.string(),
  v.uuid("must be a UUID"),
  v.toLowerCase(),
);

const DAY_HINT = "must be a date like 2027-01-31";

/** A day of the calendar. */
export const day: v.GenericSchema<unknown, string> = v.pipe(
  v.string(),
  v.isoDate(DAY_HINT),
  v.check((text) => new Date(text).toJSON()?.slice(0, 10) === text, DAY_HINT),
);

/** The number of a list's page. */
export const pageNumber: v.GenericSchema<string | undefined, number> = v.optional(
  integer(1, 1_000_000_000),
  "1",
);

/** A text of 1 to `max` code points. */
export function characters(max: number): v.GenericSchema<string, string> {
  return v.pipe(
    v.string(),
    v.check(
      (text) => text !== "" && (text.length <= max || [...text].length <= max),
      `must have 1 to ${max} characters`,
    ),
  );
}

/** The request's body as text, refused if it is over `maxBytes`. */
export async function readText(
  request: Request,
  maxBytes: number,
  draining: AbortSignal,
): Promise<string> {
  const tooLarge = `the body is over ${maxBytes} bytes`;
  const limits = { maxBytes, timeoutMs: BODY_TIMEOUT_MS, tooLarge };
  const reading = readBytes(request, limits);
  const bytes = await unlessAborted(reading, draining).catch(async (error) => {
    if (!draining.aborted) throw error;
    const hasEnded = await finishesWithin(reading, DRAIN_PATIENCE_MS);
    // Deno cuts every unfinished body when it drains, which is no fault of the caller's.
    return hasEnded ? reading.catch(refuseInDrain) : refuseInDrain();
  });
  return new TextDecoder().decode(bytes);
}

/** The refusal of a body that would keep a server from stopping. */
export function refuseInDrain(): never {
  throw new Refusal(503, "the server is stopping: send the request again", 1);
}

/** A body. One that is over `maxBytes` is refused with the words of `tooLarge`. */
export async function readBytes(
  message: Request | Response,
  { maxBytes, timeoutMs, tooLarge }: { maxBytes: number; timeoutMs: number; tooLarge: string },
): Promise<Uint8Array> {
  const reading = readBody(message, maxBytes).catch(() => null);
  if (!await finishesWithin(reading, timeoutMs)) {
    throw new Refusal(408, "the body is too slow");
  }
  const bytes = await reading;
  if (bytes === null) throw new Refusal(400, "invalid body: it was cut short");
  if (!bytes) throw new Refusal(413, tooLarge);
  return bytes;
}

/** A JSON body, parsed by `schema`. No body counts as `{}`. */
export function readJson<T>(body: string, schema: v.GenericSchema<unknown, T>): T {
  const json = v.safeParse(jsonSchema, body || "{}");
  if (!json.success) throw new Refusal(400, "invalid body: it is not JSON");
  return parse(schema, json.output, "body");
}

/** The URL's query, parsed by `schema`. An empty parameter, as a form sends it, is a missing one. */
export function readQuery<T>(url: URL, schema: v.GenericSchema<unknown, T>): T {
  const given = [...url.searchParams].filter(([, value]) => value !== "");
  return parse(schema, Object.fromEntries(given), "query");
}

const pageSchema = v.object({
  page: pageNumber,
  username: v.optional(characters(256)),
});

/** The page number and the name filter of an administrator's list. */
export function readPageQuery(url: URL): { page: number; username: string } {
  const { page, username = "" } = readQuery(url, pageSchema);
  return { page, username };
}

/** The id in a path. A malformed one gets the answer of one that does not exist. */
export function readId(id: string | undefined, what: Parameters<typeof notFound>[0]): string {
  const result = v.safeParse(uuid, id);
  return result.success ? result.output : notFound(what);
}

function parse<T>(schema: v.GenericSchema<unknown, T>, input: unknown, place: string): T {
  const result = v.safeParse(schema, input, { abortEarly: true, message: describe });
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new Refusal(400, `invalid ${place}: ${v.getDotPath(issue) ?? "it"} ${issue.message}`);
}

/** The library's own messages quote the value, which may be a password. */
function describe({ expected, input }: v.BaseIssue<unknown>): string {
  if (expected === "never") return "is not a known field";
  return input === undefined ? "is missing" : `must be ${expected ?? "valid"}`;
}
