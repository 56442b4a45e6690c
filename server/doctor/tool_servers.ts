import type { Check } from "../api/doctor.ts";
import { Failure, reasonOf } from "../errors.ts";
import type { OwnGrantConfig, ToolServerConfig } from "../tools/config.ts";
import { connectToTools, listTools } from "../tools/connection.ts";
import { toolsRedirectUri } from "../tools/credentials/authorization_server.ts";
import type { Authorize } from "../tools/credentials/credential.ts";
import { createDiscoverer } from "../tools/credentials/discovery.ts";
import { requireRegistration } from "../tools/credentials/registration.ts";
import { sharedAuthorization } from "../tools/credentials/shared.ts";
import { strayRules } from "../tools/rules.ts";
import { LIST_TIMEOUT_MS } from "../tools/server.ts";
import {
  counted,
  failed,
  nearest,
  ok,
  type Outcome,
  quoted,
  skipped,
  toCheck,
  warning,
} from "./outcome.ts";
import { attempt, type Exchange, type Run, type Trial, unreachable } from "./trial.ts";

const CORRECT_URL = "correct its url, which usually ends in /mcp and has to serve Streamable HTTP";

/** Tries one tool server. It calls no tool, registers no client, and uses nobody's token. */
export async function checkToolServer(
  config: ToolServerConfig,
  baseUrl: URL,
  run: Run,
): Promise<Check[]> {
  const { name, auth } = config;
  const outcome = await attempt(run, (trial) => {
    const check = auth.kind === "oauth"
      ? checkOwnGrant(config, auth, trial)
      : auth.kind === "exchange"
      ? checkWithoutToken(config, trial)
      : checkList(config, sharedAuthorization(auth, trial), trial);
    return check.catch((error) => explain(error, config, trial));
  });
  const server = toCheck(`tool server ${name}`, outcome);
  const actsForPeople = auth.kind === "oauth" || auth.kind === "exchange";
  if (!actsForPeople || server.status !== "ok") return [server];

  const registered = auth.kind === "oauth" && auth.clientId
    ? `register ${toolsRedirectUri(baseUrl)} as a redirect address of its client_id; then `
    : "";
  const untried = skipped(
    "its token, its list and the rules under tools: need a person's own sign-in",
    auth.kind === "oauth"
      ? `${registered}connect it under Tools on the page, and ask a question`
      : "sign in by single sign-on, and ask a question",
  );
  return [server, toCheck(`tools of ${name}`, untried)];
}

async function fetchNames(url: string, authorize: Authorize, { fetch }: Trial): Promise<string[]> {
  const signal = AbortSignal.timeout(LIST_TIMEOUT_MS);
  const connection = await connectToTools(url, { authorize, fetch, signal });
  return (await listTools(connection, { isShared: true, signal })).map(({ name }) => name);
}

async function checkList(
  config: ToolServerConfig,
  authorize: Authorize,
  trial: Trial,
): Promise<Outcome> {
  const names = await fetchNames(config.url, authorize, trial);
  const lists = `${new URL(config.url).origin} lists ${counted(names, "tool")}`;
  const unlisted = [...config.tools?.keys() ?? []].filter((name) => !names.includes(name));
  if (unlisted.length === 0) return ok(lists);

  const detail = `${lists}, but none called ${unlisted.map(quoted).join(" or ")}`;
  const guesses = unlisted.flatMap((name) => nearest(name, names) ?? []).join(", ");
  const fix = `correct or remove that under tools: (the nearest listed: ${guesses})`;
  return strayRules(config, names).length > 0
    ? failed(`${detail}, so none of them is offered`, fix)
    : warning(detail, fix);
}

async function checkWithoutToken({ url }: ToolServerConfig, trial: Trial): Promise<Outcome> {
  const { origin } = new URL(url);
  try {
    await fetchNames(url, (request) => request({}), trial);
    return ok(`${origin} answers, even without a token`);
  } catch (error) {
    if (!isRefused(lastPost(trial))) throw error;
    return ok(`${origin} answers, and asks for a token`);
  }
}

async function checkOwnGrant(
  { url }: ToolServerConfig,
  auth: OwnGrantConfig,
  trial: Trial,
): Promise<Outcome> {
  try {
    const { metadata } = await createDiscoverer(url, auth, trial.fetch).discover();
    if (!auth.clientId) requireRegistration(metadata);
    return ok(
      `${new URL(url).origin} answers, and has people sign in at ${quoted(metadata.issuer)}`,
    );
  } catch (error) {
    if (!(error instanceof Failure) || !isRefused(lastPost(trial))) throw error;
    return unreachable(trial.exchanges.at(-1), "its metadata") ??
      failed(error.message, "correct its url and auth, or the OAuth metadata that it publishes");
  }
}

function explain(error: unknown, { url, auth }: ToolServerConfig, trial: Trial): Outcome {
  const last = lastPost(trial);
  const status = last?.response?.status ?? 200;
  if (
    auth.kind === "client_credentials" && last?.url.href === new URL(auth.client.tokenEndpoint).href
  ) {
    return unreachable(last, "its token URL") ?? failed(
      `${reasonOf(error)}: the token endpoint answered ${status}`,
      "correct its token URL, and its client's id, secret and scope",
    );
  }
  const cutOff = unreachable(last, "its url");
  if (cutOff) return cutOff;

  const answered = `${new URL(url).origin} answered ${status}`;
  if (isRefused(last)) {
    const fix = auth.kind === "none"
      ? "give it an auth: it wants a key, a token or each person's own sign-in"
      : "correct its key, or the audience and scope of its token";
    return failed(answered, fix);
  }
  if (status >= 500) return failed(answered, "read its own log");
  if (status >= 400) return failed(answered, CORRECT_URL);
  if (status >= 300) return failed(answered, "set its url to the address that it redirects to");
  return failed(`it gave no tools: ${reasonOf(error)}`, `read its own log, or ${CORRECT_URL}`);
}

/** The messages of MCP are POSTs. The client's other requests may fail without harm. */
function lastPost({ exchanges }: Trial): Exchange | undefined {
  return exchanges.findLast(({ method }) => method === "POST");
}

function isRefused(exchange: Exchange | undefined): boolean {
  return [401, 403].includes(exchange?.response?.status!);
}
