import type { Clock } from "../../runtime/clock.ts";
import type { Log } from "../../runtime/log.ts";
import type { PersonalLimits } from "../../runtime/rate_limit.ts";
import type { FailedSignIns } from "../audit/failed_sign_ins.ts";
import type { AuditRecord } from "../audit/record.ts";
import type { Provider } from "../auth/sso/provider.ts";
import type { PasswordCheck } from "../auth/password_check.ts";
import type { LoginWatch } from "../auth/login_watch.ts";
import type { Toolbox } from "../tools/toolbox.ts";
import type { Turns } from "../turns/turns.ts";
import type { ChatConfig } from "../config/config.ts";
import type { Doctor } from "../doctor/checkups.ts";
import type { Uploads } from "../files/uploads.ts";
import type { Catalogue } from "../models/catalogue.ts";
import type { Policy } from "../scanning/policy.ts";
import type { OwnedId } from "../store/conversations.ts";
import type { Database } from "../store/database/database.ts";
import type { Caller } from "../store/logins.ts";
import type { Acting, Actor, Origin } from "../store/record.ts";
import type { Calls } from "../v1/calls.ts";
import type { EventStreams } from "./event_streams.ts";
import { readId } from "./input.ts";

/** What routes work with. */
export interface Services {
  config: ChatConfig;
  baseUrl: URL;
  clock: Clock;
  /** Aborted once the server has been told to stop. */
  draining: AbortSignal;
  database: Database;
  record: AuditRecord;
  failedSignIns: FailedSignIns;
  catalogue: Catalogue;
  policy: Policy;
  toolbox: Toolbox;
  /** How often each person may ask what the guard would do to a draft. */
  previewLimits: PersonalLimits;
  turns: Turns;
  calls: Calls;
  streams: EventStreams;
  uploads: Uploads;
  logins: LoginWatch;
  checkPassword: PasswordCheck;
  provider: Provider | undefined;
  doctor: Doctor;
  log: Log;
}

/** A request on its way to a route. */
export interface Call {
  request: Request;
  url: URL;
  body: string;
  requestId: string;
  /** The names in the path, such as `:id`, as they were sent. */
  id?: string | undefined;
  turnId?: string | undefined;
  fileId?: string | undefined;
  keyId?: string | undefined;
  shareId?: string | undefined;
  /** The caller's network address, seen through any trusted proxies. */
  address(): string;
}

/** A request from someone who is signed in. */
export type UserCall = Call & { caller: Caller };

type Handle<C> = (call: C, services: Services) => Response | Promise<Response>;

/** A method and a path pattern, such as `GET /api/me`. */
export type RouteName = `${"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} /api/${string}`;

/** Routes that anyone may call. */
export type OpenRoutes = Record<RouteName, Handle<Call>>;

/** Routes that need a login. */
export type UserRoutes = Record<RouteName, Handle<UserCall>>;

/** The conversation in the path, as the caller's own. */
export function ownedIdOf({ id, caller }: UserCall): OwnedId {
  return { id: readId(id, "conversation"), user: caller.user };
}

/** Where a request came from, for the record. */
export function originOf(call: Call): Origin {
  return { address: call.address(), requestId: call.requestId };
}

/** Who makes a request, for the record. */
export function actorOf(call: Call & { caller?: Caller | undefined }): Actor {
  if (!call.caller) return { kind: "stranger", ...originOf(call) };
  const { via, account } = call.caller;
  return { kind: via.kind, id: account.id, name: account.username, ...originOf(call) };
}

/** The database, with the caller on record as the one who acts. */
export function actingOf(call: UserCall, { record }: Services): Acting {
  return record.as(actorOf(call));
}

/** The reply that has nothing more to say. */
export function ok(headers?: Headers): Response {
  return Response.json({ ok: true }, { headers });
}

/** A list. When there is more, it links to the same URL with `cursor` set. */
export function listWithNext(items: unknown[], url: URL, cursor: string | undefined): Response {
  if (cursor === undefined) return Response.json(items);
  const query = new URLSearchParams(url.search);
  query.set("cursor", cursor);
  return Response.json(items, { headers: { link: `<${url.pathname}?${query}>; rel="next"` } });
}
