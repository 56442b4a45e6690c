import { decodeProtectedHeader } from "jose";
import { writeStandardOutput } from "../../../runtime/output.ts";
import type { ProgramEnvironment } from "../../../runtime/program_environment.ts";
import { routeName } from "../../config/types.ts";
import { valuesOf } from "../../tokens/claim_rules.ts";
import { createToolAccess } from "../../tools/access.ts";
import { compareTools, summarize, useTools } from "./access.ts";
import { checkDenials } from "./denials.ts";
import { directEndpoint, gatewayEndpoint } from "./endpoints.ts";
import { createEvidence, type Evidence, StepFailure } from "./evidence.ts";
import { checkAsGateway, obtainToken } from "./mint.ts";
import { type Plan, readPlan, type StackCredentials, type ToolList } from "./plan.ts";
import { checkSignIn } from "./sign_in.ts";

/** A token that its route accepts, and the groups that it names. */
interface GoodToken {
  token: string;
  groups: readonly string[];
}

/** Proves that a route admits its caller and nobody else. Prints evidence; gives an exit code. */
export async function check(args: string[], environment: ProgramEnvironment): Promise<number> {
  const plan = await readPlan(args, environment);
  const evidence = createEvidence();
  const time = new Date().toISOString();

  let tools: ToolList | undefined;
  const { people } = plan.own.route;
  if (people) await checkSignIn(evidence, plan);
  const good = await obtainGoodToken(evidence, plan, plan.own);
  if (good) {
    tools = await checkAccess(evidence, plan, good);
    await checkDenials(evidence, plan, {
      own: good.token,
      withoutScope: await obtainWithoutScope(evidence, plan, plan.own),
      other: plan.other && (await obtainGoodToken(evidence, plan, plan.other))?.token,
    });
    if (people?.groups && !plan.outsiderToken) {
      evidence.skip("gateway: outsider", "no --outsider-token-file");
    }
    if (!plan.other) evidence.skip("across: a second stack's credentials", "no --other-route");
  } else {
    evidence.skip("everything else", "no good token");
  }

  const { steps } = evidence;
  const having = (result: string) => steps.filter((step) => step.result === result);
  const [passed, failed, skipped] = [having("pass"), having("fail"), having("skipped")];
  const route = routeName(plan.own.route);
  const ok = failed.length === 0;
  const report = { ok, time, gateway: plan.gatewayUrl, route, tools, checks: steps };
  await writeStandardOutput(`${JSON.stringify(report, null, 2)}\n`);

  for (const { check, result, reason } of [...skipped, ...failed]) {
    console.error(`${result}: ${check} (${reason})`);
  }
  console.error(
    `${route}: ${passed.length} passed, ${failed.length} failed, ${skipped.length} skipped`,
  );
  return ok ? 0 : 1;
}

function obtainGoodToken(
  evidence: Evidence,
  plan: Plan,
  stack: StackCredentials,
): Promise<GoodToken | undefined> {
  return evidence.step(`realm: token for ${routeName(stack.route)}`, async (facts) => {
    const { scopes, policy } = stack.rules;
    const token = await obtainToken(plan, stack, scopes, facts);
    const verdict = await checkAsGateway(plan, stack, token);
    if (verdict.fault) {
      throw new StepFailure(`the registration refuses it: ${verdict.fault.reason}`);
    }
    const { scopes: granted, workspace, groups } = verdict.identity.whole();
    facts.audience = valuesOf(policy.claimValues.aud!).join(" ");
    facts.scope = granted.join(" ");
    facts.workspace = workspace || undefined;
    facts.kid = decodeProtectedHeader(token).kid;
    return { token, groups };
  });
}

async function obtainWithoutScope(
  evidence: Evidence,
  plan: Plan,
  stack: StackCredentials,
): Promise<string | undefined> {
  if ("token" in stack.login) return void evidence.skip("no scope", "a given token has its scope");
  const token = await obtainToken(plan, stack, [], {}).catch(() => undefined);
  if (token && (await checkAsGateway(plan, stack, token)).fault?.kind === "scope") return token;
  evidence.skip("no scope", "the realm issues no token that lacks only the scope");
}

async function checkAccess(evidence: Evidence, plan: Plan, { token, groups }: GoodToken) {
  const { route, key } = plan.own;
  const bearer = `Bearer ${token}`;
  const listed = await useTools(
    evidence,
    "gateway",
    gatewayEndpoint(plan, route, key, bearer),
    plan,
  );
  const tools = listed && await summarize(listed);

  const { expectedTools } = plan;
  if (!expectedTools) evidence.skip("tool list unchanged", "no --baseline or --expect-tools");
  else if (tools) {
    await evidence.step("tool list unchanged", () => compareTools(tools, expectedTools));
  }

  if (!plan.direct || route.upstream_auth) {
    evidence.skip(
      "direct",
      plan.direct ? "the token must not reach this tool server" : "--skip-direct",
    );
    return tools;
  }
  const offered = await useTools(evidence, "direct", directEndpoint(route, bearer), plan);
  if (tools && offered) {
    const access = route.tools && createToolAccess(route.tools);
    const allowed = offered.filter(({ name }) => access?.allows(name, groups) ?? true);
    const expected = await summarize(allowed);
    await evidence.step("gateway lists the allowed tools", () => compareTools(tools, expected));
  }
  return tools;
}
